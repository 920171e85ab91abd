#include "core/io/import/tables/orange.h"

#include "core/io/files/names.h"

#include <algorithm>

namespace hebb {
namespace {

std::optional<ColumnType> declaredType(const std::string& word) {
    if (isOneOf(word, {"c", "continuous", "numeric", "n"}))
        return ColumnType::Number;
    if (isOneOf(word, {"s", "string", "text"}))
        return ColumnType::Text;
    if (isOneOf(word, {"t", "time"}))
        return ColumnType::Date;
    if (isOneOf(word, {"d", "discrete", "categorical"}) || word.find(' ') != std::string::npos) // A list of its values.
        return ColumnType::Category;
    return std::nullopt;
}

std::optional<ColumnRole> declaredRole(std::string_view word) {
    if (isOneOf(word, {"c", "class"}))
        return ColumnRole::Target;
    if (isOneOf(word, {"m", "meta", "i", "ignore", "w", "weight"}))
        return ColumnRole::LeftOut;
    return std::nullopt;
}

bool areFlags(const std::string& cell) {
    const std::vector<std::string> words = splitList(cell, ' ');
    return words.empty() || declaredRole(words[0]) || cell.find('=') != std::string::npos;
}

/// "cD#name": the class, discrete.
bool hasPrefix(const Field& field) {
    const std::size_t hash = field.name.find('#');
    return hash > 0 && hash <= 2 && field.name.find_first_not_of("cmiCDST") == hash;
}

void takePrefix(Field& field) {
    if (!hasPrefix(field))
        return;
    const std::size_t hash = field.name.find('#');
    for (const char letter : field.name.substr(0, hash)) {
        if (letter >= 'a')
            field.role = declaredRole({&letter, 1});
        else
            field.type = declaredType({letter});
    }
    field.name.erase(0, hash + 1);
}

} // namespace

void readOrangeHeader(const std::vector<TextRow>& rows, bool tabFile, Layout& layout) {
    const auto isSpeltOut = [](const std::string& cell) { return isOneOf(cell, {"continuous", "discrete"}); };
    const auto isClassFlag = [](const std::string& cell) { return cell == "class"; };
    const auto isType = [](const std::string& cell) { return cell.empty() || declaredType(cell); };
    const bool typed =
        rows.size() > 2 && rows[1].line == rows[0].line + 1 && std::ranges::all_of(rows[1].cells, isType);
    const bool flagged = typed && rows[2].line == rows[1].line + 1;
    const bool evident =
        tabFile ||
        (typed && (std::ranges::any_of(rows[1].cells, isSpeltOut) || std::ranges::any_of(rows[2].cells, isClassFlag)));
    if (!typed || !evident || (flagged && !std::ranges::all_of(rows[2].cells, areFlags))) {
        if (tabFile || 2 * std::ranges::count_if(layout.fields, hasPrefix) > std::ssize(layout.fields))
            std::ranges::for_each(layout.fields, takePrefix);
        return;
    }
    layout.header = 0;
    layout.headerRows = flagged ? 3 : 2;
    layout.firstData = layout.headerRows;
    layout.fields.assign(rows[0].cells.size(), {});
    layout.valued.resize(layout.fields.size());
    for (std::size_t c = 0; c < layout.fields.size(); ++c) {
        Field& field = layout.fields[c];
        field.name = rows[0].cells[c];
        if (c < rows[1].cells.size())
            field.type = declaredType(rows[1].cells[c]);
        if (flagged && c < rows[2].cells.size())
            for (const std::string& word : splitList(rows[2].cells[c], ' '))
                field.role = field.role ? field.role : declaredRole(word);
    }
}

} // namespace hebb
