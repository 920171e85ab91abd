#include "app/console.h"
#include "app/experiment.h"
#include "app/sweep_output.h"
#include "core/base/error.h"
#include "core/io/store/study_file.h"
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
        m_experiment.given = command.given;
        command.addMachineFlags();
        command.addOptions(exportOptionTable(), m_experiment.figureOptions);
        command.addOptions(chartEditOptionTable(), m_experiment.chartEdits);
    }

    void execute() {
        if (m_name.empty())
            return list();
        const Study study = checkedStudy();
        m_progress = StudyProgress(locateData(study, m_dataFolder), m_changes);
        for (const StudyProgress::Skip& skip : m_progress.skipped())
            printMessage(skip.message);
        while (!m_progress.done()) {
            try {
                m_progress.finishPart(runPart());
            } catch (const InputError& error) {
                m_progress.failPart(error.what());
                printMessage(m_progress.skipped().back().message);
            }
        }
        if (m_progress.results().empty())
            throw InputError(concat("None of the study's data sets could be run from ", m_dataFolder, "."));
        report(study);
        if (std::ranges::any_of(m_progress.skipped(), &StudyProgress::Skip::failed))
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

    [[nodiscard]] Study checkedStudy() {
        Study study = withOnly(findStudy(m_name), splitList(m_only));
        if (m_dataFolder.empty())
            throw UsageError(concat("study ", m_name, " needs FOLDER, where its data is."));
        if (!study.stages.sweep)
            refuseFlag(*m_experiment.given, "shard", "is only for a study that is a sweep");
        else if (m_changes.contains("nodes") && m_changes.insert({"sizes", m_changes.at("nodes")}).second)
            m_changes.erase("nodes"); // As in sweep.
        requireUsed(study, m_changes);
        m_experiment.figuresFolder = m_output;
        m_experiment.checkFigureFlags();
        return study;
    }

    void list() const {
        for (const auto& [name, value] : *m_experiment.given)
            refuseFlag(*m_experiment.given, name, "needs the NAME of a study");
        for (const Study& study : readyStudies()) {
            std::vector<std::string> parts;
            parts.reserve(study.parts.size());
            for (const StudyPart& part : study.parts)
                parts.push_back(part.name);
            printResult(concat(QString::fromStdString(study.name).leftJustified(14).toStdString(), study.title, " (",
                               joinList(parts), ")"));
        }
    }

    [[nodiscard]] RunResult runPart() const {
        const Settings settings = m_progress.settings();
        printMessage(concat(m_progress.part().name, ": ", settings.source));
        const RunRequest request{.stages = m_progress.study().stages,
                                 .cells = {studyCells(m_output).open, m_shard.shard, m_shard.shards}};
        const Dataset data = readWithNotes(settings);
        RunResult result = runStages(data, settings, request, ProgressBar().control());
        if (result.sweep)
            printCellCounts(*result.sweep);
        return result;
    }

    [[nodiscard]] QJsonObject resultJson(const Study& study) const {
        QJsonArray parts;
        for (const auto& [part, run] : m_progress.results()) {
            QJsonObject object = run.sweep ? sweepJson(run)
                                           : QJsonObject{{"protocol", QString::fromStdString(run.protocol)},
                                                         {"nodes", qint64(run.pruned->model()->nodes())}};
            if (run.pruned)
                addScores(object, *run.pruned, run.schema->task);
            object["name"] = QString::fromStdString(part.name);
            object["source"] = QString::fromStdString(part.source);
            parts.append(object);
        }
        QJsonArray skipped;
        for (const StudyProgress::Skip& skip : m_progress.skipped())
            skipped.append(QString::fromStdString(skip.part));
        QJsonObject json{{"study", QString::fromStdString(study.name)}, {"parts", parts}, {"skipped", skipped}};
        if (const std::optional<Ranking> ranking = studyRanking(study, m_progress.results()))
            json["ranking"] = rankingJson(*ranking);
        return json;
    }

    void report(const Study& study) {
        const std::vector<TableSpec> tables = studyTables(study, m_progress.results());
        if (m_experiment.json) {
            printJson(resultJson(study));
        } else {
            printTables(tables);
            for (const auto& [part, run] : m_progress.results())
                printResult(concat(part.name, ": ", run.protocol, "."));
        }
        writeStudyTables(tables, m_output);
        m_experiment.writeFigures(studyCharts(study, m_progress.results()), {});
        printMessage(concat("The figure and the table are in ", m_output, "."));
    }

    std::string m_name;
    std::string m_dataFolder;
    std::string m_output = "hebbench-studies";
    std::string m_only;
    CellStorage m_shard;
    OptionValues m_changes;
    Experiment m_experiment; ///< For its ways of writing figures.
    StudyProgress m_progress;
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
