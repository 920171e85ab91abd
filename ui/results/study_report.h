#pragma once

#include "core/study/ranking.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// The first chart of each part that has been run, as the panels of one figure.
[[nodiscard]] ChartSpec studyChart(const Study& study, const std::vector<PartResult>& results);

/// Of each part the rows that it lists, or else every curve at every size, or else the pruned model.
[[nodiscard]] TableSpec studyTable(const Study& study, const std::vector<PartResult>& results);

/// Absent for a study that lists its own rows, which need not be those that would be ranked.
[[nodiscard]] std::optional<Ranking> studyRanking(const Study& study, const std::vector<PartResult>& results);

// The study's own, and then that of its ranking, if it has one.
[[nodiscard]] std::vector<ChartSpec> studyCharts(const Study& study, const std::vector<PartResult>& results);
[[nodiscard]] std::vector<TableSpec> studyTables(const Study& study, const std::vector<PartResult>& results);

/// Where a study whose results go into this folder keeps its cells.
[[nodiscard]] CellStorage studyCells(const std::string& folder);

/// Writes each table into the folder as ID.csv, making the folder if need be. Throws InputError.
void writeStudyTables(const std::vector<TableSpec>& tables, const std::string& folder);

} // namespace hebb
