#pragma once

#include <QString>

#include <vector>

namespace hebb {

inline constexpr int longestLessonText = 10'000;

/// All that is kept of Markdown. It has no place for a link, an image or a tag, so none reaches a window or a web page.
struct Paragraph {
    struct Run {
        QString text;
        bool maths = false;
        bool bold = false;
        bool italic = false;
        bool code = false;
    };
    std::vector<Run> runs;
    QString bullet; ///< Of an item of a list.
    int indent = 0;
    bool display = false; ///< One formula on a line of its own.
};

/// Reads what markup.h describes, as far as longestLessonText.
[[nodiscard]] std::vector<Paragraph> paragraphsOf(const QString& markup);

/// A sentence on the first formula that cannot be set, or nothing.
[[nodiscard]] QString mathsErrorIn(const QString& markup);

} // namespace hebb
