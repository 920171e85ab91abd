#pragma once

#include <QColor>
#include <QFont>

// The window's colours, type and spacing. Nothing else in ui/ spells out a colour for a control.
namespace hebb {

enum class Appearance { System, Light, Dark };

/// Gives the application its style, font and palette. It may be called again while windows are open.
void applyTheme(Appearance appearance);

struct Colours {
    QColor window; ///< Behind the cards.
    QColor card;
    QColor border;  ///< Of cards and tables.
    QColor outline; ///< Of controls.
    QColor text;
    QColor muted;
    QColor disabled;
    QColor accent;
    QColor onAccent;
    QColor selection; ///< Behind selected text and items.
    QColor warning;
    QColor warningGround;
    QColor star;
    bool dark = false;
};

/// Those now in use. Read them when painting, since the appearance can change.
[[nodiscard]] const Colours& colours();

enum class TextRole {
    Body,
    Muted,    ///< A sentence that explains.
    Note,     ///< The same, smaller.
    Label,    ///< Of a control.
    Section,  ///< Small capitals over a group of controls.
    Heading,  ///< Of a card.
    Headline, ///< The one figure that matters.
};

[[nodiscard]] QFont fontOf(TextRole role);

// In device-independent pixels.
inline constexpr int cardGap = 10; ///< Between cards, and around a page.
inline constexpr int cardPadding = 12;
inline constexpr int cardRadius = 9;
inline constexpr int controlRadius = 6;

} // namespace hebb
