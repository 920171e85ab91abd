#include "ui/theme/theme.h"

#include "ui/theme/flat_style.h"

#include <QApplication>
#include <QFontDatabase>
#include <QToolTip>

namespace hebb {
namespace {

// In both, text, muted text and the accent have a contrast of at least 4.5 to 1 with the window and the cards.
const Colours lightColours{.window = QColor(0xf4f6f9),
                           .card = QColor(0xffffff),
                           .border = QColor(0xe1e5ec),
                           .outline = QColor(0xd3d9e3),
                           .text = QColor(0x1b2230),
                           .muted = QColor(0x626c80),
                           .disabled = QColor(0xa6aebc),
                           .accent = QColor(0x0b69cb),
                           .onAccent = QColor(0xffffff),
                           .selection = QColor(0xe2edfb),
                           .warning = QColor(0xb54708),
                           .warningGround = QColor(0xfef1e3),
                           .star = QColor(0xe8a100)};
const Colours darkColours{.window = QColor(0x14171d),
                          .card = QColor(0x1d222a),
                          .border = QColor(0x2d343f),
                          .outline = QColor(0x3b4452),
                          .text = QColor(0xe7ebf1),
                          .muted = QColor(0x9ba6b7),
                          .disabled = QColor(0x5d6675),
                          .accent = QColor(0x5ba7f7),
                          .onAccent = QColor(0x0c1420),
                          .selection = QColor(0x203652),
                          .warning = QColor(0xf5a862),
                          .warningGround = QColor(0x3a2917),
                          .star = QColor(0xf5c044),
                          .dark = true};
const Colours* currentColours = &lightColours;

constexpr double leastPointSize = 9.75; // 13 pixels at 96 dots per inch.

QPalette paletteOf(const Colours& theme) {
    QPalette palette(theme.card, theme.window);
    const auto set = [&palette](std::initializer_list<QPalette::ColorRole> roles, const QColor& colour,
                                QPalette::ColorGroup group = QPalette::All) {
        for (const QPalette::ColorRole role : roles)
            palette.setColor(group, role, colour);
    };
    set({QPalette::Base, QPalette::ToolTipBase, QPalette::Light}, theme.card);
    set({QPalette::AlternateBase}, theme.dark ? theme.card.lighter(112) : theme.window.lighter(101));
    set({QPalette::Mid, QPalette::Midlight}, theme.border);
    set({QPalette::Dark, QPalette::Shadow}, theme.outline);
    set({QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}, theme.text);
    set({QPalette::WindowText, QPalette::Text, QPalette::ButtonText}, theme.disabled, QPalette::Disabled);
    set({QPalette::PlaceholderText}, theme.muted);
    set({QPalette::Highlight, QPalette::Link, QPalette::LinkVisited}, theme.accent);
    set({QPalette::HighlightedText}, theme.onAccent);
    return palette;
}

/// Inter where it is installed, and never smaller than the desktop's own font.
QFont applicationFont() {
    QFont font = QApplication::font();
    if (QFontDatabase::hasFamily("Inter")) {
        font.setFamilies({"Inter"});
        font.setHintingPreference(QFont::PreferVerticalHinting);
    }
    font.setPointSizeF(std::max(QFontInfo(font).pointSizeF(), leastPointSize));
    return font;
}

} // namespace

void applyTheme(Appearance appearance) {
    // The desktop's palette can only be seen before ours replaces it.
    static const bool desktopIsDark = QApplication::palette().window().color().lightness() < 128;
    const bool dark = appearance == Appearance::System ? desktopIsDark : appearance == Appearance::Dark;
    currentColours = dark ? &darkColours : &lightColours;
    if (qobject_cast<FlatStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new FlatStyle);
        QApplication::setFont(applicationFont());
    }
    QPalette palette = paletteOf(colours());
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    palette.setColor(QPalette::Highlight, colours().selection);
    palette.setColor(QPalette::HighlightedText, colours().text);
    for (const char* lists : {"QAbstractItemView", "QMenu"})
        QApplication::setPalette(palette, lists);
}

const Colours& colours() {
    return *currentColours;
}

QFont fontOf(TextRole role) {
    QFont font = QApplication::font();
    const auto set = [&font](double scale, QFont::Weight weight) {
        font.setPointSizeF(scale * font.pointSizeF());
        font.setWeight(weight);
    };
    switch (role) {
    case TextRole::Body:
    case TextRole::Muted:
        break;
    case TextRole::Note:
        set(0.92, QFont::Normal);
        break;
    case TextRole::Label:
        set(1, QFont::Medium);
        break;
    case TextRole::Section:
        set(0.85, QFont::DemiBold);
        font.setCapitalization(QFont::AllUppercase);
        font.setLetterSpacing(QFont::PercentageSpacing, 103);
        break;
    case TextRole::Heading:
        set(1.15, QFont::DemiBold);
        break;
    case TextRole::Headline:
        set(3, QFont::Bold);
        break;
    }
    return font;
}

} // namespace hebb
