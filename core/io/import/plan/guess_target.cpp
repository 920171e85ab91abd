#include "core/io/import/plan/guess_target.h"

#include "core/data/time_order.h"
#include "core/io/files/names.h"
#include "core/io/import/images/pixel_layout.h"
#include "core/io/import/series/clock.h"

#include <QRegularExpression>

#include <algorithm>

namespace hebb {
namespace {

constexpr std::array<std::string_view, 6> targetWords{"target", "label", "labels", "class", "outcome", "response"};

bool isOutputName(const std::string& name) {
    static const QRegularExpression pattern(QStringLiteral(R"(^(y|target|output)[ _]?\d*$)"),
                                            QRegularExpression::CaseInsensitiveOption);
    return pattern.match(QString::fromStdString(name)).hasMatch();
}

std::vector<int> targetsByName(const Plan& plan, const std::vector<int>& columns) {
    for (const std::string_view word : targetWords)
        for (const int c : columns)
            if (isOneOf(plan.columns[c].name, {word}))
                return {c};
    const auto isOutput = [&plan](int c) { return isOutputName(plan.columns[c].name); };
    if (const auto trailing = std::find_if_not(columns.rbegin(), columns.rend(), isOutput).base();
        trailing != columns.end() && trailing != columns.begin())
        return {trailing, columns.end()};
    if (isOutput(columns.front()) && (columns.size() == 1 || !isOutput(columns[1])))
        return {columns.front()};
    return {};
}

/// Whether a column is constant, or has a value in under a fifth of the rows. A table of a few rows cannot show it.
bool hasNothingToPredict(const Table& table, const Plan& plan, int column) {
    const ColumnCounts& counts = plan.counts[column];
    const bool constant = counts.texts == 0 ? counts.least == counts.most : tallyColumn(table, column, 2).size() == 1;
    return table.rows() >= 10 && (constant || counts.present() < table.rows() / 5);
}

bool holdsClockTimes(const Table& table, const Plan& plan, int column) {
    const double cell = table.cells(0, column);
    return plan.columns[column].type == ColumnType::Number && isText(cell) &&
           table.texts.text(cell).find(':') != std::string::npos;
}

/// The one column of text beside a spectrum, an embedding or pixels, unless the last column alone looks like classes.
std::optional<int> loneTextColumn(const Table& table, const Plan& plan, const std::vector<int>& columns) {
    const auto isWords = [&plan](int c) { return plan.columns[c].type != ColumnType::Number; };
    if (columns.size() <= fewestPixels || std::ranges::count_if(columns, isWords) != 1 ||
        (isClassLike(table, plan, columns.back()) && plan.counts[columns[columns.size() - 2]].fractions > 0))
        return std::nullopt;
    return *std::ranges::find_if(columns, isWords);
}

/// The last column is the usual place. An unnamed first one wins if it alone looks like classes.
bool labelComesFirst(const Table& table, const Plan& plan, const std::vector<int>& columns) {
    const auto classLike = [&](int c) { return isClassLike(table, plan, c); };
    const int first = columns.front();
    const int last = columns.back();
    if (plan.columns[first].name != defaultName(first) || !classLike(first))
        return false;
    const auto commonestShare = [&table](int c) {
        return double(std::ranges::max(tallyColumn(table, c, mostCategories), {}, &Tally::count).count) / table.rows();
    };
    if (columns.size() > fewestPixels) // A corner pixel has few values too, but is nearly always the background.
        return !classLike(last) || (commonestShare(last) > 0.9 && commonestShare(first) < 0.6);
    constexpr int many = 50;
    const bool measured = plan.counts[last].fractions || tallyColumn(table, last, many + 1).size() > many;
    return measured && std::none_of(columns.begin() + 1, columns.end(), classLike);
}

} // namespace

bool isTargetName(const std::string& name) {
    return isOutputName(name) || std::ranges::any_of(targetWords, [&name](auto word) { return isOneOf(name, {word}); });
}

bool isClassLike(const Table& table, const Plan& plan, int column) {
    const ColumnCounts& counts = plan.counts[column];
    const ColumnType type = plan.columns[column].type;
    if (type != ColumnType::Number || counts.fractions)
        return type == ColumnType::Category;
    const std::vector<Tally> values = tallyColumn(table, column, mostClasses + 1);
    const auto isWhole = [&table](const Tally& value) {
        return !isText(value.cell) || value.count == 1 ||
               table.texts.text(value.cell).find_first_of(".,") == std::string::npos;
    };
    if (values.size() < 2 || values.size() > mostClasses || !std::ranges::all_of(values, isWhole))
        return false;
    const auto [rarest, commonest] = std::ranges::minmax(values, {}, &Tally::count);
    // Past a thousand values, only counts that are equal by design speak for classes.
    const int leeway = values.size() > mostCategories ? 1 : 3;
    return values.size() == 2 || (values.size() <= 20 && 2 * std::ssize(values) <= counts.present()) ||
           (rarest.count >= 5 && leeway * rarest.count >= commonest.count);
}

bool allNumeric(const Plan& plan, const std::vector<int>& columns) {
    return std::ranges::all_of(
        columns, [&plan](int c) { return plan.counts[c].texts == 0 && plan.columns[c].type == ColumnType::Number; });
}

std::vector<int> guessTime(const Table& table, const Plan& plan) {
    std::vector<int> time;
    const auto take = [&](ColumnType type, const auto& holds) {
        for (int c = 0; c < table.columns(); ++c)
            if (const SourceColumn& column = plan.columns[c];
                column.type == type && column.role != ColumnRole::Group && column.role != ColumnRole::Target &&
                column.reason != askedToLeaveOut && plan.counts[c].present() > 0 && holds(c)) {
                time.push_back(c);
                return true;
            }
        return false;
    };
    const auto takeNamed = [&](std::initializer_list<std::string_view> names) {
        const auto isNamed = [&](int c) { return isOneOf(plan.columns[c].name, names); };
        const auto isPeriod = [&](const Tally& tally) { return periodOfYear(table.texts.spell(tally.cell)) > 0; };
        return take(ColumnType::Number, isNamed) || take(ColumnType::Category, [&](int c) {
                   return isNamed(c) && std::ranges::all_of(tallyColumn(table, c, mostCategories), isPeriod);
               });
    };
    const auto isClock = [&](int c) {
        return c == time[0] + 1 &&
               (holdsClockTimes(table, plan, c) || (isNamedAsTime(plan.columns[c].name) && plan.counts[c].texts == 0 &&
                                                    plan.counts[c].fractions && plan.counts[c].most < 1));
    };
    if (take(ColumnType::Date, [&](int c) { return plan.counts[c].texts > 0 || plan.counts[c].most >= 1; })) {
        if (take(ColumnType::Number, isClock) || take(ColumnType::Date, isClock))
            return time;
    } else if (!takeNamed({"year"})) {
        (void)take(ColumnType::Number, [&](int c) { return isNamedAsTime(plan.columns[c].name); });
        return time;
    } else if (!takeNamed({"month"})) {
        (void)takeNamed({"quarter"});
        return time;
    } else if (!takeNamed({"day"})) {
        return time;
    }
    if (takeNamed({"hour", "hr"}))
        (void)takeNamed({"minute"});
    return time;
}

std::vector<int> guessTargets(const Table& table, const Plan& plan, std::vector<int> columns,
                              const ReadOptions& options) {
    const bool regression = options.task == Task::Regression;
    std::erase_if(columns, [&](int c) {
        return plan.columns[c].type == ColumnType::Date || (regression && plan.columns[c].type != ColumnType::Number);
    });
    if (columns.empty())
        return {};
    if (std::vector<int> named = targetsByName(plan, columns); !named.empty())
        return named;
    if (allNumeric(plan, columns) && arePixels(table, columns, options))
        return {};
    // In a wide table, a blank last column is a corner pixel and shows that the label is elsewhere.
    if (!regression && columns.size() > fewestPixels && allNumeric(plan, columns) &&
        labelComesFirst(table, plan, columns))
        return {columns.front()};
    if (const auto lone = loneTextColumn(table, plan, columns); lone && !hasNothingToPredict(table, plan, *lone))
        return {*lone};
    while (!columns.empty() && hasNothingToPredict(table, plan, columns.back()))
        columns.pop_back();
    if (columns.empty())
        return {};
    // After the classes, a time is when the row was recorded. Elsewhere it may be a duration to predict.
    if (!regression && columns.size() > 2 && holdsClockTimes(table, plan, columns.back()) &&
        isClassLike(table, plan, columns[columns.size() - 2]))
        columns.pop_back();
    return {!regression && labelComesFirst(table, plan, columns) ? columns.front() : columns.back()};
}

} // namespace hebb
