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
            R"(^((patient|participant|speaker|donor|respondent|volunteer)[ _.-]?(id|no\.?|nr|num|number|code|name|#)?)"
            R"(|(subject|subj|user|customer|client|person|individual|writer|mouse|rat|animal|student|specimen|pat|pt))"
            R"([ _.-]?(id|no\.?|nr|number|#))"
            R"(|(child|household|family|employee|member|player|driver|recording|session)[ _.-]?id)"
            R"(|id[ _.-]?(patient|subject|participant|person|user)|p?id|usubjid|mrn)$)"),
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression likely(
        QStringLiteral("^(subject|subj|user|customer|person|individual|writer|mouse|rat)$"),
        QRegularExpression::CaseInsensitiveOption);
    return sure.match(name).hasMatch() || (digits && likely.match(name).hasMatch());
}

/// Whether the values themselves say what they are, as patient_07 does.
bool spellsSubject(const QString& value) {
    static const QRegularExpression pattern(QStringLiteral(R"(^(patient|subject|subj|sub|participant)[ _-]?\d+$)"),
                                            QRegularExpression::CaseInsensitiveOption);
    return pattern.match(value).hasMatch();
}

bool countsRows(const Table& table, int column, const ColumnCounts& counts) {
    const int rows = table.rows() - table.testRows;
    // Data frames write their index first and with no name.
    const bool index = column == 0 && !table.positional && table.fields[0].name == defaultName(0);
    if (rows < (index ? 2 : fewestCountedRows) || counts.present() < table.rows())
        return false;
    // A tenth of the numbers may be gone with rows that were deleted. A sample of the rows need not reach either end.
    const double span = counts.most - counts.least + 1;
    const double all = table.readPieces ? table.rowsInPieces : rows;
    if (counts.texts == 0 && !index && (0.9 * span > all || span < (table.readPieces ? all / 2 : all)))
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
    return (dense || (index && rows >= fewestCountedRows)) && std::ranges::adjacent_find(values) == values.end();
}

} // namespace

Identifier identifierIn(const Table& table, int column, ColumnType type, const ColumnCounts& counts) {
    if (type == ColumnType::Date || counts.fractions > 0 || counts.present() == 0 || table.columns() < 3 || table.image)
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
