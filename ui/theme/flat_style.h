#pragma once

#include <QProxyStyle>

namespace hebb {

/// Qt's Fusion style with flat, rounded controls in the theme's colours.
class FlatStyle : public QProxyStyle {
    Q_OBJECT
public:
    FlatStyle();

    // Sizes and behaviour, in flat_style_metrics.cpp.
    using QProxyStyle::polish;
    void polish(QWidget* widget) override;
    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override;
    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                           const QWidget* widget) const override;
    QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override;
    QRect subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                         const QWidget* widget) const override;
    QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override;

    // Painting, in flat_style.cpp.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    static constexpr int iconSide = 16;
    static constexpr int iconGap = 5;

    void drawToolButton(const QStyleOptionComplex& option, QPainter& painter, const QWidget* widget) const;
    void drawSlider(const QStyleOptionComplex& option, QPainter& painter, const QWidget* widget) const;
    /// Centred, with the underline of its mnemonic while Alt is held.
    void drawLabel(QPainter& painter, const QRect& bounds, const QString& text, const QColor& colour) const;

    bool m_altHeld = false;
};

} // namespace hebb
