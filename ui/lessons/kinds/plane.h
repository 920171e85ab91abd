#pragma once

#include "core/model/fit.h"
#include "ui/lessons/kinds/common.h"

// Models of points in the plane: two classes, or a curve.
namespace hebb {

template <class Settings>
[[nodiscard]] BoundKnob<Settings> patternKnob(Pattern Settings::* field) {
    using enum Pattern;
    return listKnob(
        field, {"data", "Data", "Two classes to tell apart, or a curve to follow. Paint on it to add your own points."},
        {{"moons", Moons}, {"spirals", Spirals}, {"XOR", Xor}, {"rings", Rings}, {"wave", Wave}, {"step", Step}},
        {.makesData = true});
}

/// Why no model can be fitted to these rows, if so.
[[nodiscard]] std::optional<Warning> tooFewPoints(const Dataset& data, const Rows& rows);

/// The points, test rows fainter, over the model's decision regions or under its curve. The model may be null.
[[nodiscard]] Plot fitPlot(const Model* model, const Dataset& data, const Split& split);

/// The outputs of the model's first nodes over the plane, as tiles, or along x, as curves.
[[nodiscard]] Panel nodePanel(const Model& model);

/// The error rate in percent, or the RMSE, with its title and as text.
[[nodiscard]] double errorScale(Task task);
[[nodiscard]] QString errorTitle(Task task);
[[nodiscard]] QString errorText(Task task, double error);

} // namespace hebb
