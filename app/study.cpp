#include "app/console.h"
#include "app/experiment.h"
#include "app/sweep_output.h"
#include "core/base/error.h"
#include "core/io/store/study_file.h"
#include "core/study/sweep_plan.h"
#include "ui/results/study_report.h"

#include <QJsonArray>

namespace hebb {
namespace {

class StudyCommand {
public:
    void addFlags(Command& command) {
        command.add("NAME", "A ready study, or a .json file that describes one. Without it, they are listed.", m_name)
            .positional = true;
        command.add("FOLDER", "Where to look for its data sets, down to three levels.", m_dataFolder).positional = true;
        command.addOutput("The folder for its figure, its table and its finished cells; hebbench-studies unless given.",
                          m_output);
        command.add("only", "Run only these data sets, with commas between them.", m_only).info.list = true;
        command.add("json", "Print the result as one JSON object.", m_experiment.json);
        addShardFlag(command, m_shard);
        addChanges(command, modelOptionTable());
        addChanges(command, protocolOptionTable());
        addChanges(command, sweepOptionTable());
        addChanges(command, pruneOptionTable());
        command.addOptions(machineOptionTable(), m_experiment);
        command.addMemoryCap();
        command.addOptions(exportOptionTable(), m_experiment.figureOptions);
        command.addOptions(chartEditOptionTable(), m_experiment.chartEdits);
    }

    void execute() {
        if (m_name.empty())
            return list();
        Study study = withOnly(findStudy(m_name), splitList(m_only));
        if (m_dataFolder.empty())
            throw UsageError(concat("study ", m_name, " needs FOLDER, where its data is."));
        if (study.stages.sweep && m_changes.contains("nodes")) // As in sweep.
            m_changes.insert({"sizes", m_changes.at("nodes")});
        if (study.stages.sweep)
            m_changes.erase("nodes");
        for (const StudyPart& part : study.parts)
            (void)planSweep(settingsOf(part, m_changes), true);
        study = locateData(std::move(study), m_dataFolder);
        for (const StudyPart& part : study.parts)
            if (part.source.empty())
                skip(part, describeMissing(part));

        bool failed = false;
        for (const StudyPart& part : study.parts) {
            try {
                if (!part.source.empty())
                    m_results.push_back({part, runPart(study, part)});
            } catch (const InputError& error) {
                skip(part, concat(part.name, " failed: ", error.what()));
                failed = true;
            }
        }
        if (m_results.empty())
            throw InputError(concat("None of the study's data sets could be run from ", m_dataFolder, "."));
        report(study);
        if (failed)
            throw InputError("Part of the study failed.");
    }

private:
    /// Only what the user gives replaces the study's own settings.
    template <class Owner>
    void addChanges(Command& command, const Options<Owner>& table) {
        for (OptionInfo info : table) {
            info.list = info.list || info.name == "nodes";
            command.flags.push_back(
                {info, [this, name = info.name](std::string_view text) { m_changes[name] = text; }});
        }
    }

    static void list() {
        for (const Study& study : readyStudies()) {
            std::vector<std::string> parts;
            parts.reserve(study.parts.size());
            for (const StudyPart& part : study.parts)
                parts.push_back(part.name);
            printResult(concat(QString::fromStdString(study.name).leftJustified(14).toStdString(), study.title, " (",
                               joinList(parts), ")"));
        }
    }

    void skip(const StudyPart& part, const std::string& reason) {
        printMessage(reason);
        m_skipped.append(QString::fromStdString(part.name));
    }

    [[nodiscard]] RunResult runPart(const Study& study, const StudyPart& part) const {
        Experiment experiment{.settings = settingsOf(part, m_changes), .threads = m_experiment.threads};
        experiment.cells = {.open = studyCells(m_output).open, .shard = m_shard.shard, .shards = m_shard.shards};
        printMessage(concat(part.name, ": ", part.source));
        RunResult result = experiment.run(experiment.load(), study.stages, {});
        if (result.sweep)
            printCellCounts(*result.sweep);
        return result;
    }

    [[nodiscard]] QJsonObject resultJson(const Study& study) const {
        QJsonArray parts;
        for (const auto& [part, run] : m_results) {
            QJsonObject object = run.sweep ? sweepJson(run)
                                           : QJsonObject{{"protocol", QString::fromStdString(run.protocol)},
                                                         {"nodes", qint64(run.pruned->model()->nodes())}};
            if (run.pruned)
                addScores(object, *run.pruned, run.schema->task);
            object["name"] = QString::fromStdString(part.name);
            object["source"] = QString::fromStdString(part.source);
            parts.append(object);
        }
        return {{"study", QString::fromStdString(study.name)}, {"parts", parts}, {"skipped", m_skipped}};
    }

    void report(const Study& study) {
        const TableSpec table = studyTable(study, m_results);
        if (m_experiment.json) {
            printJson(resultJson(study));
        } else {
            printResult(concat(study.title, "\n\n", tableMarkdown(table).trimmed().toStdString(), "\n"));
            for (const auto& [part, run] : m_results)
                printResult(concat(part.name, ": ", run.protocol, "."));
        }
        writeStudyTable(table, m_output);
        m_experiment.figuresFolder = m_output;
        m_experiment.writeFigures({studyChart(study, m_results)}, {});
        printMessage(concat("The figure and the table are in ", m_output, "."));
    }

    std::string m_name;
    std::string m_dataFolder;
    std::string m_output = "hebbench-studies";
    std::string m_only;
    CellStorage m_shard;
    OptionValues m_changes;
    Experiment m_experiment; ///< For its threads, and its ways of writing figures.
    std::vector<PartResult> m_results;
    QJsonArray m_skipped;
};

} // namespace

Command studyCommand() {
    const auto study = std::make_shared<StudyCommand>();
    Command command{"study",
                    "Run one of the papers' experiments on a folder of data. Options replace the study's own."};
    study->addFlags(command);
    command.run = [study] { study->execute(); };
    return command;
}

} // namespace hebb
