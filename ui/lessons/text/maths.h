#pragma once

#include <QPainterPath>
#include <QString>
#include <QTransform>

#include <vector>

namespace hebb {

/// Mathematics as outlines, so that the window and a web page show the same. Lengths are in ems, from the left end of
/// the baseline, and y grows downwards.
struct Formula {
    struct Glyph {
        QPainterPath outline;
        QTransform place;
        int colour = 0; ///< As Series::colour.
    };
    std::vector<Glyph> glyphs;
    double width = 0;
    double ascent = 0;
    double descent = 0;
    QString error; ///< If there is one, the glyphs spell the source as it was typed.
};

/// Sets the notation that markup.h describes. A formula on display has larger fractions, and limits under its sums.
[[nodiscard]] Formula typeset(const QString& source, bool display = false);

} // namespace hebb
