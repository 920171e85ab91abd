#include "core/io/import/tables/number_column.h"

#include "core/io/files/names.h"
#include "core/io/import/tables/cell_map.h"
#include "core/io/import/tables/cell_text.h"

#include <algorithm>

namespace hebb {
namespace {

/// A column with more different numbers than this is a measurement. One with fewer may be a list of codes.
constexpr int fewCodes = 10;

/// Whether so few cells can be put down to slips of the keyboard.
bool isRare(int cells, int among) {
    return 20 * cells <= among;
}

/// What the k of 4.9k and its like multiply by; 0 for any other unit.
double magnitudeOf(std::string_view unit) {
    return unit == "k" || unit == "K" ? 1e3 : unit == "M" ? 1e6 : unit == "B" || unit == "bn" ? 1e9 : 0;
}

struct SpeltCell : Tally {
    Spelling spelling; ///< Not valid for a dirty cell.
    bool blank = false;
    bool limit = false; ///< As <0.4 or >100.

    [[nodiscard]] const std::string& mark() const { return spelling.unit.empty() ? spelling.symbol : spelling.unit; }
    void multiply(double factor) {
        for (std::optional<double>& value : spelling.values)
            if (value)
                *value *= factor;
    }
};

SpeltCell spellCell(const Tally& tally, std::string_view text) {
    for (const std::string_view sign : {"<=", ">=", "<", ">", "\u2264", "\u2265"})
        if (text.starts_with(sign)) {
            SpeltCell cell{tally, readSpelling(trimmed(text.substr(sign.size()))), false, true};
            // Half the limit is the usual substitute for a concentration that is too low to be measured.
            if (sign == "<" && !cell.spelling.date && text.find('-') == std::string_view::npos)
                cell.multiply(0.5);
            return cell;
        }
    return {tally, readSpelling(text), meansNoNumber(text)};
}

/// The texts of a column, read as numbers or dates.
struct SpeltColumn {
    std::vector<SpeltCell> entries;
    int numbers = 0; ///< Cells, whether they were text or not.
    int dates = 0;
    int limits = 0;
    int dirty = 0;
    int distinctNumbers = 0; ///< Limits apart.
    int distinctDirty = 0;
    std::string unit;

    SpeltColumn(const Table& table, const std::vector<Tally>& tallies, int plainNumbers) : numbers(plainNumbers) {
        for (const Tally& tally : tallies) {
            if (isText(tally.cell))
                entries.push_back(spellCell(tally, table.texts.text(tally.cell)));
            else
                ++distinctNumbers;
        }
    }

    /// Turns 4.9k into 4900. K, M and B alone may be kelvins, moles and bytes, so they need company.
    void expandMagnitudes(const ColumnReading* earlier) {
        const std::map<std::string, int> units = countUnits();
        const auto isOther = [](const auto& each) { return !each.first.empty() && magnitudeOf(each.first) == 0; };
        int others = 0;
        int all = 0;
        int kinds = 0;
        for (const auto& each : units) {
            all += each.second;
            others += isOther(each) ? each.second : 0;
            kinds += !isOther(each) && each.second > 0;
        }
        const bool plainly = units.contains("k") || (kinds > 1 && (units.contains("K") || units.contains("M")));
        if (!isRare(others, all) || (earlier ? magnitudeOf(earlier->unit) > 0 : !plainly))
            return;
        for (SpeltCell& entry : entries)
            if (const double magnitude = magnitudeOf(entry.spelling.unit); magnitude > 0) {
                entry.multiply(magnitude);
                entry.spelling.unit.clear();
            }
    }

    /// Settles the unit, and counts the cells. A unit counts only if most cells have it: "5more" is not a number.
    void count(const ColumnReading* earlier) {
        std::map<std::string, int> units = countUnits();
        int withUnit = units[""] - 1;
        for (const auto& [name, cells] : units)
            if (cells > withUnit && !name.empty())
                std::tie(unit, withUnit) = std::pair(name, cells);
        if (earlier && !earlier->unit.empty() && units.contains(earlier->unit))
            unit = earlier->unit;
        for (SpeltCell& entry : entries) {
            if (!entry.spelling.unit.empty() && entry.spelling.unit != unit)
                entry.spelling = {};
            if (entry.spelling.valid()) {
                (entry.spelling.date ? dates : numbers) += entry.count;
                limits += entry.limit ? entry.count : 0;
                distinctNumbers += !entry.limit;
            } else if (!entry.blank) {
                dirty += entry.count;
                ++distinctDirty;
            }
        }
    }

    /// The unit, or else the symbol that most numbers have.
    [[nodiscard]] std::string usualMark() const {
        std::map<std::string, int> symbols;
        for (const SpeltCell& entry : entries) {
            if (!unit.empty() || entry.spelling.symbol.empty())
                continue;
            symbols[entry.spelling.symbol] += entry.count;
            if (2 * symbols[entry.spelling.symbol] > numbers)
                return entry.spelling.symbol;
        }
        return unit;
    }

private:
    [[nodiscard]] std::map<std::string, int> countUnits() const {
        std::map<std::string, int> units{{"", numbers}};
        for (const SpeltCell& entry : entries)
            if (entry.spelling.valid())
                units[entry.spelling.unit] += entry.count;
        return units;
    }
};

/// Whole numbers of three or more digits, some with leading zeros, as postcodes and article numbers are.
bool arePaddedCodes(const Table& table, const std::vector<Tally>& tallies) {
    std::size_t width = 0;
    int padded = 0;
    for (const Tally& tally : tallies) {
        const std::string text = table.texts.spell(tally.cell);
        if (text.find_first_not_of("0123456789") != std::string::npos || (width > 0 && text.size() != width))
            return false;
        width = text.size();
        padded += text[0] == '0' ? tally.count : 0;
    }
    return width >= 3 && padded > 1;
}

/// The value of a spelling under a convention. Where none is known, the spelling must not need one.
template <class Convention>
std::optional<double> valueOf(const Spelling& spelling, std::optional<Convention> convention) {
    if (spelling.ambiguous())
        return convention ? spelling.values[int(*convention)] : std::nullopt;
    return spelling.values[0] ? spelling.values[0] : spelling.values[1];
}

/// Throws InputError if more than a stray few cells of a column are not the kind of value that a model was trained on.
void requireSameUnit(const Table& table, int column, const SpeltColumn& spelt, const ColumnReading& training) {
    const bool percent = training.unit == "%";
    const auto bareNumberFits = [&](double value) {
        constexpr double firstDay = 10'000; // 1927 to 2119, as a spreadsheet counts days.
        constexpr double lastDay = 80'000;
        if (training.date)
            return table.fields[column].type == ColumnType::Date || (value >= firstDay && value <= lastDay);
        // A workbook or an array holds 45% as 0.45. In text, 0.45 may as well have lost its sign.
        return !percent || value == 0 || (std::abs(value) <= 1 && !table.reading.settings.contains("separator"));
    };
    int misfits = 0;
    int cells = spelt.numbers;
    int firstRow = table.rows();
    const auto addMisfit = [&](int row, int count) {
        misfits += count;
        firstRow = std::min(firstRow, row);
    };
    for (int row = 0; row < table.rows(); ++row)
        if (const double cell = table.cells(row, column); !std::isnan(cell) && !bareNumberFits(cell))
            addMisfit(row, 1);
    for (const SpeltCell& entry : spelt.entries) {
        const Spelling& spelling = entry.spelling;
        if (!spelling.valid())
            continue;
        cells += entry.count;
        const bool fits = spelling.date           ? training.date
                          : entry.mark().empty()  ? bareNumberFits(spelling.values[0].value_or(1e9))
                          : training.unit.empty() ? !training.date && entry.mark() != "%"
                                                  : entry.mark() == training.unit;
        if (!fits)
            addMisfit(entry.firstRow, entry.count);
    }
    if (!isRare(misfits, cells))
        throw InputError(concat(table.source, ", ", table.place(firstRow), ": found ",
                                inQuotes(table.texts.spell(table.cells(firstRow, column))), " in ",
                                inQuotes(table.fields[column].name), ", but the training data had ",
                                training.date           ? "dates"
                                : training.unit.empty() ? "plain numbers"
                                                        : concat("numbers in ", inQuotes(training.unit)),
                                " there. Write the new rows in the same way."));
}

} // namespace

ColumnType guessType(const Table& table, int column, const ColumnCounts& counts) {
    if (counts.texts == 0)
        return ColumnType::Number;
    const std::vector<Tally> tallies = tallyColumn(table, column, mostCategories + 1);
    const int distinct = int(tallies.size());
    const bool unique = distinct == counts.present() && distinct >= 5;
    const bool tooMany = unique || distinct > mostCategories || (distinct > 20 && 2 * distinct > counts.present());
    if (!tooMany && arePaddedCodes(table, tallies))
        return ColumnType::Category;

    SpeltColumn spelt(table, tallies, counts.numbers);
    spelt.expandMagnitudes(nullptr);
    spelt.count(nullptr);
    // A few words among a few codes (2, 3, 4, more, >5) are categories; among many numbers they are dirt.
    const bool measured = spelt.distinctNumbers > fewCodes;
    const int bands = measured || counts.fractions ? 0 : spelt.limits;
    const int values = spelt.numbers + spelt.dates - bands;
    const int dirty = spelt.dirty + bands;
    const bool dirtIsRare = isRare(dirty, values) || (spelt.distinctDirty <= 3 && dirty < values);
    if (values > 0 && (dirty == 0 || (dirty == 1 && values > 1) || (measured && dirtIsRare)))
        return spelt.dates > spelt.numbers ? ColumnType::Date : ColumnType::Number;
    return tooMany ? ColumnType::Text : ColumnType::Category;
}

ColumnReading convertToNumbers(Table& table, int column, const ReadOptions& options, EarlierRows earlier) {
    SpeltColumn spelt(table, tallyColumn(table, column, 0), int(table.cells.col(column).array().isFinite().count()));
    spelt.expandMagnitudes(earlier.reading);
    if (earlier.reading && earlier.training)
        requireSameUnit(table, column, spelt, *earlier.reading);
    spelt.count(earlier.reading);

    ConventionVote marks;
    ConventionVote orders;
    for (const SpeltCell& entry : spelt.entries)
        (entry.spelling.date ? orders : marks).add(entry.spelling);
    std::optional<DecimalMark> mark = options.decimal ? options.decimal : marks.winner<DecimalMark>();
    mark = mark ? mark : table.decimal;
    std::optional<DateOrder> order = orders.winner<DateOrder>();
    // Where these rows contradict the earlier ones, neither settles a date that can be read in two ways.
    if (const auto before = earlier.reading ? earlier.reading->dateOrder : std::nullopt)
        order = !order || order == before ? before : std::nullopt;
    order = options.dates ? options.dates : order;

    const std::string name = inQuotes(table.fields[column].name);
    CellMap values(table, missingCell);
    std::string firstDirty;
    for (const SpeltCell& entry : spelt.entries) {
        const std::string& text = table.texts.text(entry.cell);
        const bool date = entry.spelling.date;
        // Unless something says otherwise, 1.234 has a decimal point.
        const bool point = !mark && text.find(',') == std::string::npos;
        const auto value =
            date ? valueOf(entry.spelling, order) : valueOf(entry.spelling, point ? DecimalMark::Point : mark);
        if (!value && entry.spelling.valid())
            throw InputError(concat(table.source, ", ", table.place(entry.firstRow), ": ", inQuotes(text), " in ", name,
                                    " can be read in two ways. Say which with ",
                                    date ? mention("dates", "day-first") : mention("decimal", "point"), " or ",
                                    date ? mention("dates", "month-first") : mention("decimal", "comma"), "."));
        if (!value && !entry.blank && firstDirty.empty())
            firstDirty = concat(inQuotes(text), " on ", table.place(entry.firstRow));
        values.set(entry.cell, finiteOrMissing(value.value_or(missingCell)));
    }
    if (spelt.dirty > 1 && spelt.numbers + spelt.dates == 0)
        throw InputError(
            concat(table.source, ": ", name, " should hold numbers, but holds text such as ", firstDirty, "."));
    for (double& cell : table.cells.col(column))
        if (isText(cell))
            cell = values.at(cell);

    if (spelt.dirty > 0)
        table.notes.push_back(concat("In ", name, ", ", counted(spelt.dirty, "cell"),
                                     " with no finite number read as missing: ", firstDirty,
                                     spelt.dirty > 1 ? " is the first." : "."));
    if (spelt.limits > 0)
        table.notes.push_back(concat("In ", name, ", ", counted(spelt.limits, "cell"),
                                     " beyond a limit read as the limit, or as half of it after \"<\"."));
    if (!spelt.unit.empty())
        table.notes.push_back(concat("Read ", name, " as numbers in ", inQuotes(spelt.unit), "."));
    if (order && spelt.dates > 0)
        table.record(&ReadOptions::dates, *order);
    return {.date = spelt.dates > spelt.numbers,
            .dateOrder = spelt.dates > 0 ? order : std::nullopt,
            .unit = spelt.usualMark()};
}

} // namespace hebb
