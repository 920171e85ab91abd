#pragma once

#include "core/model/fit.h"
#include "ui/lessons/kinds/material.h"

// Models of points in the plane: two classes, or a curve.
namespace hebb {

/// The knob "data", and the pattern that its choice stands for.
[[nodiscard]] Knob patternKnob(const std::string& initial);
[[nodiscard]] Pattern patternOf(int choice);

/// Paints the class `label` along a drag, or erases with the right button or a negative label.
void touchPlane(PointList& points, const Touch& touch, int label);

/// Why no model can be fitted to these rows, if so.
[[nodiscard]] std::optional<Trouble> unfitRows(const Dataset& data, const Rows& rows);

/// The points, test rows fainter, over the model's decision regions or under its curve. The model may be null.
[[nodiscard]] Plot fitPlot(const Model* model, const Dataset& data, const Split& split);

/// The outputs of the model's first nodes over the plane, as tiles, or along x, as curves.
[[nodiscard]] Panel nodePanel(const Model& model);

/// The error rate in percent, or the RMSE, with its title and as text.
[[nodiscard]] double errorScale(Task task);
[[nodiscard]] QString errorTitle(Task task);
[[nodiscard]] QString errorText(Task task, double error);

} // namespace hebb
