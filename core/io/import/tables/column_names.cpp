#include "core/io/import/tables/column_names.h"

#include "core/io/files/names.h"

#include <algorithm>
#include <unordered_set>

namespace hebb {

std::string defaultName(int column) {
    return concat("column ", column + 1);
}

void nameFields(Table& table) {
    std::unordered_map<std::string, int> uses;
    for (int c = 0; c < table.columns(); ++c) {
        std::string& name = table.fields[c].name;
        const std::string wanted = name.empty() ? defaultName(c) : name;
        name = wanted;
        for (int& count = uses[wanted]; ++count > 1;) {
            name = concat(wanted, " (", count, ")");
            if (uses.emplace(name, 1).second)
                break;
        }
    }
}

std::vector<int> findColumns(const Table& table, const std::vector<std::string>& names, std::string_view option) {
    const auto byName = [&table](const std::string& name) {
        auto found = std::ranges::find(table.fields, name, &Field::name);
        if (found == table.fields.end())
            found =
                std::ranges::find(table.fields, folded(name), [](const Field& field) { return folded(field.name); });
        for (const auto& [c, column] : table.prepared)
            if (found == table.fields.end() && !column.fileName.empty() && folded(column.fileName) == folded(name))
                return c;
        return found == table.fields.end() ? -1 : int(found - table.fields.begin());
    };
    const auto byNumber = [&table](const std::string& text) {
        const double number = parseNumber(text).value_or(0);
        return number >= 1 && number <= table.columns() && number == std::floor(number) ? int(number) - 1 : -1;
    };
    std::vector<int> columns;
    std::unordered_set<int> seen;
    // A list is split at commas, which a name may have too.
    const std::string whole = joinList(names);
    for (const std::string& name : names.size() > 1 && byName(whole) >= 0 ? std::vector{whole} : names) {
        int first = byName(name);
        int last = first;
        if (const std::vector<std::string> ends = splitList(name, '-');
            first < 0 && (ends.size() == 1 || ends.size() == 2)) {
            first = byNumber(ends.front());
            last = byNumber(ends.back());
        }
        if (first < 0 || last < first) {
            if (option.empty())
                continue;
            std::vector<std::string> present;
            present.reserve(table.fields.size());
            for (const Field& field : table.fields)
                present.push_back(field.name);
            throw InputError(concat(table.source, ": there is no column ", inQuotes(name), " for ", mention(option),
                                    ". It has ", counted(table.columns(), "column"), present.empty() ? "" : ": ",
                                    shortList(present, 20), "."));
        }
        for (int c = first; c <= last; ++c)
            if (seen.insert(c).second)
                columns.push_back(c);
    }
    return columns;
}

bool isNone(const std::vector<std::string>& names) {
    return names.size() == 1 && isOneOf(names[0], {"none"});
}

} // namespace hebb
