#include "ui/results/table_options.h"

#include "core/base/error.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

/// The start of a heading will do, so that units and commas need not be typed.
qsizetype columnNamed(const TableSpec& table, const std::string& text) {
    const QString name = QString::fromStdString(text);
    const QStringList& header = table.header;
    if (const int number = name.toInt(); number > 0 && number <= header.size())
        return number - 1;
    auto found = std::ranges::find(header, name);
    if (found == header.end() && !name.isEmpty())
        found = std::ranges::find_if(header,
                                     [&](const QString& each) { return each.startsWith(name, Qt::CaseInsensitive); });
    if (found == header.end())
        throw UsageError(concat(mention("table-columns"), ": the table has no column ", inQuotes(text), ". It has ",
                                header.join("; ").toStdString(), "."));
    return found - header.begin();
}

} // namespace

const Options<TableOptions>& tableOptionTable() {
    static const Options<TableOptions> table{
        option(&TableOptions::columns,
               {.name = "table-columns",
                .label = "Columns",
                .help = "The table's columns in order, each by its number or the start of its heading. Empty: all.",
                .group = "Table"}),
        {{.name = "table-caption",
          .label = "Caption",
          .help = "The table's caption; empty for none.",
          .group = "Table",
          .automatic = true},
         [](const TableOptions& options) { return options.caption.value_or("auto"); },
         [](TableOptions& options, std::string_view text) {
             options.caption = text == "auto" ? std::nullopt : std::optional<std::string>(text);
         }},
        option(&TableOptions::label, {.name = "table-label",
                                      .label = "Label",
                                      .help = "What LaTeX and HTML refer to the table by, such as tab:results.",
                                      .group = "Table"}),
        option(&TableOptions::noBold, {.name = "table-no-bold",
                                       .label = "No bold",
                                       .help = "Do not set the best scores in bold.",
                                       .group = "Table"}),
        option(&TableOptions::noDeviations, {.name = "table-no-deviations",
                                             .label = "No deviations",
                                             .help = "Give means without their standard deviations.",
                                             .group = "Table"}),
    };
    return table;
}

TableSpec withTableOptions(const TableSpec& table, const TableOptions& options) {
    std::vector<qsizetype> columns(options.columns.empty() ? table.header.size() : options.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::transform(options.columns, columns.begin(),
                           [&](const std::string& name) { return columnNamed(table, name); });
    TableSpec chosen{.id = table.id,
                     .title = options.caption ? QString::fromStdString(*options.caption) : table.title,
                     .rows = std::vector<std::vector<TableCell>>(table.rows.size()),
                     .scalePerRow = table.scalePerRow,
                     .label = QString::fromStdString(options.label)};
    for (const qsizetype column : columns) {
        chosen.header.append(table.header[column]);
        for (size_t row = 0; row < table.rows.size(); ++row) {
            TableCell& cell = chosen.rows[row].emplace_back(table.cell(row, column));
            cell.best = cell.best && !options.noBold;
            if (options.noDeviations)
                cell.deviation.reset();
        }
    }
    return chosen;
}

} // namespace hebb
