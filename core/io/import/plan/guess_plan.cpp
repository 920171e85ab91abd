#include "core/io/files/names.h"
#include "core/io/import/images/pixel_layout.h"
#include "core/io/import/plan/guess_target.h"
#include "core/io/import/plan/identifiers.h"
#include "core/io/import/tables/number_column.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace hebb {
namespace {

constexpr const char* anId = "an id";
constexpr const char* aCounter = "a row counter";
constexpr const char* freeText = "free text or an id";

class Planner {
public:
    Planner(Table& table, const ReadOptions& options) : m_table(table), m_options(options) {}

    Plan plan() {
        m_plan.counts = countCells(m_table);
        describeColumns();
        for (const int c : findColumns(m_table, m_options.ignore, "ignore"))
            leaveOut(c, askedToLeaveOut);
        if (!isNone(m_options.group))
            m_plan.groups = findColumns(m_table, m_options.group, "group");
        std::ranges::sort(m_plan.groups);
        for (const int c : m_plan.groups)
            use(c, ColumnRole::Group);
        const std::vector<int> time = setTimeAside();
        chooseTargets();
        for (const int c : m_plan.targets)
            use(c, ColumnRole::Target);
        settleIds();
        if (m_options.horizon) {
            keepAsInputs(time, "time");
            keepAsInputs(isNone(m_options.knownAhead) ? std::vector<int>()
                                                      : findColumns(m_table, m_options.knownAhead, "known-ahead"),
                         "known-ahead");
        }
        leaveOutLeaks();
        m_plan.inputs = usable();
        if (m_table.hasPixels() || (m_table.image && std::ssize(m_plan.inputs) == m_table.image->values()))
            m_plan.image = m_table.image;
        else if (allNumeric(m_plan, m_plan.inputs))
            m_plan.image = arrangePixels(m_table, m_plan.inputs, m_options);
        chooseTask();
        writeNotes();
        return std::move(m_plan);
    }

private:
    void use(int c, ColumnRole role) {
        m_plan.columns[c].role = role;
        m_plan.columns[c].reason.clear();
    }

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

    /// The time of a forecast takes no part in the guesses of its target and its series.
    std::vector<int> setTimeAside() {
        if (!m_options.horizon || isNone(m_options.time))
            return {};
        for (const int c : findColumns(m_table, m_options.target))
            use(c, ColumnRole::Target);
        std::vector<int> time =
            m_options.time.empty() ? guessTime(m_table, m_plan) : findColumns(m_table, m_options.time, "time");
        for (const int c : time)
            leaveOut(c, "the time");
        return time;
    }

    /// Records the columns of one of a forecast's options.
    void keepAsInputs(const std::vector<int>& columns, const std::string& option) {
        std::vector<std::string> names;
        for (const int c : columns) {
            const SourceColumn& column = m_plan.columns[c];
            if (column.role == ColumnRole::Target || column.role == ColumnRole::Group ||
                column.type == ColumnType::Text)
                throw InputError(concat(m_table.source, ": ", mention(option), " cannot take ", inQuotes(column.name),
                                        ", which is ",
                                        column.role == ColumnRole::Target  ? "the target."
                                        : column.role == ColumnRole::Group ? "a group column."
                                                                           : "free text."));
            use(c, ColumnRole::Input);
            names.push_back(column.name);
        }
        m_table.reading.settings[option] = names.empty() ? "none" : joinList(names, ",");
    }

    void describeColumns() {
        std::vector<std::optional<ColumnType>> asked(m_table.columns());
        for (const int c : findColumns(m_table, m_options.numeric, "numeric"))
            asked[c] = ColumnType::Number;
        for (const int c : findColumns(m_table, m_options.categorical, "categorical")) {
            if (asked[c])
                throw InputError(concat(m_table.source, ": ", inQuotes(m_table.fields[c].name), " is given to both ",
                                        mention("numeric"), " and ", mention("categorical"), "."));
            m_table.fields[c].type = asked[c] = ColumnType::Category;
        }
        std::vector<ColumnType> types(m_table.columns());
        m_ids.resize(m_table.columns());
        parallelBlocks(m_table.columns(), 1 + m_table.columns() / 64, [&](Index first, Index count) {
            for (int c = int(first); c < first + count; ++c) {
                const std::optional<ColumnType> given = asked[c] ? asked[c] : m_table.fields[c].type;
                types[c] = given ? *given : guessType(m_table, c, m_plan.counts[c]);
                if (!asked[c] && !m_table.fields[c].role)
                    m_ids[c] = m_table.preparedColumn(c).counter ? Identifier{IdKind::Counter}
                                                                 : identifierIn(m_table, c, types[c], m_plan.counts[c]);
            }
        });
        for (int c = 0; c < m_table.columns(); ++c) {
            const Field& field = m_table.fields[c];
            const ColumnType type = types[c];
            m_plan.columns.push_back({field.name, type});
            m_typeAsked.push_back(asked[c].has_value());
            if (m_plan.counts[c].present() == 0 && !m_table.image)
                leaveOut(c, "empty");
            else if (asked[c] || field.role == ColumnRole::Target)
                continue;
            else if (field.role == ColumnRole::LeftOut)
                leaveOut(c, "the file marks it as not an input");
            else if (m_ids[c].kind == IdKind::Unique || isLeftOutSubject(c))
                leaveOut(c, anId);
            else if (type == ColumnType::Text)
                leaveOut(c, freeText);
            else if (m_ids[c].kind == IdKind::Counter && !isTargetName(field.name))
                leaveOut(c, aCounter);
        }
    }

    /// Leaves out the inputs that steps computed from a target, and those that they computed a target from. One of the
    /// latter stays if its type is given, which says that it will be known.
    void leaveOutLeaks() {
        std::set<int> secret(m_plan.targets.begin(), m_plan.targets.end());
        for (const int target : m_plan.targets)
            if (const std::set<int>& sources = m_table.preparedColumn(target).sources; !sources.contains(target))
                std::ranges::copy_if(sources, std::inserter(secret, secret.end()),
                                     [this](int c) { return !m_typeAsked[c]; });
        for (const int c : usable()) {
            const PreparedColumn& column = m_table.preparedColumn(c);
            if (secret.contains(c))
                leaveOut(c, concat("the target is computed from it; ", mention("numeric"),
                                   " keeps a column that will be known"));
            else if (std::ranges::any_of(column.sources, [&secret](int source) { return secret.contains(source); }))
                leaveOut(c, "it is computed from the target, and would give it away");
            else if (column.added && m_table.image)
                leaveOut(c, "images take no further inputs");
        }
    }

    /// With no grouping wanted, subjects that repeat often are a category like any other.
    [[nodiscard]] bool isLeftOutSubject(int c) const {
        return m_ids[c].kind == IdKind::Subject &&
               (!isNone(m_options.group) || 2 * m_ids[c].distinct > m_plan.counts[c].present());
    }

    /// Whether the target of a column's rows could only be learned by heart.
    [[nodiscard]] bool provesToBeSubjects(int c, const std::vector<int>& measurements) const {
        const SourceColumn& column = m_plan.columns[c];
        if ((column.role != ColumnRole::Input && column.reason != freeText) || m_plan.targets.size() != 1)
            return false;
        const int target = m_plan.targets[0];
        if (m_ids[c].kind == IdKind::Repeated && usable().size() > 1 && determines(m_table, c, target))
            return true;
        return measurements.size() > 1 && !m_table.image && !m_typeAsked[c] && column.type != ColumnType::Date &&
               !m_plan.counts[c].fractions && behavesAsSubjects(m_table, c, target, measurements);
    }

    /// Makes a repeated id the group. An id is an input after all if the table has no other.
    void settleIds() {
        std::optional<int> group;
        std::size_t fewest = 0;
        std::vector<int> measurements = usable();
        std::erase_if(measurements, [this](int c) { return !m_plan.counts[c].fractions; });
        for (int c = 0; c < m_table.columns(); ++c) {
            const SourceColumn& column = m_plan.columns[c];
            const Identifier& id = m_ids[c];
            const bool guessedOut = column.reason == anId || column.reason == aCounter;
            if (guessedOut && id.kind != IdKind::Unique && column.type != ColumnType::Text && !m_table.hasPixels() &&
                usable().empty()) {
                use(c, ColumnRole::Input);
                continue;
            }
            const bool subject = (id.kind == IdKind::Subject && guessedOut) || provesToBeSubjects(c, measurements);
            if (!subject || !m_options.group.empty())
                continue;
            // Of a patient and a visit, the patient keeps more rows together.
            if (const std::size_t distinct = tallyColumn(m_table, c, m_table.rows()).size();
                !group || distinct < fewest) {
                group = c;
                fewest = distinct;
            }
        }
        if (!group)
            return;
        use(*group, ColumnRole::Group);
        m_plan.groups = {*group};
        const std::string& name = m_plan.columns[*group].name;
        m_plan.findings.push_back(
            {.kind = Finding::Kind::RepeatedId,
             .message = concat(inQuotes(name),
                               " is an id that repeats, so it is no input and the rows of each id stay in one fold; ",
                               mention("group", "none"), " undoes that."),
             .columns = {name},
             .undo = {{"group", "none"}}});
    }

    /// The inputs so far, and the columns that are no inputs but could be classes.
    [[nodiscard]] std::vector<int> possibleTargets() const {
        const std::vector<int> inputs = usable();
        std::vector<int> columns = inputs;
        // A derived column comes last only because it was added.
        std::erase_if(columns, [this](int c) {
            return m_table.preparedColumn(c).added && !isTargetName(m_plan.columns[c].name);
        });
        for (int c = 0; c < m_table.columns(); ++c) {
            const SourceColumn& column = m_plan.columns[c];
            const bool last = c + 1 == m_table.columns() || m_table.preparedColumn(c + 1).added;
            if (column.reason == freeText && !m_ids[c].calledId && (last || isTargetName(column.name))) {
                const auto classes = std::ssize(tallyColumn(m_table, c, mostClasses + 1));
                if (classes <= mostClasses && 2 * classes <= m_plan.counts[c].present())
                    columns.push_back(c);
            } else if (column.reason == anId && last && m_ids[c].kind == IdKind::Subject && !m_ids[c].calledId &&
                       std::ranges::none_of(inputs, [this](int k) { return isClassLike(m_table, m_plan, k); })) {
                columns.push_back(c); // The task is to recognise the speaker.
            }
        }
        std::ranges::sort(columns);
        const bool others = std::ranges::any_of(m_plan.columns, [](const SourceColumn& column) {
            return column.type == ColumnType::Text || column.reason == aCounter;
        });
        return columns.size() < (others || m_options.horizon ? 1 : 2) ? std::vector<int>() : columns;
    }

    void chooseTargets() {
        const bool none = isNone(m_options.target);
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
        if (!declared && !m_table.image) {
            Plan asInFile = m_plan; // A new name must not change the guess.
            for (const auto& [c, column] : m_table.prepared)
                asInFile.columns[c].name = column.fileName.empty() ? asInFile.columns[c].name : column.fileName;
            m_plan.targets = guessTargets(m_table, asInFile, possibleTargets(), m_options);
        }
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

    void chooseTask() {
        if (m_plan.targets.empty())
            return;
        const int first = m_plan.targets[0];
        SourceColumn& target = m_plan.columns[first];
        if (m_plan.targets.size() > 1 && m_options.task == Task::Classification)
            throw InputError(concat(m_table.source, ": classification takes one target, but ", m_plan.targets.size(),
                                    " are given."));
        const bool number = target.type == ColumnType::Number;
        const bool whole = number && !m_plan.counts[first].fractions && m_plan.targets.size() == 1;
        const bool namedAsClass = isOneOf(target.name, {"class", "label", "labels", "gnd"}) || m_plan.image;
        bool classes = target.type == ColumnType::Category || target.type == ColumnType::Text;
        if (whole && !m_typeAsked[first] && !m_table.fields[first].type)
            classes = isClassLike(m_table, m_plan, first) ||
                      (m_table.rows() > 1 && tallyColumn(m_table, first, 2).size() == 1) ||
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

    void reportCounter(const std::string& name) {
        std::vector<std::string> numeric = m_options.numeric;
        numeric.push_back(name);
        m_plan.findings.push_back({.kind = Finding::Kind::RowCounter,
                                   .message = concat(inQuotes(name), " only numbers the rows, so it is no input; ",
                                                     mention("numeric", name), " keeps it."),
                                   .columns = {name},
                                   .undo = {{"numeric", joinList(numeric, ",")}}});
    }

    void writeNotes() {
        std::vector<std::string>& notes = m_table.notes;
        std::vector<std::string> targets;
        targets.reserve(m_plan.targets.size());
        for (const int c : m_plan.targets)
            targets.push_back(m_plan.columns[c].name);
        if (m_guessedTarget)
            notes.push_back(
                concat("Took ", shortList(targets), " as the target; ", mention("target"), " chooses another."));
        if (m_guessedTask)
            notes.push_back(m_plan.task == Task::Classification
                                ? concat("The target's whole numbers are taken as classes; ",
                                         mention("task", "regression"), " takes them as quantities.")
                                : concat("The target's whole numbers are taken as quantities; ",
                                         mention("task", "classification"), " takes them as classes."));
        std::map<std::string, std::vector<std::string>> leftOut;
        std::vector<std::string> dates;
        for (const SourceColumn& column : m_plan.columns) {
            if (column.reason == aCounter)
                reportCounter(column.name);
            else if (column.role == ColumnRole::LeftOut)
                leftOut[column.reason].push_back(column.name);
            else if (column.type == ColumnType::Date && column.role != ColumnRole::Group)
                dates.push_back(column.name);
        }
        for (const auto& [reason, names] : leftOut)
            notes.push_back(concat("Left out ", shortList(names), ": ", reason, "."));
        if (!dates.empty() && !m_options.horizon)
            notes.push_back(concat("Read the dates of ", shortList(dates), " as numbers of days."));
        if (m_plan.inputs.empty() && !m_table.hasPixels() && !m_options.horizon)
            notes.emplace_back("No column is left as an input.");
        m_table.record(&ReadOptions::target, targets.empty() ? std::vector<std::string>{"none"} : targets);
        m_table.record(&ReadOptions::task, m_plan.task);
        std::vector<std::string> groups;
        groups.reserve(m_plan.groups.size());
        for (const int c : m_plan.groups)
            groups.push_back(m_plan.columns[c].name);
        m_table.record(&ReadOptions::group, groups);
    }

    Table& m_table;
    const ReadOptions& m_options;
    Plan m_plan;
    std::vector<Identifier> m_ids;
    std::vector<bool> m_typeAsked; ///< Per column.
    bool m_guessedTarget = false;
    bool m_guessedTask = false;
};

} // namespace

Plan guessPlan(Table& table, const ReadOptions& options) {
    return Planner(table, options).plan();
}

} // namespace hebb
