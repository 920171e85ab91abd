#pragma once

#include "core/explore/survey.h"
#include "ui/charts/spec/chart_spec.h"

// Charts of many columns at once.
namespace hebb {

/// As many columns as a small chart can name.
inline constexpr int usualColumnsShown = 12;

/// A bar for each of the inputs that explain most, or for images a cell for each pixel.
[[nodiscard]] ChartSpec rankingChart(const Survey& survey, int most = usualColumnsShown);
/// The input that this chart shows at a place, if any.
[[nodiscard]] std::optional<int> rankedInputAt(const Survey& survey, QPointF place);

[[nodiscard]] ChartSpec correlationChart(const Survey& survey, const Correlations& correlations);

/// For images with classes.
[[nodiscard]] ChartSpec classMeansChart(const Dataset& data, const Control& control = {});

/// Every figure that has something to show of the data without a choice by the user, each with an id of its own.
[[nodiscard]] std::vector<ChartSpec> dataCharts(const Survey& survey, const Control& control = {});

} // namespace hebb
