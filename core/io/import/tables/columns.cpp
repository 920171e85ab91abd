#include "core/io/import/tables/columns.h"

#include "core/io/files/names.h"
#include "core/io/import/tables/cell_text.h"
#include "core/math/parallel.h"

#include <QHash>
#include <QString>

#include <algorithm>

namespace hebb {
namespace {

std::uint64_t keyOf(double cell) {
    return std::bit_cast<std::uint64_t>(cell == 0 ? 0.0 : cell);
}

/// The texts of a column, read as numbers or dates.
struct SpeltColumn {
    struct Entry : Tally {
        Spelling spelling; ///< Not valid for a dirty cell.
        bool blank = false;
    };
    std::vector<Entry> entries;
    int numbers = 0; ///< Cells, whether they were text or not.
    int dates = 0;
    int dirty = 0;
    int distinctNumbers = 0;
    int distinctDirty = 0;
    std::string unit;
};

SpeltColumn spellColumn(const Table& table, const std::vector<Tally>& tallies, int plainNumbers) {
    SpeltColumn result;
    std::map<std::string, int> units;
    for (const Tally& tally : tallies) {
        if (!isText(tally.cell)) {
            ++result.distinctNumbers;
            continue;
        }
        const std::string& text = table.texts.text(tally.cell);
        result.entries.push_back({tally, readSpelling(text), meansNoNumber(text)});
        if (const Spelling& spelling = result.entries.back().spelling; spelling.valid())
            units[spelling.unit] += tally.count;
    }
    result.numbers = plainNumbers;
    // A unit counts only if most cells have it: among plain numbers, "5more" is not a number.
    int withUnit = units[""] + result.numbers - 1;
    for (const auto& [unit, count] : units)
        if (count > withUnit && !unit.empty())
            std::tie(result.unit, withUnit) = std::pair(unit, count);
    for (SpeltColumn::Entry& entry : result.entries) {
        if (!entry.spelling.unit.empty() && entry.spelling.unit != result.unit)
            entry.spelling = {};
        if (entry.spelling.valid()) {
            (entry.spelling.date ? result.dates : result.numbers) += entry.count;
            ++result.distinctNumbers;
        } else if (!entry.blank) {
            result.dirty += entry.count;
            ++result.distinctDirty;
        }
    }
    return result;
}

/// The value of a spelling under a convention. Where none is known, the spelling must not need one.
template <class Convention>
std::optional<double> valueOf(const Spelling& spelling, std::optional<Convention> convention) {
    if (spelling.ambiguous())
        return convention ? spelling.values[int(*convention)] : std::nullopt;
    return spelling.values[0] ? spelling.values[0] : spelling.values[1];
}

/// What the ways of typing one word share: Red, RED and "red." Case does count in short codes, such as Aa and AA.
std::string wordKey(const std::string& name) {
    const QString word = QString::fromStdString(name).normalized(QString::NormalizationForm_KC);
    const QString bare = word.size() > 1 && word.endsWith(u'.') ? word.chopped(1) : word;
    const bool code = bare.size() < 3 && bare.compare(u"no", Qt::CaseInsensitive) != 0;
    return (code ? bare : bare.toCaseFolded()).toStdString();
}

/// The same for numbers too: 1, 1.0 and +1.
std::string looseKey(const std::string& name) {
    const std::optional<double> number = parseNumber(name);
    return number && std::abs(*number) < 1e15 ? exactNumber(*number + 0.0) : wordKey(name);
}

/// The name of each distinct cell. A word typed in several ways takes the commonest, unless its file declares them all.
std::vector<std::string> namesOf(const std::vector<Tally>& tallies, const Table& table, int column) {
    std::vector<std::string> names;
    std::vector<std::size_t*> leaders;
    std::unordered_map<std::string, std::size_t> commonest;
    for (std::size_t k = 0; k < tallies.size(); ++k) {
        const std::string& name = names.emplace_back(table.texts.spell(tallies[k].cell));
        std::size_t& leader = commonest.emplace(table.fields[column].type ? name : wordKey(name), k).first->second;
        leader = tallies[k].count > tallies[leader].count ? k : leader;
        leaders.push_back(&leader);
    }
    for (std::size_t k = 0; k < names.size(); ++k)
        names[k] = names[*leaders[k]];
    return names;
}

} // namespace

std::vector<ColumnCounts> countCells(const Table& table) {
    std::vector<ColumnCounts> total(table.columns());
    const Index blockRows = std::max(64, (1 << 18) / std::max(1, table.columns()));
    parallelReduce(table.rows(), blockRows, [&](Index first, Index size) -> MergeStep {
        std::vector<ColumnCounts> counts(total.size());
        for (Index row = first; row < first + size; ++row)
            for (std::size_t c = 0; c < counts.size(); ++c) {
                if (const double cell = table.cells(row, Index(c)); std::isnan(cell)) {
                    counts[c].texts += isText(cell);
                } else {
                    ++counts[c].numbers;
                    counts[c].fractions += std::abs(cell) < 1e18 && cell != double(std::int64_t(cell));
                }
            }
        return [&total, counts = std::move(counts)] {
            for (std::size_t c = 0; c < counts.size(); ++c)
                total[c] = {total[c].numbers + counts[c].numbers, total[c].texts + counts[c].texts,
                            total[c].fractions + counts[c].fractions};
        };
    });
    return total;
}

std::vector<Tally> tallyColumn(const Table& table, int column, int mostNumbers) {
    std::vector<Tally> tallies;
    QHash<std::uint64_t, std::size_t> places;
    for (int row = 0; row < table.rows(); ++row) {
        const double cell = table.cells(row, column);
        if (isMissing(cell))
            continue;
        if (const auto found = places.constFind(keyOf(cell)); found != places.cend()) {
            ++tallies[*found].count;
        } else if (isText(cell) || mostNumbers-- > 0) {
            places.emplace(keyOf(cell), tallies.size());
            tallies.push_back({cell, 1, row});
        }
    }
    return tallies;
}

ColumnType guessType(const Table& table, int column, const ColumnCounts& counts) {
    if (counts.texts == 0)
        return ColumnType::Number;
    const std::vector<Tally> tallies = tallyColumn(table, column, mostCategories + 1);
    const SpeltColumn spelt = spellColumn(table, tallies, counts.numbers);
    const int values = spelt.numbers + spelt.dates;
    // A few words among a few codes (2, 3, 4, more) are categories; among many numbers they are dirt.
    const bool dirtIsRare = 20 * spelt.dirty <= values || (spelt.distinctDirty <= 3 && spelt.dirty < values);
    const bool numeric =
        spelt.dirty == 0 || (spelt.dirty == 1 && values > 1) || (spelt.distinctNumbers > 10 && dirtIsRare);
    if (values > 0 && numeric)
        return spelt.dates > spelt.numbers ? ColumnType::Date : ColumnType::Number;
    const int distinct = int(tallies.size());
    const bool unique = distinct == counts.present() && distinct >= 5;
    return unique || distinct > mostCategories || (distinct > 20 && 2 * distinct > counts.present())
               ? ColumnType::Text
               : ColumnType::Category;
}

void convertToNumbers(Table& table, int column, const ReadOptions& options) {
    const SpeltColumn spelt =
        spellColumn(table, tallyColumn(table, column, 0), int(table.cells.col(column).array().isFinite().count()));
    ConventionVote marks;
    ConventionVote orders;
    for (const SpeltColumn::Entry& entry : spelt.entries)
        (entry.spelling.date ? orders : marks).add(entry.spelling);
    std::optional<DecimalMark> mark = options.decimal ? options.decimal : marks.winner<DecimalMark>();
    mark = mark ? mark : table.decimal;
    const std::optional<DateOrder> order = options.dates ? options.dates : orders.winner<DateOrder>();

    const std::string name = inQuotes(table.fields[column].name);
    QHash<std::uint32_t, double> values;
    std::string firstDirty;
    for (const SpeltColumn::Entry& entry : spelt.entries) {
        const std::string& text = table.texts.text(entry.cell);
        const bool date = entry.spelling.date;
        const bool plain =
            text.find(',') == std::string::npos; // Unless something says otherwise, 1.234 is what it seems.
        const auto value =
            date ? valueOf(entry.spelling, order) : valueOf(entry.spelling, !mark && plain ? DecimalMark::Point : mark);
        if (!value && entry.spelling.valid())
            throw InputError(
                concat(table.source, ", ", table.place(entry.firstRow), ": ", inQuotes(text), " in ", name,
                       " can be read in two ways. Say which with ",
                       date ? "--dates day-first or --dates month-first." : "--decimal point or --decimal comma."));
        if (!value && !entry.blank && firstDirty.empty())
            firstDirty = concat(inQuotes(text), " on ", table.place(entry.firstRow));
        values[textIndex(entry.cell)] = value.value_or(missingCell);
    }
    if (spelt.dirty > 1 && spelt.numbers + spelt.dates == 0)
        throw InputError(
            concat(table.source, ": ", name, " should hold numbers, but holds text such as ", firstDirty, "."));
    for (double& cell : table.cells.col(column))
        if (isText(cell))
            cell = values.value(textIndex(cell));

    if (spelt.dirty > 0)
        table.notes.push_back(concat("In ", name, ", ", counted(spelt.dirty, "cell"),
                                     " with no finite number read as missing: ", firstDirty,
                                     spelt.dirty > 1 ? " is the first." : "."));
    if (!spelt.unit.empty())
        table.notes.push_back(concat("Read ", name, " as numbers in ", inQuotes(spelt.unit), "."));
    if (order && spelt.dates > 0)
        table.record(&ReadOptions::dates, *order);
}

std::vector<int> codesOf(const std::vector<std::string>& names, std::vector<std::string>& known) {
    std::unordered_map<std::string, int> codes;
    for (std::size_t k = 0; k < known.size(); ++k)
        codes.emplace(known[k], int(k));
    for (std::size_t k = 0; k < known.size(); ++k)
        codes.emplace(looseKey(known[k]), int(k));
    const int before = int(known.size());
    std::vector<int> result;
    for (const std::string& name : names) {
        auto found = codes.find(name);
        if (found == codes.end())
            if (const auto alike = codes.find(looseKey(name)); alike != codes.end() && alike->second < before)
                found = alike;
        if (found == codes.end()) {
            found = codes.emplace(name, int(known.size())).first;
            known.push_back(name);
        }
        result.push_back(found->second);
    }
    return result;
}

void convertToCodes(Table& table, int column, std::vector<std::string>& categories, int most) {
    const std::vector<Tally> tallies = tallyColumn(table, column, most + 1);
    const auto requireFew = [&](const auto& values) {
        if (std::ssize(values) > most)
            throw InputError(
                concat(table.source, ": ", inQuotes(table.fields[column].name), " has over ", most,
                       " different values, too many for categories or classes. --ignore leaves a column out."));
    };
    requireFew(tallies);
    const std::vector<std::string> names = namesOf(tallies, table, column);
    std::vector<std::string> sorted = names;
    std::ranges::sort(sorted, labelLess);
    (void)codesOf(sorted, categories);
    requireFew(categories);
    const std::vector<int> codes = codesOf(names, categories);
    QHash<std::uint64_t, int> codeOfCell;
    std::vector<std::string> changes;
    for (std::size_t k = 0; k < tallies.size(); ++k) {
        codeOfCell[keyOf(tallies[k].cell)] = codes[k];
        const std::string typed = table.texts.spell(tallies[k].cell);
        if (const std::string& read = categories[codes[k]]; typed != read && wordKey(typed) == wordKey(read))
            changes.push_back(concat(inQuotes(typed), " as ", inQuotes(read)));
    }
    if (!changes.empty())
        table.notes.push_back(
            concat("In ", inQuotes(table.fields[column].name), ", read ", shortList(changes, 4), "."));
    for (double& cell : table.cells.col(column))
        if (!isMissing(cell))
            cell = codeOfCell.value(keyOf(cell));
}

} // namespace hebb
