#pragma once

#include "core/study/study.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// The first chart of each part that has been run, as the panels of one figure.
[[nodiscard]] ChartSpec studyChart(const Study& study, const std::vector<PartResult>& results);

/// Of each part the rows that it lists, or else every curve at every size, or else the pruned model.
[[nodiscard]] TableSpec studyTable(const Study& study, const std::vector<PartResult>& results);

/// Where a study whose results go into this folder keeps its cells.
[[nodiscard]] CellStorage studyCells(const std::string& folder);

/// Writes the table into the folder as NAME.csv, making the folder if need be. Throws InputError.
void writeStudyTable(const TableSpec& table, const std::string& folder);

} // namespace hebb
