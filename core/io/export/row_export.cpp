#include "core/io/export/row_export.h"

#include "core/base/text.h"
#include "core/data/steps.h"
#include "core/data/summary.h"
#include "core/io/export/csv_writer.h"
#include "core/io/import/tables/cell_text.h"

#include <algorithm>
#include <cmath>

namespace hebb {

void writeRows(const Dataset& data, RowSpan rows, const ByteSink& sink, char separator, const Control& control) {
    std::vector<std::string> names;
    names.reserve(variableCount(data) + 2);
    for (int variable = 0; variable < variableCount(data); ++variable)
        names.push_back(variableName(data, variable));
    const auto prepend = [&names](std::string name) {
        while (std::ranges::count(names, name) > 0)
            name.insert(0, "source ");
        names.insert(names.begin(), name);
    };
    if (!data.rowNames.empty())
        prepend("name");
    prepend("row id");
    CsvWriter header(separator);
    header.row(names);
    sink(header.bytes());

    const std::vector<bool> dates = dateVariables(data);
    for (size_t first = 0; first < rows.size(); first += data.blockRows()) {
        control.report("Writing rows", double(first) / double(rows.size()));
        const RowSpan block = rows.subspan(first, std::min<size_t>(data.blockRows(), rows.size() - first));
        const MatrixD inputs = inputsOf(data, {block.begin(), block.end()});
        CsvWriter csv(separator);
        for (Index place = 0; const int row : block) {
            const int source = sourceRow(data, row);
            csv.text(source < 0 ? concat("t", -source) : concat(source + 1));
            if (!data.rowNames.empty())
                csv.text(data.rowNames[row]);
            for (int variable = 0; variable < variableCount(data); ++variable) {
                const double value =
                    variable < data.columns() ? inputs(place, variable) : variableValue(data, row, variable);
                const std::vector<std::string>& categories = variableCategories(data, variable);
                if (std::isnan(value) || (categories.empty() && !dates[variable]))
                    csv.number(value);
                else
                    csv.text(categories.empty() ? dateText(value) : categories[size_t(value)]);
            }
            csv.endRow();
            ++place;
        }
        sink(csv.bytes());
    }
}

} // namespace hebb
