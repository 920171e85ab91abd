#pragma once

#include "core/study/sweep_metrics.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// A method's place in the palette: the same everywhere.
[[nodiscard]] int colourOf(Method method);

[[nodiscard]] Axis nodesAxis(const Sweep& sweep);

/// A variant's name, colour and kind of line, without points.
[[nodiscard]] Series emptyCurve(const Sweep& sweep, size_t variant);

/// The mean, with the deviation if there is more than one score, and empty if there is none.
[[nodiscard]] TableCell scoreCell(double scale, const Spread& spread);

/// A dot for each curve, one below the other, on a line that reaches its margin either way.
struct Dot {
    QString name;
    int colour = 0;
    double value = 0;
    double margin = 0;
};
[[nodiscard]] Plot dotPlot(const std::vector<Dot>& dots, const QString& title);

/// Whether the scores make curves: there are several sizes, and a method that they apply to.
[[nodiscard]] bool hasCurves(const Sweep& sweep);

/// The score against hidden nodes: the mean over the splits that are in, in a band of one standard deviation.
[[nodiscard]] ChartSpec sweepChart(const Sweep& sweep);

/// The same numbers, a row a size.
[[nodiscard]] TableSpec sweepTable(const Sweep& sweep);

} // namespace hebb
