#include "app/console.h"
#include "app/experiment.h"
#include "ui/charts/builders/sweep_chart.h"

#include <QJsonArray>

namespace hebb {

Command sweepCommand() {
    const auto experiment = std::make_shared<Experiment>();
    Command command{"sweep", "Score several methods at several sizes, on the same folds and seeds."};
    command.addOptions(sweepOptionTable(), experiment->settings.sweep);
    command.flag("sizes").alias = "--nodes";
    experiment->addFlags(command, "Write the curves", {"nodes"});
    command.run = [experiment] {
        const RunResult result = experiment->run(experiment->load(), {.sweep = true}, "sweep");
        const Sweep& sweep = *result.sweep;
        if (experiment->json)
            return printJson({{"points", pointsJson(sweep)},
                              {"score", QString::fromStdString(scoreName(sweep.task))},
                              {"protocol", QString::fromStdString(result.protocol)},
                              {"preset", QString::fromStdString(
                                             findOption(modelOptionTable(), "preset").get(result.settings.model))},
                              {"seconds", experiment->secondsJson(sweep.seconds)}});
        printResult(tableMarkdown(sweepTable(sweep)).trimmed().toStdString());
        printResult(concat("\nOn ", result.protocol, ", preset ",
                           findOption(modelOptionTable(), "preset").get(result.settings.model), ", in ",
                           roundedNumber(sweep.seconds.fit + sweep.seconds.predict, 3), " s."));
    };
    return command;
}

} // namespace hebb
