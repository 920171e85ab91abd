#pragma once

#include "core/study/project.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// The charts that a figure can take from each run, by its number: its own with their edits, and its ranks if it has
/// any.
using ChartsByRun = std::map<int, std::vector<ChartSpec>>;
[[nodiscard]] ChartsByRun chartsByRun(const std::vector<RunPointer>& runs, const Control& control = {});

/// The figure's parts as (a), (b) and so on, without the figure's own edits. Parts that are gone are left out, and
/// those with the same title say which run they show.
[[nodiscard]] ChartSpec composeFigure(const Figure& figure, const std::vector<RunPointer>& runs,
                                      const ChartsByRun& charts);

/// Those of the project's figures that have any panels, with their edits.
[[nodiscard]] std::vector<ChartSpec> savedFigures(const Project& project, const Control& control = {});

} // namespace hebb
