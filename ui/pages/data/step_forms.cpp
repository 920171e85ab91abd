#include "ui/pages/data/step_forms.h"

#include "core/data/steps.h"
#include "ui/results/option_words.h"

#include <QObject>

#include <algorithm>

namespace hebb {
namespace {

using Columns = StepForm::Columns;

/// Adds the step that this function spells, given the column as a step names it.
auto adding(std::string (*spell)(const std::string& column, const StepEntry& entry)) {
    return [spell](ReadOptions& options, const StepEntry& entry) {
        options.steps.push_back(DataStep(spell(spelledName(entry.column), entry)).text);
    };
}

/// For the whole table, this is a read option. In one column, it is a step.
void addMissingCodes(ReadOptions& options, const StepEntry& entry) {
    if (entry.column.empty())
        std::ranges::copy(splitList(entry.first), std::back_inserter(options.missing));
    else
        options.steps.push_back(DataStep(concat("missing ", spelledName(entry.column), " ", entry.first)).text);
}

std::string spellMerge(const std::string& column, const StepEntry& entry) {
    std::vector<std::string> values = entry.values;
    std::ranges::transform(values, values.begin(), spelledValue);
    return concat("merge ", column, " ", joinList(values), " into ", spelledValue(entry.first));
}

QString formulaHelp() {
    return QObject::tr(
               "Use + - * / ^, comparisons, and, or, not, in (1, 2), is missing, and the functions %1. Text goes "
               "in quotes, and a name with spaces in square brackets.")
        .arg(QString::fromStdString(joinList(functionNames())));
}

} // namespace

const std::vector<StepForm>& stepForms() {
    using Text = const std::string&;
    using Entry = const StepEntry&;
    static const std::vector<StepForm> forms{
        {.name = "filter",
         .title = QObject::tr("&Filter Rows"),
         .help = formulaHelp(),
         .columns = Columns::ToInsert,
         .first = {QObject::tr("&Keep rows where"), "age >= 18 and sex == \"F\""},
         .apply = adding([](Text, Entry entry) { return "filter " + entry.first; })},
        {.name = "drop",
         .title = QObject::tr("Leave Out Rows by N&umber"),
         .help = QObject::tr("Rows are counted from 1 in the source, whatever other steps leave out. A t goes before "
                             "those of the test data."),
         .first = {QObject::tr("&Rows"), "3, 7-9"},
         .apply = adding([](Text, Entry entry) { return "drop " + entry.first; })},
        {.name = "derive",
         .title = QObject::tr("&Derive a Column"),
         .help = formulaHelp(),
         .columns = Columns::ToInsert,
         .first = {QObject::tr("&Name"), "bmi"},
         .second = {QObject::tr("&Formula"), "weight / height^2"},
         .apply = adding(
             [](Text, Entry entry) { return concat("derive ", spelledName(entry.first), " = ", entry.second); })},
        {.name = "log",
         .title = QObject::tr("Take the &Logarithm"),
         .help = QObject::tr("This evens out a column with a long upper tail. For counts that can be 0, add 1 first."),
         .columns = Columns::Numbers,
         .first = {.label = QObject::tr("&Add first"), .example = "0", .optional = true},
         .apply = adding([](Text column, Entry entry) {
             return concat("log ", column, entry.first.empty() ? "" : " + ", entry.first);
         })},
        {.name = "clip",
         .title = QObject::tr("&Clip to Limits"),
         .help = QObject::tr("A value beyond a limit becomes that limit."),
         .columns = Columns::Numbers,
         .first = {.label = QObject::tr("&From"), .example = QObject::tr("No limit"), .optional = true},
         .second = {.label = QObject::tr("&To"), .example = QObject::tr("No limit"), .optional = true},
         .apply = adding([](Text column, Entry entry) {
             return concat("clip ", column, " ", entry.first.empty() ? "-inf" : entry.first, " to ",
                           entry.second.empty() ? "inf" : entry.second);
         })},
        {.name = "clipEnds",
         .title = QObject::tr("Clip at &Quantiles"),
         .help = QObject::tr(
             "Each fit finds the limits in its own training rows, so this page goes on showing the values unclipped."),
         .columns = Columns::InputNumbers,
         .first = {.label = QObject::tr("&Per cent at each end"), .initial = "1"},
         .apply = adding([](Text column, Entry entry) {
             return concat("clip ", column, " ", entry.first, entry.first.ends_with('%') ? "" : "%");
         })},
        {.name = "bin",
         .title = QObject::tr("&Bin at Quantiles"),
         .help = QObject::tr(
             "Each fit finds equally full bins in its own training rows, so this page goes on showing the numbers."),
         .columns = Columns::InputNumbers,
         .first = {.label = QObject::tr("&Bins"), .initial = "4"},
         .apply = adding([](Text column, Entry entry) { return concat("bin ", column, " ", entry.first); })},
        {.name = "cut",
         .title = QObject::tr("Cut at &Edges"),
         .help = QObject::tr(
             "The column becomes categories, and a target becomes classes. An edge belongs to the band above it."),
         .columns = Columns::Numbers,
         .first = {QObject::tr("&Edges"), "18, 65"},
         .apply = adding([](Text column, Entry entry) { return concat("cut ", column, " ", entry.first); })},
        {.name = "missing",
         .title = QObject::tr("Name &Missing Codes"),
         .help = QObject::tr("These values are read as missing, in new rows too."),
         .columns = Columns::NumbersOrAll,
         .first = {QObject::tr("C&odes"), "-200, 999"},
         .apply = addMissingCodes},
        {.name = "merge",
         .title = QObject::tr("Mer&ge Categories"),
         .help = QObject::tr("The ticked categories or classes become one."),
         .columns = Columns::Categories,
         .first = {QObject::tr("&Into"), QObject::tr("other")},
         .apply = adding(spellMerge)},
        {.name = "rename",
         .title = QObject::tr("&Rename a Column"),
         .help = QObject::tr("New rows may have either name."),
         .columns = Columns::Any,
         .first = {QObject::tr("&New name")},
         .apply = adding(
             [](Text column, Entry entry) { return concat("rename ", column, " to ", spelledName(entry.first)); })},
    };
    return forms;
}

StepForm editingForm(const ReadOptions& options, size_t step) {
    return {.title = QObject::tr("Edit a Step"),
            .help = DataStep(options.steps[step]).formula ? formulaHelp() : QString(),
            .first = {.label = QObject::tr("&Step"), .initial = QString::fromStdString(options.steps[step])},
            .apply = [step](ReadOptions& edited, const StepEntry& entry) {
                edited.steps[step] = DataStep(entry.first).text;
            }};
}

StepForm editingForm(const ReadOptions& options, const Option<ReadOptions>& option) {
    return {.title = QObject::tr("Edit a Step"),
            .help = withLabels(QString::fromStdString(option.help)),
            .first = {.label = QString::fromStdString(option.label),
                      .initial = QString::fromStdString(option.get(options))},
            .apply = [&option](ReadOptions& edited, const StepEntry& entry) { option.set(edited, entry.first); }};
}

} // namespace hebb
