#include "core/io/import/tables/header_names.h"

#include "core/io/files/names.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/column_names.h"

#include <algorithm>
#include <set>

namespace hebb {
namespace {

/// Whether the rows start with a name or with their number, which R writes under no column name.
bool startWithRowNames(std::span<const TextRow> body, const Schema& schema, const std::string& firstName) {
    const auto input = std::ranges::find(schema.inputs, firstName, &Column::name);
    const bool wordsFit = input == schema.inputs.end() || input->categorical();
    for (std::size_t r = 0; r < body.size(); ++r)
        if (const auto number = parseNumber(body[r].cells[0]);
            number ? *number != double(r + 1) : wordsFit || readSpelling(body[r].cells[0]).valid())
            return false;
    return true;
}

/// Whether the other values are abbreviations such as EU or EMEA, among which NA is one more.
bool holdsAbbreviations(std::span<const TextRow> body, std::size_t column) {
    bool likeNA = false;
    for (const TextRow& row : body) {
        if (column >= row.cells.size() || meansMissing(row.cells[column]))
            continue;
        const std::string& cell = row.cells[column];
        if (cell.size() < 2 || cell.size() > 5 || isOneOf(cell, {"yes", "ok"}) ||
            !std::ranges::all_of(cell, [](char c) { return c >= 'A' && c <= 'Z'; }))
            return false;
        likeNA |= cell.size() == 2 || isOneOf(cell, {"emea", "apac", "latam"});
    }
    return likeNA;
}

/// The names of a schema's columns that have the category NA, case-folded.
std::set<std::string> columnsWithNA(const Schema& schema) {
    std::set<std::string> names;
    for (const Column& input : schema.inputs)
        if (std::ranges::count(input.categories, "NA") > 0)
            names.insert(folded(input.name));
    if (std::ranges::count(schema.classes, "NA") > 0)
        names.insert(folded(schema.targets[0]));
    return names;
}

} // namespace

std::optional<std::vector<std::string>> joinedNames(const TextRow& upper, const TextRow& lower) {
    std::map<std::string, int> uses;
    for (const std::string& name : lower.cells)
        ++uses[name];
    std::vector<std::string> names;
    std::string group;
    bool spans = false;
    bool repeats = false;
    for (std::size_t c = 0; c < lower.cells.size(); ++c) {
        const std::string above = c < upper.cells.size() ? upper.cells[c] : std::string();
        const std::string& name = lower.cells[c];
        spans |= !group.empty() && !name.empty() && (above.empty() || above == group);
        group = above.empty() ? group : above;
        repeats |= !name.empty() && uses[name] > 1;
        names.push_back(name.empty() ? above : uses[name] > 1 && !group.empty() ? concat(group, " ", name) : name);
    }
    std::set<std::string> distinct;
    const auto isNew = [&distinct](const std::string& name) { return name.empty() || distinct.insert(name).second; };
    return spans && repeats && std::ranges::all_of(names, isNew) ? std::optional(names) : std::nullopt;
}

std::vector<Field> namedFields(std::vector<std::string> names, std::size_t width, std::span<const TextRow> body,
                               const Schema* schema) {
    const auto emptyBelow = [body](std::size_t c) {
        return std::ranges::all_of(body,
                                   [c](const TextRow& row) { return c >= row.cells.size() || row.cells[c].empty(); });
    };
    // In new rows, a field with no name is more likely a slip that would shift the others.
    const bool unnamedAllowed = !schema || std::ranges::any_of(schema->fileColumns, [](const std::string& name) {
        return name.starts_with("column ");
    });
    if (names.size() + 1 == width && !emptyBelow(width - 1) &&
        (unnamedAllowed || startWithRowNames(body, *schema, names[0])))
        names.insert(names.begin(), "");
    if (unnamedAllowed)
        names.resize(std::max(names.size(), width));
    while (names.size() > 1 && names.back().empty() && emptyBelow(names.size() - 1))
        names.pop_back();
    std::vector<Field> fields;
    fields.reserve(names.size());
    for (std::string& name : names)
        fields.push_back({.name = std::move(name)});
    return fields;
}

void markTextFields(std::vector<Field>& fields, std::span<const TextRow> body, const ReadRequest& request) {
    const Schema* schema = request.schema;
    std::vector<std::string> verbatim = schema ? std::vector<std::string>() : request.options.categorical;
    if (schema && schema->reading)
        for (const ColumnReading& column : schema->reading->columns)
            if (column.verbatim)
                verbatim.push_back(column.name);
    if (!verbatim.empty()) {
        Table named{.fields = fields};
        nameFields(named);
        for (const int c : findColumns(named, verbatim))
            fields[c].verbatim = true;
    }
    const std::set<std::string> withNA = schema ? columnsWithNA(*schema) : std::set<std::string>();
    for (std::size_t c = 0; c < fields.size(); ++c)
        fields[c].keepsNA =
            !schema ? holdsAbbreviations(body, c)
                    : !withNA.empty() && (fields[c].name.empty() || withNA.contains(folded(fields[c].name)));
}

} // namespace hebb
