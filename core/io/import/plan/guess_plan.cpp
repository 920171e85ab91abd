#include "core/io/files/names.h"
#include "core/io/import/images/pixel_layout.h"
#include "core/io/import/plan/plan.h"
#include "core/math/parallel.h"

#include <QRegularExpression>

#include <algorithm>

namespace hebb {
namespace {

bool matches(const QRegularExpression& pattern, const std::string& name) {
    return pattern.match(QString::fromStdString(name)).hasMatch();
}

class Planner {
public:
    Planner(Table& table, const ReadOptions& options) : m_table(table), m_options(options) {}

    Plan plan() {
        m_plan.counts = countCells(m_table);
        m_settled.resize(m_table.columns());
        describeColumns();
        if (!m_options.group.empty())
            m_plan.columns[findColumns(m_table, {m_options.group}, "group")[0]].role = ColumnRole::Group;
        for (const int c : findColumns(m_table, m_options.ignore, "ignore"))
            leaveOut(c, askedToLeaveOut);
        chooseTargets();
        for (const int c : m_plan.targets)
            m_plan.columns[c] = {m_plan.columns[c].name, m_plan.columns[c].type, ColumnRole::Target};
        chooseTask();
        m_plan.inputs = usable();
        if (m_table.hasPixels() || (m_table.image && std::ssize(m_plan.inputs) == m_table.image->values()))
            m_plan.image = m_table.image;
        else if (allNumeric(m_plan.inputs))
            m_plan.image = arrangePixels(m_table, m_plan.inputs, m_options);
        writeNotes();
        return std::move(m_plan);
    }

private:
    void leaveOut(int c, std::string reason) {
        m_plan.columns[c].role = ColumnRole::LeftOut;
        m_plan.columns[c].reason = std::move(reason);
    }

    [[nodiscard]] std::vector<int> usable() const {
        std::vector<int> columns;
        for (int c = 0; c < m_table.columns(); ++c)
            if (m_plan.columns[c].role == ColumnRole::Input)
                columns.push_back(c);
        return columns;
    }

    [[nodiscard]] bool allNumeric(const std::vector<int>& columns) const {
        return std::ranges::all_of(columns, [this](int c) {
            return m_plan.counts[c].texts == 0 && m_plan.columns[c].type == ColumnType::Number;
        });
    }

    void describeColumns() {
        std::vector<std::optional<ColumnType>> asked(m_table.columns());
        for (const int c : findColumns(m_table, m_options.numeric, "numeric"))
            asked[c] = ColumnType::Number;
        for (const int c : findColumns(m_table, m_options.categorical, "categorical"))
            asked[c] = ColumnType::Category;
        std::vector<ColumnType> types(m_table.columns());
        parallelBlocks(m_table.columns(), 1 + m_table.columns() / 64, [&](Index first, Index count) {
            for (int c = int(first); c < first + count; ++c) {
                const std::optional<ColumnType> given = asked[c] ? asked[c] : m_table.fields[c].type;
                types[c] = given ? *given : guessType(m_table, c, m_plan.counts[c]);
            }
        });
        for (int c = 0; c < m_table.columns(); ++c) {
            const Field& field = m_table.fields[c];
            const ColumnType type = types[c];
            m_plan.columns.push_back({field.name, type});
            m_settled[c] = asked[c] || field.type;
            if (m_plan.counts[c].present() == 0 && !m_table.image)
                leaveOut(c, "empty");
            else if (asked[c] || field.role == ColumnRole::Target)
                continue;
            else if (field.role == ColumnRole::LeftOut)
                leaveOut(c, "the file marks it as not an input");
            else if (type == ColumnType::Text)
                leaveOut(c, "free text or an id");
            else if (type == ColumnType::Number && isId(c))
                leaveOut(c, "an id");
        }
    }

    /// Whole numbers that hardly repeat under a name like "id", or a first column that counts the rows.
    [[nodiscard]] bool isId(int c) const {
        static const QRegularExpression idName(QStringLiteral(
            R"(^(?i:id|idx|index|key|row|no\.?|nr\.?|#|unnamed: 0|(row|serial|case|record)[ _.]?(number|no\.?|id))$|(?i:[ _.-]id$|^id[ _.-])|[a-z]I[dD]$)"));
        const ColumnCounts& counts = m_plan.counts[c];
        if (counts.fractions > 0 || m_table.columns() < 3)
            return false;
        if (!m_table.positional && matches(idName, m_table.fields[c].name))
            return 2 * std::ssize(tallyColumn(m_table, c, counts.present())) > counts.present();
        if (c > 0 || m_table.rows() < (m_table.positional || m_table.fields[0].name != defaultName(0) ? 20 : 2))
            return false;
        const auto column = m_table.cells.col(0);
        const Eigen::ArrayXd steps = column.tail(m_table.rows() - 1) - column.head(m_table.rows() - 1);
        return (column[0] == 0 || column[0] == 1) && (m_table.readPieces ? (steps >= 1).all() : (steps == 1).all());
    }

    /// Categories, or whole numbers that are few or come equally often.
    [[nodiscard]] bool isClassLike(int c) const {
        const ColumnCounts& counts = m_plan.counts[c];
        const ColumnType type = m_plan.columns[c].type;
        if (type != ColumnType::Number || counts.fractions > 0)
            return type == ColumnType::Category;
        const std::vector<Tally> values = tallyColumn(m_table, c, mostCategories + 1);
        const auto isWhole = [this](const Tally& value) {
            return !isText(value.cell) || value.count == 1 ||
                   m_table.texts.text(value.cell).find_first_of(".,") == std::string::npos;
        };
        if (values.size() < 2 || values.size() > mostCategories || !std::ranges::all_of(values, isWhole))
            return false;
        const auto [rarest, commonest] = std::ranges::minmax(values, {}, &Tally::count);
        return values.size() == 2 || (values.size() <= 20 && 2 * std::ssize(values) <= counts.present()) ||
               (rarest.count >= 5 && 3 * rarest.count >= commonest.count);
    }

    void chooseTargets() {
        const bool none = m_options.target.size() == 1 && isOneOf(m_options.target[0], {"none"});
        if (none || m_options.task == Task::None) {
            for (int c = 0; c < m_table.columns(); ++c)
                if (m_table.fields[c].role == ColumnRole::Target)
                    leaveOut(c, "labels, and no target is wanted");
            return;
        }
        m_plan.targets = findColumns(m_table, m_options.target, "target");
        for (const int c : m_plan.targets)
            if (m_plan.counts[c].present() == 0)
                throw InputError(
                    concat(m_table.source, ": the target ", inQuotes(m_plan.columns[c].name), " has no values."));
        if (!m_plan.targets.empty())
            return;
        for (const int c : usable())
            if (m_table.fields[c].role == ColumnRole::Target)
                m_plan.targets.push_back(c);
        const bool declared =
            std::ranges::any_of(m_table.fields, [](const Field& field) { return field.role == ColumnRole::Target; });
        if (!declared && !m_table.image)
            m_plan.targets = guessTargets();
        if (m_plan.targets.size() > 1 && (m_options.task == Task::Classification || !allQuantities(m_plan.targets))) {
            for (std::size_t t = 1; t < m_plan.targets.size(); ++t)
                leaveOut(m_plan.targets[t], "a further target");
            m_plan.targets.resize(1);
        }
        m_guessedTarget = !declared && !m_plan.targets.empty();
    }

    [[nodiscard]] bool allQuantities(const std::vector<int>& columns) const {
        return std::ranges::all_of(columns, [this](int c) { return m_plan.columns[c].type == ColumnType::Number; });
    }

    [[nodiscard]] std::vector<int> guessTargets() const {
        std::vector<int> columns = usable();
        const bool others = std::ranges::any_of(
            m_plan.columns, [](const SourceColumn& column) { return column.type == ColumnType::Text; });
        if (columns.size() < (others ? 1 : 2))
            return {};
        std::erase_if(columns, [this](int c) {
            return m_plan.columns[c].type == ColumnType::Date ||
                   (m_options.task == Task::Regression && m_plan.columns[c].type != ColumnType::Number);
        });
        if (columns.empty())
            return {};
        for (const std::string_view word : {"target", "label", "labels", "class", "outcome", "response"})
            for (const int c : columns)
                if (isOneOf(m_plan.columns[c].name, {word}))
                    return {c};
        static const QRegularExpression outputName(QStringLiteral(R"(^(y|target|output)[ _]?\d*$)"),
                                                   QRegularExpression::CaseInsensitiveOption);
        const auto isOutput = [this](int c) { return matches(outputName, m_plan.columns[c].name); };
        if (const auto trailing = std::find_if_not(columns.rbegin(), columns.rend(), isOutput).base();
            trailing != columns.end() && trailing != columns.begin())
            return {trailing, columns.end()};
        if (isOutput(columns.front()) && (columns.size() == 1 || !isOutput(columns[1])))
            return {columns.front()};
        if (allNumeric(columns) && arePixels(m_table, columns, m_options))
            return {};
        return {labelComesFirst(columns) ? columns.front() : columns.back()};
    }

    /// The last column is the usual place. An unnamed first one wins if it alone looks like classes.
    [[nodiscard]] bool labelComesFirst(const std::vector<int>& columns) const {
        const int first = columns.front();
        const int last = columns.back();
        if (m_options.task == Task::Regression || m_plan.columns[first].name != defaultName(first) ||
            !isClassLike(first))
            return false;
        const auto commonestShare = [this](int c) {
            return double(std::ranges::max(tallyColumn(m_table, c, mostCategories), {}, &Tally::count).count) /
                   m_table.rows();
        };
        if (columns.size() > fewestPixels) // A corner pixel has few values too, but is nearly always the background.
            return !isClassLike(last) || (commonestShare(last) > 0.9 && commonestShare(first) < 0.6);
        constexpr int many = 50;
        const bool measured = m_plan.counts[last].fractions > 0 || tallyColumn(m_table, last, many + 1).size() > many;
        return measured && std::none_of(columns.begin() + 1, columns.end(), [this](int c) { return isClassLike(c); });
    }

    void chooseTask() {
        if (m_plan.targets.empty())
            return;
        const int first = m_plan.targets[0];
        SourceColumn& target = m_plan.columns[first];
        if (m_plan.targets.size() > 1 && m_options.task == Task::Classification)
            throw InputError(concat(m_table.source, ": classification takes one target, but ", m_plan.targets.size(),
                                    " are given."));
        const bool number = target.type == ColumnType::Number;
        const bool whole = number && m_plan.counts[first].fractions == 0 && m_plan.targets.size() == 1;
        const bool namedAsClass = isOneOf(target.name, {"class", "label", "labels"}) || m_table.hasPixels();
        bool classes = target.type == ColumnType::Category || target.type == ColumnType::Text;
        if (whole && !m_settled[first])
            classes = isClassLike(first) || (m_table.rows() > 1 && tallyColumn(m_table, first, 2).size() == 1) ||
                      (namedAsClass && m_plan.counts[first].texts == 0 &&
                       2 * std::ssize(tallyColumn(m_table, first, mostClasses)) <= m_table.rows());
        m_plan.task =
            m_options.task.value_or(classes && m_plan.targets.size() == 1 ? Task::Classification : Task::Regression);
        const bool plainlyClasses = classes && (namedAsClass || m_table.fields[first].role == ColumnRole::Target ||
                                                tallyColumn(m_table, first, 3).size() == 2);
        m_guessedTask = whole && !m_options.task && !plainlyClasses && (classes || m_plan.counts[first].texts == 0);
        for (const int c : m_plan.targets)
            if (m_plan.task == Task::Classification || m_plan.columns[c].type != ColumnType::Date)
                m_plan.columns[c].type =
                    m_plan.task == Task::Classification ? ColumnType::Category : ColumnType::Number;
    }

    void writeNotes() {
        std::vector<std::string>& notes = m_table.notes;
        std::vector<std::string> targets;
        targets.reserve(m_plan.targets.size());
        for (const int c : m_plan.targets)
            targets.push_back(m_plan.columns[c].name);
        if (m_guessedTarget)
            notes.push_back(concat("Took ", shortList(targets), " as the target; --target chooses another."));
        if (m_guessedTask)
            notes.emplace_back(
                m_plan.task == Task::Classification
                    ? "The target's whole numbers are taken as classes; --task regression takes them as quantities."
                    : "The target's whole numbers are taken as quantities; --task classification takes them as "
                      "classes.");
        std::map<std::string, std::vector<std::string>> leftOut;
        std::vector<std::string> dates;
        for (const SourceColumn& column : m_plan.columns) {
            if (column.role == ColumnRole::LeftOut)
                leftOut[column.reason].push_back(column.name);
            else if (column.type == ColumnType::Date)
                dates.push_back(column.name);
        }
        for (const auto& [reason, names] : leftOut)
            notes.push_back(concat("Left out ", shortList(names), ": ", reason, "."));
        if (!dates.empty())
            notes.push_back(concat("Read the dates of ", shortList(dates), " as numbers of days."));
        if (m_plan.inputs.empty() && !m_table.hasPixels())
            notes.emplace_back("No column is left as an input.");
        m_table.record(&ReadOptions::target, targets.empty() ? std::vector<std::string>{"none"} : targets);
        m_table.record(&ReadOptions::task, m_plan.task);
    }

    Table& m_table;
    const ReadOptions& m_options;
    Plan m_plan;
    std::vector<bool> m_settled; ///< Per column: its type was declared or asked for.
    bool m_guessedTarget = false;
    bool m_guessedTask = false;
};

} // namespace

Plan guessPlan(Table& table, const ReadOptions& options) {
    return Planner(table, options).plan();
}

} // namespace hebb
