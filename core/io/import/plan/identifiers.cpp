#include "core/io/import/plan/identifiers.h"

#include "core/io/import/tables/column_names.h"

#include <QRegularExpression>

#include <algorithm>

namespace hebb {
namespace {

/// With fewer subjects than the default folds, they cannot be held out in turn.
constexpr int fewestSubjects = 5;
/// In a shorter table, measurements may be consecutive by chance.
constexpr int fewestCountedRows = 20;

bool isCalledId(const QString& name) {
    static const QRegularExpression pattern(QStringLiteral(
        R"(^(?i:id|idx|index|key|row|no\.?|nr\.?|#|unnamed: 0|(row|serial|case|record)[ _.]?(number|no\.?|id))$|(?i:[ _.-]id$|^id[ _.-])|[a-z]I[dD]$)"));
    return pattern.match(name).hasMatch();
}

/// "Subject" and "customer" may also head a category, such as Physics or Retail: their values must have digits.
bool namesSubjects(const QString& name, bool digits) {
    static const QRegularExpression sure(
        QStringLiteral(
            R"(^((id[ _.-]?)?(patient(en)?|pa[cz]iente|pacjent|proband(en)?|participante?|teilnehmer|speaker|donor)"
            R"(|respondent|volunteer)[ _.-]?(id|no\.?|nr|num|number|code|name|#)?)"
            R"(|(subject|subj|user|customer|client|person|individual|writer|mouse|rat|animal|student|specimen|pat|pt))"
            R"([ _.-]?(id|no\.?|nr|number|#))"
            R"(|(child|household|family|employee|member|player|driver|recording|session)[ _.-]?id)"
            R"(|id[ _.-]?(subject|person|user)|p?id|usubjid|mrn)$)"),
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression likely(
        QStringLiteral("^(subject|subj|user|customer|person|individual|writer|mouse|rat|animal)$"),
        QRegularExpression::CaseInsensitiveOption);
    return sure.match(name).hasMatch() || (digits && likely.match(name).hasMatch());
}

/// Whether the values themselves say what they are, as patient_07 does.
bool spellsSubject(const QString& value) {
    static const QRegularExpression pattern(QStringLiteral(R"(^(patient|subject|subj|sub|participant)[ _-]?\d+$)"),
                                            QRegularExpression::CaseInsensitiveOption);
    return pattern.match(value).hasMatch();
}

/// Whether a column rises in every row, and by 1 in most.
bool risesMostlyByOne(const Table& table, int column, int rows) {
    int ones = 0;
    for (int row = 1; row < rows; ++row) {
        const double step = table.cells(row, column) - table.cells(row - 1, column);
        if (!(step > 0))
            return false;
        ones += step == 1;
    }
    return 2 * ones > rows;
}

bool countsRows(const Table& table, int column, const ColumnCounts& counts) {
    const int rows = table.rows() - table.testRows;
    // Data frames write their index first and with no name.
    const bool index = column == 0 && !table.positional && table.fields[0].name == defaultName(0);
    if (rows < (index ? 2 : fewestCountedRows) || counts.present() < table.rows())
        return false;
    // Numbers go with rows that were deleted: a tenth of them or, if the rest are still in order, any.
    const double span = counts.most - counts.least + 1;
    const double all = table.readPieces ? table.rowsInPieces : rows;
    // A sample of the rows need not reach either end.
    if (counts.texts == 0 && !index && span < (table.readPieces ? all / 2 : all))
        return false;
    constexpr double firstMonth = 190001; // Months and days that are written as digits rise in that way too.
    const bool thinned = !table.readPieces && counts.least < firstMonth && risesMostlyByOne(table, column, rows);
    if (counts.texts == 0 && !index && !thinned && 0.9 * span > all)
        return false;
    static const QRegularExpression measure(QStringLiteral("^(years?|yr|age)$"),
                                            QRegularExpression::CaseInsensitiveOption);
    if (measure.match(QString::fromStdString(table.fields[column].name)).hasMatch())
        return false;
    std::vector<double> values;
    values.reserve(rows);
    for (const double cell : table.cells.col(column).head(rows)) {
        // Numbers with leading zeros are text.
        values.push_back(isText(cell) ? parseNumber(table.texts.text(cell)).value_or(0.5) : cell);
        if (values.back() != std::floor(values.back()))
            return false;
    }
    std::ranges::sort(values);
    const bool dense = 0.9 * (values.back() - values.front() + 1) <= all;
    return (dense || thinned || (index && rows >= fewestCountedRows)) &&
           std::ranges::adjacent_find(values) == values.end();
}

/// Training rows by their cell in one column. Numbers are in order.
using Levels = std::map<std::pair<double, std::uint32_t>, std::vector<int>>;

/// An analysis of variance of a column between levels.
struct Variation {
    double withinShare = NAN; ///< The variance within the levels, over the whole variance.
    double roughness = NAN;   ///< Of successive levels' means: 1 if they are unrelated, near 0 if they form a curve.
};

Variation variationOf(const Table& table, const Levels& levels, int column) {
    std::vector<double> means;
    double within = 0;
    double degrees = 0;
    for (const auto& [cell, rows] : levels) {
        const Eigen::ArrayXd values = table.cells(rows, column);
        const auto count = double((!values.isNaN()).count());
        if (count == 0)
            continue;
        means.push_back(values.isNaN().select(0, values).sum() / count);
        within += values.isNaN().select(0, values - means.back()).square().sum();
        degrees += count - 1;
    }
    if (means.size() < 2)
        return {};
    const Eigen::Map<const Eigen::ArrayXd> all(means.data(), std::ssize(means));
    const double between = (all - all.mean()).square().mean();
    const double steps = (all.tail(all.size() - 1) - all.head(all.size() - 1)).square().mean();
    return {within / (within + degrees * between), steps / (2 * between)};
}

} // namespace

Identifier identifierIn(const Table& table, int column, ColumnType type, const ColumnCounts& counts) {
    if (type == ColumnType::Date || counts.fractions || counts.present() == 0 || table.columns() < 3 || table.image)
        return {};
    const auto cells = table.cells.col(column);
    const double first = *std::find_if_not(cells.begin(), cells.end(), isMissing);
    const QString value = isText(first) ? QString::fromStdString(table.texts.text(first)) : QStringLiteral("0");
    const QString name = QString::fromStdString(table.fields[column].name);
    const bool digits = std::ranges::any_of(value, [](QChar letter) { return letter.isDigit(); });
    const bool calledId = !table.positional && isCalledId(name);
    const bool subject = (!table.positional && namesSubjects(name, digits)) || (isText(first) && spellsSubject(value));
    if (!calledId && !subject)
        return {type == ColumnType::Number && countsRows(table, column, counts) ? IdKind::Counter : IdKind::None};

    const int distinct = int(tallyColumn(table, column, counts.present()).size());
    const bool seldomRepeats = 2 * distinct > counts.present();
    IdKind kind = IdKind::None;
    if (distinct >= fewestSubjects && distinct < counts.present())
        kind = subject || seldomRepeats ? IdKind::Subject : IdKind::Repeated;
    else if (seldomRepeats && type == ColumnType::Number)
        kind = IdKind::Unique;
    return {kind, distinct, calledId};
}

bool behavesAsSubjects(const Table& table, int column, int target, const std::vector<int>& measurements) {
    constexpr int fewestLevels = 15; // Fewer are usually kinds of thing, such as species, that new rows share.
    // Few enough rows to take milliseconds over all the columns.
    const int rows = std::min(table.rows() - table.testRows, std::clamp((1 << 17) / table.columns(), 200, 5000));
    Levels levels;
    int repeats = 0;
    for (int row = 0; row < rows; ++row)
        if (const double cell = table.cells(row, column); !isMissing(cell)) {
            std::vector<int>& level = levels[isText(cell) ? std::pair(0.0, textIndex(cell) + 1) : std::pair(cell, 0U)];
            repeats += !level.empty();
            level.push_back(row);
        }
    // A measurement in whole numbers, or a name, repeats now and then. Subjects come about twice each, or more.
    if (std::ssize(levels) < fewestLevels || repeats < 0.8 * double(levels.size()))
        return false;
    const bool fixesTarget = determines(table, column, target) || variationOf(table, levels, target).withinShare < 0.1;
    if (!fixesTarget)
        return false;
    // A column that is constant within each level only describes it. One that is smooth in it shows it to be a
    // quantity.
    const bool words = levels.begin()->first.second > 0;
    const auto clustered = std::ranges::count_if(measurements, [&](int c) {
        const Variation variation = variationOf(table, levels, c);
        return variation.withinShare > 1e-9 && variation.withinShare < 0.3 && (words || variation.roughness > 0.5);
    });
    return clustered >= 2 && 2 * clustered >= std::ssize(measurements);
}

bool determines(const Table& table, int column, int other) {
    std::unordered_map<std::uint64_t, std::uint64_t> seen;
    for (int row = 0; row < table.rows() - table.testRows; ++row) {
        const double key = table.cells(row, column);
        const double value = table.cells(row, other);
        const auto bits = std::bit_cast<std::uint64_t>(value);
        if (!isMissing(key) && !isMissing(value) &&
            seen.try_emplace(std::bit_cast<std::uint64_t>(key), bits).first->second != bits)
            return false;
    }
    return true;
}

} // namespace hebb
