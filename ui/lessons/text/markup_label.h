#pragma once

#include "ui/lessons/text/maths.h"

#include <QLabel>
#include <QTextDocument>
#include <QTextObjectInterface>

namespace hebb {

/// Shows Markdown with mathematics. QLabel::text() is the source, which is what a screen reader gets.
class MarkupLabel : public QLabel, public QTextObjectInterface {
    Q_OBJECT
    Q_INTERFACES(QTextObjectInterface)
public:
    /// A Line is centred and never wraps: it shrinks to fit the size that it is given.
    enum class Fit { Wrapped, Line };

    explicit MarkupLabel(const char* name, Fit fit = Fit::Wrapped);

    void setMarkup(const QString& markup);

    [[nodiscard]] int heightForWidth(int width) const override;
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return {1, 1}; }

    QSizeF intrinsicSize(QTextDocument* document, int position, const QTextFormat& format) override;
    void drawObject(QPainter* painter, const QRectF& bounds, QTextDocument* document, int position,
                    const QTextFormat& format) override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    [[nodiscard]] const Formula& formulaOf(const QTextFormat& format) const;
    void build();

    Fit m_fit;
    std::vector<Formula> m_formulas;
    mutable QTextDocument m_document;
};

} // namespace hebb
