#include "ui/pages/data/column_choices.h"

#include "core/io/files/names.h"

#include <algorithm>

namespace hebb {
namespace {

/// Lists of columns have commas between them, so a name that has one goes by its number.
std::string referenceTo(const std::vector<SourceColumn>& columns, int column) {
    const std::string& name = columns[column].name;
    return name.find(',') == std::string::npos && !isOneOf(name, {"none"}) ? name : std::to_string(column + 1);
}

/// Its index, or -1.
int columnNamed(const std::vector<SourceColumn>& columns, const std::string& name) {
    const auto found =
        std::ranges::find(columns, folded(name), [](const SourceColumn& each) { return folded(each.name); });
    return found == columns.end() ? -1 : int(found - columns.begin());
}

} // namespace

ReadOptions withColumnUse(ReadOptions options, const Reading& reading, int column, ColumnUse use) {
    const auto reference = [&reading](int c) { return referenceTo(reading.columns, c); };
    const std::string own = reference(column);
    const auto isOwn = [&](const std::string& name) {
        return folded(name) == folded(own) || name == std::to_string(column + 1);
    };
    std::vector<std::string> targets;
    std::vector<std::string> ignored;
    for (int c = 0; c < std::ssize(reading.columns); ++c) {
        if (c != column && reading.columns[c].role == ColumnRole::Target)
            targets.push_back(reference(c));
        if (c != column && reading.columns[c].reason == askedToLeaveOut)
            ignored.push_back(reference(c));
    }
    options.ignore = ignored;
    std::erase_if(options.numeric, isOwn);
    std::erase_if(options.categorical, isOwn);
    std::erase_if(options.group, isOwn);
    options.target = targets.empty() ? std::vector<std::string>{"none"} : targets;
    if (use == ColumnUse::Target) {
        options.target = {own};
        options.task.reset();
    } else if (use == ColumnUse::Group) {
        options.group = {own};
    } else {
        (use == ColumnUse::Numbers      ? options.numeric
         : use == ColumnUse::Categories ? options.categorical
                                        : options.ignore)
            .push_back(own);
    }
    return options;
}

bool namesColumns(const std::string& option) {
    return isOneOf(option, {"target", "ignore", "group", "numeric", "categorical", "time", "known-ahead"});
}

ReadOptions ColumnChoices::appliedTo(ReadOptions other) const {
    for (const Option<ReadOptions>& each : readOptionTable())
        if (namesColumns(each.name))
            each.set(other, each.get(options));
    return other;
}

ReadOptions ColumnChoices::appliedTo(ReadOptions other, const std::vector<SourceColumn>& now) const {
    const bool sameTable = now.size() == columns.size() && other.sheet == options.sheet &&
                           other.member == options.member && other.variable == options.variable;
    for (const Option<ReadOptions>& each : readOptionTable()) {
        if (!namesColumns(each.name))
            continue;
        std::vector<std::string> kept;
        for (const std::string& name : splitList(each.get(options))) {
            const int before = columnNamed(columns, name);
            if (name == "none" || columnNamed(now, name) >= 0)
                kept.push_back(name);
            else if (sameTable)
                kept.push_back(before < 0 ? name : referenceTo(now, before));
        }
        each.set(other, joinList(kept, ","));
    }
    return other;
}

} // namespace hebb
