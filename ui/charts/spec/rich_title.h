#pragma once

#include "ui/charts/spec/chart_spec.h"

#include <QMap>

#include <vector>

// Greek letters, subscripts and superscripts in the text that a user types for a chart: "Change math{Delta w_{ij}^2}".
// Nothing outside math{ } is special, and names that come from data are never read this way.
namespace hebb {

/// By LaTeX's names: "eta", "Delta".
[[nodiscard]] const QMap<QString, QChar>& greekLetters();

/// The text as a chart holds it. Each lowered or raised character is followed by an invisible mark, so the text can be
/// wrapped and cut like any other.
[[nodiscard]] QString withMathSet(const QString& typed);

/// A stretch of such text on one level: -1 is a subscript, and 1 a superscript.
struct TextRun {
    QString text;
    int level = 0;
};
[[nodiscard]] std::vector<TextRun> runsOf(const QString& text);

/// All on one level, for where text cannot be raised.
[[nodiscard]] QString withoutScripts(QString text);

/// What a panel's title replaces when the user types one: its own, or that of its part if it is alone there.
[[nodiscard]] QString& headingOf(ChartSpec& spec, size_t panel);

/// What a chosen colour knows a series by: its name, or else the category of the y axis that it lies on, or nothing.
[[nodiscard]] QString colourKey(const Plot& plot, const Series& series);

} // namespace hebb
