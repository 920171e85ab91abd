#include "ui/results/report/run_commands.h"

#include "core/io/store/project_data.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

namespace hebb {
namespace {

QString shellWord(const std::string& word) {
    static const QRegularExpression harmless(R"(\A[\w@%+:,./-]+\z)");
    QString text = QString::fromStdString(word);
    return text.contains(harmless) ? text : '\'' + text.replace('\'', R"('\'')") + '\'';
}

/// The options that are not at their defaults, and those that are to be spelt out whatever they are.
template <class Owner>
QString flagsOf(const Options<Owner>& table, const Owner& owner, std::initializer_list<std::string_view> always = {}) {
    QString text;
    for (const Option<Owner>& each : table) {
        const std::string value = each.get(owner);
        if (value == each.get({}) && std::ranges::find(always, each.name) == always.end())
            continue;
        const bool bare = each.kind == OptionKind::Flag && !each.automatic;
        text += " --" + QString::fromStdString(each.name);
        if (!bare || value != "true")
            text += (bare || value.starts_with('-') ? '=' : ' ') + shellWord(value);
    }
    return text;
}

} // namespace

QStringList runCommands(const RunResult& run) {
    Settings settings = run.settings;
    if (settings.source.empty())
        return {};
    for (const auto& [name, path] : pathsOf(settings))
        *path = QFileInfo(QString::fromStdString(*path)).absoluteFilePath().toStdString();
    // The window keeps settings that it does not use, which the commands would act on or refuse.
    if (settings.protocol.folds || settings.protocol.holdout)
        settings.read.test.clear();
    ModelOptions model = settings.model;
    if (model.method != Method::Stack)
        model.layers.clear();

    const auto line = [&settings](const char* command, const QString& flags) {
        return QString("hebbench ") + command + ' ' + shellWord(settings.source) + flags +
               flagsOf(protocolOptionTable(), settings.protocol) + flagsOf(readOptionTable(), settings.read);
    };
    const QString evaluation = flagsOf(evaluationOptionTable(), settings.evaluation);
    QStringList lines;
    if (run.stages.fit)
        lines.append(line("train", flagsOf(modelOptionTable(), model, {"method", "nodes", "seed"}) + evaluation));
    if (run.stages.sweep) {
        // The sweep's --nodes are its sizes, and it has default methods of its own.
        SweepOptions sweep = settings.sweep;
        if (sweep.sizes.empty())
            sweep.sizes = run.sweep ? run.sweep->sizes : sizesUpTo(model.nodes);
        if (sweep.methods.empty() && run.sweep)
            for (const Variant& variant : run.sweep->variants)
                if (std::ranges::count(sweep.methods, variant.model.method) == 0)
                    sweep.methods.push_back(variant.model.method);
        ModelOptions shared = model;
        shared.nodes = ModelOptions().nodes;
        if (std::ranges::count(sweep.methods, Method::Stack) > 0)
            shared.layers = settings.model.layers;
        lines.append(line("sweep", flagsOf(sweepOptionTable(), sweep) +
                                       flagsOf(modelOptionTable(), shared, {"method", "seed"})));
    }
    if (run.stages.prune) // The command's own defaults are elm and sigmoid.
        lines.append(line("prune", flagsOf(modelOptionTable(), model, {"method", "nodes", "activation", "seed"}) +
                                       flagsOf(pruneOptionTable(), settings.pruning) + evaluation));
    return lines;
}

} // namespace hebb
