#pragma once

#include "core/data/row_source.h"
#include "ui/lessons/kinds/kinds.h"
#include "ui/lessons/material/generators.h"

#include <QLineF>

// Data, controls and pieces of charts that several lessons share.
namespace hebb {

/// Generated data is the same under every seed, so that a new seed shows what the weights alone change.
[[nodiscard]] Random dataStream();

/// The bundled MNIST digits, read once.
[[nodiscard]] const Dataset& digits();
/// So many of them, from 0 (blank) to 1.
[[nodiscard]] MatrixF digitRows(Index first, Index count);

/// The knob "images", whose first choice is the digits, and the photograph that another choice names: the first if it
/// is "your own" and there is none yet.
[[nodiscard]] Knob imagesKnob(const std::string& initial);
[[nodiscard]] MatrixF photograph(const std::string& choice, const LessonState& state);
/// The settings of the knob "images" that show the user's photograph, and the trouble if they do and there is none.
[[nodiscard]] OptionValues ownPhotograph();
[[nodiscard]] std::optional<Trouble> missingPhotograph(const LessonState& state);

[[nodiscard]] Knob centringKnob();
[[nodiscard]] Knob activationKnob(const std::string& initial); ///< Its choices are in the order of Activation.
[[nodiscard]] Knob shapeKnob(const std::string& initial);

/// Sprays points of a class along a drag, or rubs out those near it.
void paintPoints(PointList& points, const Touch& touch, int label);
void erasePoints(PointList& points, const Touch& touch);

/// A square plot of all the places where a point may lie.
[[nodiscard]] Plot planePlot();

/// A number with so many decimals and a true minus sign; one too large for that, in powers of ten.
[[nodiscard]] QString fixed(double value, int decimals = 2);
[[nodiscard]] QString percent(double share, int decimals = 1);

/// One image a row.
[[nodiscard]] Tiles tilesOf(const QString& title, const ViewF& rows, ImageShape shape, ColourScale scale);

} // namespace hebb
