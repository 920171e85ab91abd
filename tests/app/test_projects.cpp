#include "core/io/files/archive.h"
#include "core/io/model_file.h"
#include "core/io/store/fields.h"
#include "core/io/store/project_data.h"
#include "core/io/store/project_file.h"
#include "tests/app/project_fixtures.h"
#include "tests/support/synthetic.h"
#include "ui/charts/export/chart_export.h"
#include "ui/results/report/methods_text.h"
#include "ui/results/report/report.h"
#include "ui/results/report/run_commands.h"
#include "ui/results/run_charts.h"
#include "ui/results/run_tables.h"

#include <QJsonArray>
#include <QXmlStreamReader>

#include <csignal>
#ifdef Q_OS_UNIX
#include <sys/wait.h>
#include <unistd.h>
#endif

using namespace hebb;

namespace {

struct Anything {
    template <class Type>
    operator Type() const;
};

template <class Type, class... Given>
constexpr int memberCount() {
    if constexpr (requires { Type{Given()..., Anything()}; })
        return memberCount<Type, Given..., Anything>();
    return sizeof...(Given);
}

template <class Type>
int membersNotStored() {
    int count = memberCount<Type>();
    const auto io = [&count](const char*, const auto&, bool = false) { --count; };
    const Type value{};
    fields(io, value);
    return count;
}

Project projectOf(const std::shared_ptr<const Dataset>& data, const Settings& settings) {
    const RunResult result = runStages(*data, settings, {{true, true, true}, true, [](const RunResult&, RunEvent) {}});
    return {.settings = settings,
            .data = data,
            .runs = {std::make_shared<const Run>(Run{3, result, data, true})},
            .selected = 3};
}

Project projectOf(const QString& source, const OptionValues& values = {}) {
    const Settings settings = smallSettings(source, values);
    return projectOf(std::make_shared<const Dataset>(readDataset(settings.source, settings.read)), settings);
}

QByteArray everythingShown(const Project& project) {
    QByteArray shown;
    for (const RunPointer& run : project.runs) {
        for (const ChartSpec& chart : editedCharts(*run))
            shown += (chart.title + chart.caption).toUtf8() + chartCsv(chart);
        for (const TableSpec& table : runTables(run->result))
            shown += tableCsv(table).toUtf8();
        shown += methodsText(*run).toUtf8();
    }
    return shown;
}

QString refusalOf(const QString& path) {
    try {
        (void)loadProject(path.toStdString());
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

/// One value, somewhere inside, replaced or dropped.
QJsonValue mutated(const QJsonValue& json, Random& random, const std::vector<File>& members) {
    const auto pick = [&random](qsizetype count) { return qsizetype(random.uniform() * double(count)); };
    if (QJsonObject object = json.toObject(); !object.isEmpty() && pick(30) > 0) {
        QString key = object.keys()[pick(object.size())];
        for (const char* rich : {"runs", "result"})
            key = object.contains(rich) && pick(10) > 0 ? rich : key;
        object.insert(key, mutated(object[key], random, members));
        return object;
    }
    if (QJsonArray list = json.toArray(); !list.isEmpty() && pick(30) > 0) {
        const qsizetype index = pick(list.size());
        if (pick(6) == 0)
            list.removeAt(index);
        else
            list[index] = mutated(list[index], random, members);
        return list;
    }
    if (json.isString() && json.toString().contains('/'))
        return QString::fromStdString(members[pick(std::ssize(members))].name());
    const QJsonArray values{
        0, -1, 1, 7, 999999999, 1e300, "nan", "inf", "", false, QJsonValue(), QJsonArray(), json.toDouble() + 1};
    return values[pick(values.size())];
}

} // namespace

class TestProjects : public QObject {
    Q_OBJECT
private:
    [[nodiscard]] QString path(const QString& name) const { return m_folder.filePath(name); }

    QString saved(const Project& project, const QString& name) const {
        saveProject(project, path(name).toStdString());
        return path(name);
    }

    [[nodiscard]] QString rewritten(const QString& from,
                                    const std::function<void(QJsonObject&, std::vector<File>&)>& change) const {
        std::vector<File> members = readArchive(File::open(from.toStdString()));
        QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(std::string(members[0].bytes()))).object();
        change(json, members);
        members[0] = File("project.json", QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString());
        writeBytes(path("changed.hbproj"), QByteArray::fromStdString(writeZip(members, false)));
        return path("changed.hbproj");
    }

    QTemporaryDir m_folder;
    Project m_awkward;
    Project m_painted;

private slots:
    void initTestCase() {
        writeBytes(path("it's a table.csv"), awkwardTable(1));
        m_awkward = projectOf(path("it's a table.csv"), {{"importance", "true"}});
        m_awkward.report = {"<b>Title</b> %1", "Line one\n<script>é</script>", {"pruning"}};
        Run run = *m_awkward.runs.front();
        run.chartEdits = {{"sweep", {{"title", "Mine & <yours>"}}}};
        m_awkward.runs = {std::make_shared<const Run>(run)};
        m_painted = projectOf(std::make_shared<const Dataset>(synthetic::surface(60, 2)), smallSettings({}));
    }

    /// If this fails, a new member needs a line in core/io/store/fields.h.
    void everyMemberIsStored() {
#define STORED(Type) QCOMPARE(membersNotStored<Type>(), 0)
        STORED(Schema);
        STORED(Column);
        STORED(Finding);
        STORED(Project);
        STORED(Run);
        QCOMPARE(membersNotStored<RunResult>(), 1); // The traced model, which is also the first split's.
        STORED(Stages);
        QCOMPARE(membersNotStored<LayerTrace>(), 1); // The step that plasticity is being shown at.
        STORED(FilterFrame);
        STORED(ResponseTrace);
        STORED(Assessment);
        STORED(Importance);
        QCOMPARE(membersNotStored<Sweep>(), 1); // The metric, which only a copy for showing has.
        STORED(Variant);
        STORED(Cell);
        STORED(Trajectory);
        STORED(PrunePoint);
#undef STORED
    }

    void reopensAsItWas_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("options");
        QTest::newRow("images") << "sample:digits" << "train-rows=200";
        QTest::newRow("stack") << "sample:iris" << "method=hfmelm middle-nodes=30 merge=join";
        QTest::newRow("regression") << "sample:auto-mpg" << "method=elm activation=rbf C=inf schedule=stream";
        QTest::newRow("baseline") << "sample:wine" << "method=majority";
        QTest::newRow("no target") << "sample:iris" << "target=none";
    }

    void reopensAsItWas() {
        QFETCH(QString, source);
        QFETCH(QString, options);
        const Project before = projectOf(source, optionsOf(options));
        Project after = loadProject(saved(before, "first.hbproj").toStdString());
        QCOMPARE(everythingShown(after), everythingShown(before));
        QVERIFY(changedOptions(settingsOptionTable(), after.settings, before.settings).empty());
        QVERIFY(agreementOf(before.runs[0]->result, after.runs[0]->result).identical);
        QCOMPARE(encodeModel(*after.runs[0]->result.fitted->keptModel),
                 encodeModel(*before.runs[0]->result.fitted->keptModel));
        QCOMPARE(readBytes(saved(after, "second.hbproj")), readBytes(path("first.hbproj")));
        QVERIFY(findData(after).empty() && after.runs[0]->data == after.data && after.data);
    }

    void holdsEveryOptionAndDataWithoutASource() {
        const QString file = saved(m_painted, "painted.hbproj");
        const Project project = loadProject(file.toStdString());
        QVERIFY(checksumOf(*project.runs[0]->data) == checksumOf(*m_painted.data) && project.data);
        QVERIFY(runProgram({"run", file, "--json"}).json()["matches"].toBool());
        (void)rewritten(file, [](const QJsonObject& json, auto&) {
            QCOMPARE(json["settings"]["options"].toObject().size(), std::ssize(settingsOptionTable()));
        });
    }

    void aKeyThatIsAbsentKeepsItsDefault() {
        Dataset data = *m_painted.data;
        data.findings = {{.kind = Finding::Kind::StrayValue, .message = "Far out.", .rows = {7}}};
        const Project before{.data = std::make_shared<const Dataset>(data), .report = {"Title", "Notes"}};
        const QString file = rewritten(saved(before, "keys.hbproj"), [](QJsonObject& json, auto&) {
            json["report"] = QJsonObject{{"notes", "Only these"}};
            json["settings"] = QJsonObject{{"options", QJsonObject{{"seed", "9"}}}};
        });
        const Project after = loadProject(file.toStdString());
        QVERIFY(after.report == ReportText{.notes = "Only these"});
        QVERIFY((changedOptions(settingsOptionTable(), after.settings) == OptionValues{{"seed", "9"}}));
        const Finding& finding = after.data->findings.at(0);
        QVERIFY(finding.kind == Finding::Kind::StrayValue && finding.message == "Far out." && finding.rows == Rows{7});
    }

    void findsDataThatHasMovedAndNamesWhatHasNot() {
        QVERIFY(QDir(path("")).mkpath("work/data"));
        writeBytes(path("work/data/train.csv"), awkwardTable(1));
        writeBytes(path("work/data/test.csv"), awkwardTable(2));
        saved(projectOf(path("work/data/train.csv"),
                        {{"test", path("work/data/test.csv").toStdString()}, {"folds", "auto"}}),
              "work/p.hbproj");
        const auto problems = [this](const QString& file) {
            Project project = loadProject(path(file).toStdString());
            QString messages;
            for (const DataProblem& problem : findData(project))
                messages += QString::fromStdString(problem.message);
            return messages + (project.runs[0]->data ? "found" : "");
        };
        QVERIFY(QFile::copy(path("work/p.hbproj"), path("alone.hbproj")));
        QCOMPARE(problems("alone.hbproj"), "found");
        QVERIFY(QDir().rename(path("work"), path("moved")));
        QCOMPARE(problems("moved/p.hbproj"), "found");

        QVERIFY(QDir().rename(path("moved/data"), path("elsewhere")));
        QCOMPARE(problems("moved/p.hbproj"), "The data " + path("moved/data/train.csv") + " is missing.");
        QCOMPARE(runProgram({"run", path("moved/p.hbproj")}).status, 1);
        QCOMPARE(runProgram({"run", path("moved/p.hbproj"), "--locate", path("elsewhere/train.csv")}).status, 0);

        QVERIFY(QDir().rename(path("elsewhere"), path("moved/data")));
        for (const QString name : {"test", "train"}) {
            const QString file = path("moved/data/" + name + ".csv");
            writeBytes(file, awkwardTable(3));
            QVERIFY(problems("moved/p.hbproj").endsWith(file + " has changed since the project used it."));
        }
    }

    void refusesWithTheReason() {
        const QString file = saved(m_awkward, "good.hbproj");
        QVERIFY(isProjectFile(saved(m_awkward, "nameless").toStdString()) && !isProjectFile(m_awkward.settings.source));
        QVERIFY(refusalOf(path("it's a table.csv")).contains("is not a Hebbench project"));
        QVERIFY(refusalOf(rewritten(file, [](QJsonObject& json, auto&) {
                    json["version"] = 3;
                })).contains("newer release"));
        QVERIFY(
            refusalOf(rewritten(file, [](QJsonObject& json, auto&) { json["runs"] = 7; })).contains("runs is wrong"));
        QVERIFY(refusalOf(rewritten(file, [](auto&, std::vector<File>& members) {
                    members.pop_back();
                })).contains("runs/0/result/"));
        QByteArray bytes = readBytes(file);
        writeBytes(file, bytes.left(bytes.size() / 2));
        QVERIFY(refusalOf(file).contains("damaged"));
        writeBytes(file, bytes.replace("Line one", "Line two"));
        QVERIFY(refusalOf(file).contains("damaged"));
    }

    void mutationsAreRefusedOrCanBeShown() {
        const QStringList files{saved(m_awkward, "a.hbproj"), saved(m_painted, "b.hbproj")};
        const int rounds = std::max(600, qEnvironmentVariableIntValue("HEBBENCH_MUTATIONS"));
        int opened = 0;
        for (int seed = 0; seed < rounds; ++seed) {
            Random random(seed);
            const auto scramble = [&random](std::string bytes) {
                bytes[size_t(std::pow(random.uniform(), 2) * double(bytes.size()))] = char(int(256 * random.uniform()));
                return bytes;
            };
            const QString file = rewritten(files[seed % 2], [&](QJsonObject& json, std::vector<File>& members) {
                File& member = members[size_t(random.uniform() * double(members.size()))];
                if (seed % 7 == 0)
                    member = File(member.name(), scramble(std::string(member.bytes())));
                else if (seed % 7 > 1)
                    json = mutated(json, random, members).toObject();
            });
            if (seed % 7 == 1)
                writeBytes(file, QByteArray::fromStdString(scramble(readBytes(file).toStdString())));
            if (!refusalOf(file).isEmpty())
                continue;
            ++opened;
            Project project = loadProject(file.toStdString());
            for (RunPointer& run : project.runs) { // The core does not check chart edits.
                Run plain = *run;
                plain.chartEdits.clear();
                run = std::make_shared<const Run>(plain);
            }
            (void)everythingShown(project);
            if (seed % 10 == 3 && !project.runs.empty())
                QVERIFY(!reportHtml(buildReport(project)).isEmpty());
        }
        QVERIFY(opened > rounds / 10 && opened < rounds * 9 / 10);
    }

#ifdef Q_OS_UNIX
    void aKilledSaveLeavesTheOldOrTheNew() {
        const Project large{.data = std::make_shared<const Dataset>(synthetic::blobs(4000, 50, 3))};
        const QByteArray newBytes = readBytes(saved(large, "kill.hbproj"));
        const QByteArray oldBytes = readBytes(saved(m_awkward, "kill.hbproj"));
        Random random(1);
        for (int round = 0; round < 40; ++round) {
            const pid_t child = fork();
            QVERIFY(child >= 0);
            if (child == 0)
                for (bool flip = true;; flip = !flip)
                    saved(flip ? large : m_awkward, "kill.hbproj");
            usleep(useconds_t(60'000 * random.uniform()));
            kill(child, SIGKILL);
            waitpid(child, nullptr, 0);
            const QByteArray found = readBytes(path("kill.hbproj"));
            QVERIFY(found == oldBytes || found == newBytes);
        }
    }

    void aFailedWriteLeavesTheOldFile() {
        QVERIFY_THROWS_EXCEPTION(InputError, saved(m_awkward, "no/such/folder.hbproj"));
        for (const auto& [flag, name] : {std::pair("--project", "full.hbproj"), {"--report", "full.pdf"}}) {
            writeBytes(path(name), "old");
            const Outcome outcome =
                runShell(QString("ulimit -f 8; hebbench train sample:iris --nodes 8 %1 '%2'").arg(flag, path(name)));
            QCOMPARE(outcome.status, 1);
            QVERIFY(outcome.messages.contains("Cannot write"));
            QCOMPARE(readBytes(path(name)), "old");
        }
        QCOMPARE(QDir(path("")).entryList({"full*"}).size(), 2);
    }
#endif

    void commandsGiveTheRunsNumbers_data() {
        QTest::addColumn<QString>("options");
        QTest::newRow("defaults") << "";
        QTest::newRow("elm, which prune gives sigmoids") << "method=elm seed=5 keep=4 layers=psl,ipl importance=true";
        QTest::newRow("sizes and a stack")
            << "method=stack layers=psl:3,ipl sizes=5,9 methods=stack,celm criterion=exact";
        QTest::newRow("data options") << "ignore=b time-order=true header=true activation=tanh class-weights=balanced";
        QTest::newRow("test data that folds leave unused") << "test=SELF";
    }

    void commandsGiveTheRunsNumbers() {
        QFETCH(QString, options);
        OptionValues values = optionsOf(options);
        if (values.contains("test"))
            values["test"] = m_awkward.settings.source;
        const RunResult run = projectOf(path("it's a table.csv"), values).runs[0]->result;
        const QStringList lines = runCommands(run);
        QCOMPARE(lines.size(), 3);
        QCOMPARE(runShell(lines[0] + " --json").json()["accuracy"], spreadOf(run.fitted->scores).mean);
        QCOMPARE(runShell(lines[2] + " --json").json()["accuracy"], spreadOf(run.pruned->scores).mean);
        const QJsonArray points = runShell(lines[1] + " --json").json()["points"].toArray();
        const size_t sizes = run.sweep->sizes.size();
        QCOMPARE(size_t(points.size()), sizes * run.sweep->variants.size());
        for (qsizetype index = 0; index < points.size(); ++index)
            QCOMPARE(points[index]["mean"], run.sweep->spread(index / sizes, index % sizes).mean);
    }

    void runSaysWhenNumbersDiffer() {
        Run run = *m_awkward.runs[0];
        Assessment fitted = *run.result.fitted;
        fitted.scores[0] -= 0.2;
        run.result.fitted = std::make_shared<const Assessment>(fitted);
        const Outcome outcome = runProgram(
            {"run",
             saved({.settings = m_awkward.settings, .data = run.data, .runs = {std::make_shared<const Run>(run)}},
                   "off.hbproj")});
        QCOMPARE(outcome.status, 1);
        QVERIFY(outcome.output.contains("do not match"));
    }

    void reportsShowTextAsTyped() {
        const QString file = saved(m_awkward, "report.hbproj");
        QCOMPARE(runProgram({"run", file, "--report", path("r.txt")}).status, 1);
        QCOMPARE(runProgram({"run", file, "--report", path("r.html"), "--figures", path("figures")}).status, 0);
        QVERIFY(readBytes(path("figures/sweep.svg")).contains("&lt;yours&gt;"));
        const QString html = readBytes(path("r.html"));
        QVERIFY(!html.contains("<img") && !html.contains("<script") && !html.contains("Pruning trajectory"));
        QXmlStreamReader body(html.mid(html.indexOf("<body>")).chopped(qsizetype(strlen("</html>\n"))));
        body.readNextStartElement();
        const QString text = body.readElementText(QXmlStreamReader::IncludeChildElements);
        QVERIFY2(!body.hasError(), qPrintable(body.errorString()));

        QCOMPARE(runProgram({"run", file, "--report", path("r.pdf")}).status, 0);
        QVERIFY(readBytes(path("r.pdf")).contains("/FontFile2"));
        const QString pages = runProcess("pdftotext", {path("r.pdf"), "-"}).output;
        for (const QString& typed :
             awkwardClasses() + QStringList{"<b>Title</b> %1", "<script>é</script>", "Mine & <yours>", "Licheng Cui"})
            QVERIFY2(text.contains(typed) && pages.contains(typed), qPrintable(typed));
    }

    void methodsTellTheSettingsUsed() {
        const Project project =
            projectOf("sample:iris", optionsOf("seed=77 preset=paper C=2.5 rank=3 keep=5 repeats=2"));
        const QString text = methodsText(*project.runs[0]);
        const std::string version = programVersion();
        for (const char* fact : {version.c_str(), "seed 77", "\"paper\"", "C = 2.5.", "3 principal", "5 of 12",
                                 "3 stratified folds, 2 repeats", "[1]", "[2]"})
            QVERIFY2(text.contains(fact), fact);
    }

    void opensTheFirstFormat() {
        Project project = loadProject(QT_TESTCASE_SOURCEDIR "/app/format-1.hbproj");
        QVERIFY(findData(project).empty());
        const RunResult& run = project.runs.at(1)->result;
        QVERIFY(run.fitted && run.sweep && run.pruned && !run.trace.empty());
        QCOMPARE_GT(spreadOf(run.fitted->scores).mean, 0.8);
        for (const RunPointer& each : project.runs) // Its chart edits held for all runs.
            QCOMPARE(each->chartEdits.at("filters").at("y-title"), "2=Angle");
        QVERIFY(!reportPdf(buildReport(project)).isEmpty());
    }
};

QTEST_MAIN(TestProjects)
#include "test_projects.moc"
