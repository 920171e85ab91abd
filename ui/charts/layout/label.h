#pragma once

#include <QColor>
#include <QRectF>
#include <QStringList>

#include <vector>

class QPainter;

namespace hebb {

/// A block of plain text, but for the scripts of rich_title.h, and the room that it takes.
struct Label {
    QStringList lines;
    QRectF box;
    QString family;
    double size = 12;
    bool bold = false;
    bool upright = false;   ///< Turned to read from the bottom up.
    double alignment = 0.5; ///< Of each line within the block: 0 is its start and 1 its end.
    QColor colour;          ///< The ink, unless given.
    bool backed = false;    ///< Drawn on a patch of background, since it lies over data.
    QColor pill;            ///< If given, drawn on a rounded patch of this colour that fills its box.
    bool splitWord = false;
    bool elided = false;

    [[nodiscard]] double width() const { return box.width(); }
    [[nodiscard]] double height() const { return box.height(); }
    [[nodiscard]] Label turned() const;
    /// Moved so that the point of its box at these fractions of its width and height lies on `anchor`.
    [[nodiscard]] Label at(QPointF anchor, double across, double down) const;
};

/// Measures and wraps text in one font. Glyphs are not hinted, so a layout holds at any resolution.
struct Typeface {
    static constexpr double leading = 1.2;

    QString family;
    double size = 12; ///< A whole number, as Qt's pixel sizes are.
    bool bold = false;

    [[nodiscard]] Typeface scaled(double factor) const;
    [[nodiscard]] double lineHeight() const { return size * leading; }
    [[nodiscard]] double width(const QString& text) const;
    /// Breaks between words and after underscores where it can, and elides only what `maxLines` lines cannot hold.
    [[nodiscard]] Label set(const QString& text, double maxWidth = 1e9, int maxLines = 1,
                            Qt::TextElideMode elision = Qt::ElideRight) const;
    /// Lines that are already broken.
    [[nodiscard]] Label stack(const QStringList& lines) const;
};

/// The text within one rectangle. It takes no label that would stick out or touch another.
struct LabelSet {
    QRectF bounds;
    std::vector<Label> labels;
    int penalty = 0; ///< Grows with everything that was left out, cut short or squeezed.

    [[nodiscard]] bool hasRoom(const QRectF& box) const;
    bool tryAdd(const Label& label);
    /// Adds a label that matters, and adds to the penalty if it cannot be shown whole.
    void add(const Label& label);
};

void paintLabel(QPainter& painter, const Label& label, const QColor& ink, const QColor& background);

} // namespace hebb
