#include "core/io/files/names.h"
#include "core/io/import/plan/plan.h"

#include <algorithm>
#include <unordered_set>

namespace hebb {
namespace {

using Names = std::vector<std::string>;

/// Finds a name as it is spelt, or else in any letter case.
class NameIndex {
public:
    explicit NameIndex(const Names& names) {
        for (std::size_t c = 0; c < names.size(); ++c) {
            m_exact.emplace(names[c], int(c));
            m_folded.emplace(folded(names[c]), int(c));
        }
    }
    /// -1 if there is none. `rivals` are names that keep a column of their exact spelling to themselves.
    [[nodiscard]] int find(const std::string& name, const Names& names,
                           const std::unordered_set<std::string>& rivals) const {
        if (const auto found = m_exact.find(name); found != m_exact.end())
            return found->second;
        const auto found = m_folded.find(folded(name));
        return found == m_folded.end() || rivals.contains(names[found->second]) ? -1 : found->second;
    }

private:
    std::unordered_map<std::string, int> m_exact;
    std::unordered_map<std::string, int> m_folded;
};

bool startsWithNewClass(const Table& table, int column, Names classes) {
    const double cell = table.cells(0, column);
    const std::ptrdiff_t known = std::ssize(classes);
    return !isMissing(cell) && codesOf({table.texts.spell(cell)}, classes)[0] >= known;
}

/// Names the columns of a table that has no names, from the orders that the model's own file makes likely: all of its
/// columns or only those used, with or without the target.
Names namesByPosition(const Table& table, const std::vector<ColumnCounts>& counts, const Schema& schema) {
    std::unordered_map<std::string, const Column*> inputs;
    Names original = schema.fileColumns;
    for (const Column& input : schema.inputs) {
        inputs.emplace(input.name, &input);
        if (schema.fileColumns.empty())
            original.push_back(input.name);
    }
    if (schema.fileColumns.empty())
        original.insert(original.end(), schema.targets.begin(), schema.targets.end());
    std::vector<int> open; // A target that the file itself marks takes no part.
    for (int c = 0; c < table.columns(); ++c)
        if (table.fields[c].role != ColumnRole::Target)
            open.push_back(c);

    Names best;
    double fewestMisfits = INFINITY;
    for (const auto& [withUnused, withTargets] :
         {std::pair(true, true), {true, false}, {false, true}, {false, false}}) {
        Names order;
        for (const std::string& name : original) {
            const bool target = std::ranges::find(schema.targets, name) != schema.targets.end();
            if (target ? withTargets && std::ssize(open) == table.columns() : withUnused || inputs.contains(name))
                order.push_back(name);
        }
        if (order.size() != open.size())
            continue;
        Names names(table.columns());
        double misfits = 0;
        for (std::size_t k = 0; k < open.size(); ++k) {
            names[open[k]] = order[k];
            // Text where the model has a number or nothing at all, or the other way round, speaks against the order.
            const auto input = inputs.find(order[k]);
            const bool target = std::ranges::find(schema.targets, order[k]) != schema.targets.end();
            const bool text = 2 * counts[open[k]].texts > counts[open[k]].present();
            if (input != inputs.end())
                misfits += text != (input->second->categorical() && !parseNumber(input->second->categories[0]));
            else if (!target)
                misfits += text ? 0 : 0.25;
            else if (schema.task == Task::Classification)
                misfits += startsWithNewClass(table, open[k], schema.classes) ? 0.5 : 0;
        }
        if (misfits < fewestMisfits) {
            fewestMisfits = misfits;
            best = std::move(names);
        }
    }
    if (best.empty())
        throw InputError(concat(table.source, ": has ", counted(std::ssize(open), "column"),
                                " and no names to match, but the model takes ",
                                counted(std::ssize(schema.inputs), "input"), " from a file of ",
                                counted(std::ssize(original), "column"), "."));
    return best;
}

} // namespace

void nameByPosition(Table& table, const Schema& schema) {
    const auto isUnmatched = [&table](const Column& input) {
        return input.name.starts_with("column ") && std::ranges::count(table.fields, input.name, &Field::name) == 0;
    };
    if (!table.positional && (schema.inputs.empty() || !std::ranges::all_of(schema.inputs, isUnmatched)))
        return;
    const Names names = namesByPosition(table, countCells(table), schema);
    for (int c = 0; c < table.columns(); ++c)
        table.fields[c].name = names[c].empty() ? table.fields[c].name : names[c];
    table.notes.emplace_back("The columns are matched by position, for want of names.");
}

Plan matchPlan(Table& table, const Schema& schema, const ReadOptions& options) {
    Plan plan{.counts = countCells(table), .task = schema.task, .image = schema.image};
    Names names;
    for (const Field& field : table.fields) {
        names.push_back(field.name);
        plan.columns.push_back({field.name, ColumnType::Text, ColumnRole::LeftOut, "the model does not use it"});
    }
    const std::unordered_set<std::string> modelNames(schema.fileColumns.begin(), schema.fileColumns.end());
    const NameIndex index(names);
    const auto use = [&plan](int c, bool categorical, ColumnRole role) {
        plan.columns[c] = {plan.columns[c].name, categorical ? ColumnType::Category : ColumnType::Number, role};
    };
    Names missing;
    for (const Column& input : schema.inputs) {
        const int c = index.find(input.name, names, modelNames);
        if (c < 0 || plan.columns[c].role != ColumnRole::LeftOut) {
            missing.push_back(inQuotes(input.name));
            continue;
        }
        use(c, input.categorical(), ColumnRole::Input);
        plan.inputs.push_back(c);
    }
    if (!missing.empty())
        throw InputError(concat(table.source, ": the model needs the ", missing.size() == 1 ? "column " : "columns ",
                                shortList(missing), ", which the file does not have."));

    for (const std::string& target : schema.targets)
        if (const int c = index.find(target, names, modelNames); c >= 0)
            plan.targets.push_back(c);
    if (plan.targets.empty())
        for (int c = 0; c < table.columns(); ++c)
            if (table.fields[c].role == ColumnRole::Target)
                plan.targets.push_back(c);
    std::erase_if(plan.targets, [&plan](int c) { return plan.columns[c].role != ColumnRole::LeftOut; });
    if (plan.targets.size() != schema.targets.size())
        plan.targets.clear();
    for (const int c : plan.targets)
        use(c, schema.task == Task::Classification, ColumnRole::Target);
    for (const std::string& group : options.group)
        if (const int c = index.find(group, names, {}); c >= 0)
            plan.groups.push_back(c);
    if (plan.groups.size() < options.group.size())
        plan.groups.clear();
    for (const int c : plan.groups)
        if (plan.columns[c].role == ColumnRole::LeftOut)
            use(c, true, ColumnRole::Group);

    plan.knownNames.resize(table.columns());
    for (std::size_t k = 0; k < plan.inputs.size(); ++k)
        plan.knownNames[plan.inputs[k]] = schema.inputs[k].name;
    for (std::size_t k = 0; k < plan.targets.size(); ++k)
        plan.knownNames[plan.targets[k]] = schema.targets[k];
    return plan;
}

} // namespace hebb
