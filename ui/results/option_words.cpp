#include "ui/results/option_words.h"

#include "core/study/settings.h"
#include "ui/charts/export/export_options.h"
#include "ui/charts/spec/chart_edits.h"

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
            return concat("“", info->label, value.empty() ? "" : ": ", value, "”");
    return concat("“", name, value.empty() ? "" : " ", value, "”");
}

} // namespace

QString withLabels(const QString& message) {
    return QString::fromStdString(withOptionsWorded(message.toStdString(), labelled));
}

} // namespace hebb
