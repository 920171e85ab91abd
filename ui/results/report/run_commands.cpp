#include "ui/results/report/run_commands.h"

#include "core/io/store/project_data.h"
#include "core/study/setting_rules.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace hebb {
namespace {

QString shellWord(const std::string& word) {
    static const QRegularExpression harmless(R"(\A[\w@%+:,./-]+\z)");
    QString text = QString::fromStdString(word);
    return text.contains(harmless) ? text : '\'' + text.replace('\'', R"('\'')") + '\'';
}

QString flagOf(const OptionInfo& option, const std::string& value) {
    QString flag = QString::fromStdString(withFlags(mention(option.name)));
    const bool bare = option.kind == OptionKind::Flag && !option.automatic;
    if (bare && value == "true")
        return flag;
    return flag + (bare || value.starts_with('-') ? '=' : ' ') + shellWord(value);
}

} // namespace

QStringList runCommands(RunResult run) {
    if (run.settings.source.empty())
        return {};
    for (const auto& [name, path] : pathsOf(run.settings))
        *path = QFileInfo(QString::fromStdString(*path)).absoluteFilePath().toStdString();
    QStringList lines;
    for (const auto& [stage, options] : optionsToRepeat(run)) {
        QStringList words{"hebbench", QString::fromStdString(stage), shellWord(run.settings.source)};
        for (const auto& [option, value] : options)
            words.append(flagOf(*option, value));
        lines.append(words.join(' '));
    }
    return lines;
}

} // namespace hebb
