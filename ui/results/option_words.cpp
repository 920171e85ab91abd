#include "ui/results/option_words.h"

#include "core/data/steps.h"
#include "core/study/settings.h"
#include "ui/charts/export/export_options.h"
#include "ui/charts/spec/chart_edits.h"

#include <QObject>

#include <algorithm>

namespace hebb {
namespace {

template <class Owner>
const OptionInfo* optionIn(const Options<Owner>& table, std::string_view name) {
    const auto found = std::ranges::find(table, name, &OptionInfo::name);
    return found == table.end() ? nullptr : &*found;
}

std::string labelled(std::string_view name, std::string_view value) {
    for (const OptionInfo* info : {optionIn(settingsOptionTable(), name), optionIn(exportOptionTable(), name),
                                   optionIn(chartEditOptionTable(), name)})
        if (info != nullptr && !info->label.empty())
            return concat("“", info->label,
                          value.empty() ? "" : ": " + valueLabel(*info, std::string(value)).toStdString(), "”");
    return concat("“", name, value.empty() ? "" : " ", value, "”");
}

} // namespace

QString withLabels(const QString& message) {
    return QString::fromStdString(withOptionsWorded(message.toStdString(), labelled));
}

QString valueLabel(const OptionInfo& option, const std::string& value) {
    if ((option.automatic && value == "auto") || (option.list && value.empty()))
        return QObject::tr("Automatic");
    if (option.kind == OptionKind::Flag)
        return value == "true" || value == "yes" ? QObject::tr("Yes") : QObject::tr("No");
    if (option.name == "step") {
        std::vector<std::string> steps = splitList(value, '\n');
        std::ranges::transform(steps, steps.begin(), shortStep);
        return steps.empty() ? QObject::tr("None") : QString::fromStdString(joinList(steps, "; "));
    }
    std::vector<std::string> words = option.list ? splitList(value) : std::vector{value};
    for (std::string& word : words)
        if (const auto index = size_t(std::ranges::find(option.choices, word) - option.choices.begin());
            index < std::min(option.choices.size(), option.choiceLabels.size()))
            word = option.choiceLabels[index];
    return QString::fromStdString(joinList(words));
}

QString describeSettings(const OptionValues& values) {
    QStringList pieces;
    for (const OptionInfo& each : settingsOptionTable())
        if (const auto found = values.find(each.name); found != values.end())
            pieces << QString::fromStdString(each.label) + ":\u00a0" +
                          valueLabel(each, found->second).section(" (", 0, each.choices.empty() || each.list ? -1 : 0);
    return pieces.join(" · ");
}

} // namespace hebb
