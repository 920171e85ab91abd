#include "core/io/import/plan/missing_codes.h"

#include "core/io/files/names.h"

#include <algorithm>
#include <set>
#include <span>

namespace hebb {
namespace {

/// 99, 999, 99.9, 9998, 888 and so on: a field filled with one high digit, or the numbers just below it. Well
/// logs use 999.25.
bool fillsItsField(double size) {
    const double fraction = size - std::floor(size);
    const auto isNear = [fraction](double nines) { return std::abs(fraction - nines) < 1e-3; }; // Even as a float.
    if (size < 77 || size > 1e15 || (fraction != 0 && !isNear(0.9) && !isNear(0.99) && size != 999.25))
        return false;
    const auto whole = std::int64_t(size);
    std::int64_t ones = 11;
    while (ones * 9 < whole)
        ones = ones * 10 + 1;
    return whole == 9 * ones || (fraction == 0 && (whole == 8 * ones || whole == 7 * ones || whole >= 9 * ones - 2));
}

/// Codes that nobody would measure. The others, such as -200 and -1, are everyday numbers too.
bool isTelltale(double value) {
    const double size = std::abs(value);
    return fillsItsField(size) || size >= 1e30 || size == 32767 || value == -32768 || value == 65535;
}

bool looksLikeCode(double value) {
    return isTelltale(value) || value == -1 || value == -9 || (value <= -100 && std::fmod(value, 100) == 0);
}

/// The numbers of a column that do not look like codes.
struct Measurements {
    double least = INFINITY;
    double most = -INFINITY;
    int count = 0;
    bool hundreds = true; ///< All are multiples of 100, so that -200 is one more step.
    bool prices = true;   ///< All end in 9, so that 999 is one more price.
    std::set<double> distinct;

    void add(double value) {
        least = std::min(least, value);
        most = std::max(most, value);
        ++count;
        hundreds = hundreds && std::fmod(value, 100) == 0;
        prices = prices && std::fmod(std::floor(value), 10) == 9;
        if (!varied())
            distinct.insert(value);
    }
    /// Whether a value can still turn out to be a code, as more numbers are added.
    [[nodiscard]] bool leavesRoomFor(double value) const {
        return looksLikeCode(value) && (std::max(least - value, value - most) > (most - least) / 2 ||
                                        (value < -1 && least >= 0) || (value <= -999 && value < least));
    }
    [[nodiscard]] bool varied() const { return distinct.size() > 10; }
};

bool isCode(double value, int count, const Measurements& rest, bool onlyNegative) {
    const double range = rest.most - rest.least;
    const double gap = std::max(rest.least - value, value - rest.most);
    const bool far = liesFarOutside(value, rest.least, rest.most);
    // The one negative number of a quantity that is otherwise never negative. -1 and -100 often are real there.
    const bool wrongSign =
        onlyNegative && value < -1 && value != -100 && (rest.varied() || value == -9) && !rest.hundreds && count >= 3;
    if (!isTelltale(value))
        return wrongSign || (far && rest.varied() && !rest.hundreds && count >= 3);
    if (count == 1) // One value may be the end of a long tail.
        return std::abs(value) >= 999 && gap > 10 * range && rest.count >= 20;
    return wrongSign || (value <= -999 && gap > (rest.varied() && count >= 3 ? 0 : range / 2)) || (far && !rest.prices);
}

} // namespace

bool liesFarOutside(double value, double least, double most) {
    // Values that were capped, such as incomes at 99999, come within about twice the range of the others.
    return least < most && std::max(least - value, value - most) > 2 * (most - least);
}

std::vector<double> findMissingCodes(const Table& table, int column, const ColumnCounts& counts) {
    std::map<double, int> suspects;
    Measurements rest;
    for (const double cell : table.cells.col(column).head(table.rows() - table.testRows)) {
        // A code is the least or the greatest number. That rules out most columns within a few rows.
        if (counts.texts == 0 && !rest.leavesRoomFor(counts.least) && !rest.leavesRoomFor(counts.most))
            return {};
        if (std::isnan(cell))
            continue;
        if (looksLikeCode(cell))
            ++suspects[cell];
        else
            rest.add(cell);
    }
    if (rest.distinct.size() < 2)
        return {};
    const auto negatives = std::distance(suspects.begin(), suspects.lower_bound(0));
    std::vector<double> codes;
    Measurements real = rest;
    for (const auto& [value, count] : suspects)
        if (!isCode(value, count, rest, negatives == 1 && rest.least >= 0) && count > 1)
            real.add(value);
    // A second look, now that the suspects which are real values have widened the range.
    for (const auto& [value, count] : suspects)
        if (isCode(value, count, real, negatives == 1 && real.least >= 0))
            codes.push_back(value);
    return codes;
}

void blankCodes(Table& table, int column, const std::vector<double>& codes) {
    // A code such as -99.9 is another number in a file of floats.
    for (const double code : codes)
        for (double& cell : table.cells.col(column))
            if (cell == code || (code != std::floor(code) && std::abs(cell - code) <= 1e-7 * std::abs(code)))
                cell = missingCell;
}

void blankValues(Table& table, const std::vector<std::string>& values) {
    std::vector<double> numbers;
    std::set<std::string> words;
    for (const std::string& value : values) {
        if (const auto number = parseNumber(value))
            numbers.push_back(*number);
        if (value != "none")
            words.insert(folded(value));
    }
    if (words.empty())
        return;
    std::vector<bool> blank;
    blank.reserve(table.texts.all().size());
    for (const std::string& text : table.texts.all())
        blank.push_back(words.contains(folded(text)) ||
                        std::ranges::count(numbers, parseNumber(text).value_or(NAN)) > 0);
    const auto isNumber = [&](double cell) {
        return std::ranges::any_of(numbers, [&](double number) {
            return cell == number || (table.singlePrecision && std::abs(cell - number) <= 1e-7 * std::abs(number));
        });
    };
    for (double& cell : std::span(table.cells.data(), table.cells.size()))
        if (isText(cell) ? blank[textIndex(cell)] : isNumber(cell))
            cell = missingCell;
}

} // namespace hebb
