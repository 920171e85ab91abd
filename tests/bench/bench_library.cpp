// Times through the library what no command times by itself, and prints one JSON object of seconds.
// bench_library MNIST_FOLDER [sanger]

#include "core/base/stopwatch.h"
#include "core/io/model_export.h"
#include "core/io/model_file.h"
#include "core/io/read_dataset.h"
#include "core/io/store/project_file.h"
#include "core/layers/hebbian.h"
#include "tests/bench/plain_sanger.h"
#include "ui/charts/export/chart_export.h"
#include "ui/results/report/report.h"
#include "ui/results/run_charts.h"

#include <QApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include <cstdio>

namespace hebb {
namespace {

double bestSeconds(const std::function<void()>& job) {
    double best = INFINITY;
    for (int run = 0; run < 5; ++run) {
        const Stopwatch watch;
        job();
        best = std::min(best, watch.seconds());
    }
    return best;
}

QJsonObject sangerEpoch(const Dataset& data) {
    const Rows rows = rowRange(0, std::min(30'000, data.rows()));
    const MatrixF samples = Preprocessor::learn(data, rows).apply(data, rows);
    const MatrixF start = unitRows(64, samples.cols(), Random(1));
    const double rate = 0.03 / double(samples.cols());
    MatrixF ours;
    MatrixF plain;
    const double seconds = bestSeconds([&] { ruleOf(Solver::Sanger).update(ours = start, samples, float(rate)); });
    const double peerSeconds = bestSeconds([&] {
        plain = start;
        plainSanger(plain.data(), int(plain.rows()), int(plain.cols()), samples.data(), int(samples.rows()),
                    float(rate));
    });
    return {{"seconds", seconds}, {"peer_seconds", peerSeconds}, {"gap", (ours - plain).norm() / plain.norm()}};
}

/// What is done with a whole run, as one press of Run leaves it.
QJsonObject afterRun(const std::string& source) {
    const Settings settings{.source = source};
    const auto data = std::make_shared<const Dataset>(readDataset(source));
    const RunResult result = runStages(
        *data, settings, {.stages = {true, true, true}, .keepModel = true, .watch = [](const RunResult&, RunEvent) {}});
    const Project project{
        .settings = settings, .data = data, .runs = {std::make_shared<const Run>(Run{1, result, data, true})}};
    const Model& model = *result.fitted->keptModel;
    const QTemporaryDir folder;
    const auto path = [&folder](const char* name) { return folder.filePath(name).toStdString(); };

    QJsonObject seconds;
    seconds["Predict one row"] = bestSeconds([&] { (void)predict(model, *data, rowRange(0, 1)); });
    seconds["Save a model"] = bestSeconds([&] { saveModel(model, path("m.hbmodel")); });
    seconds["Open a model"] = bestSeconds([&] { (void)loadModel(path("m.hbmodel")); });
    seconds["Export ONNX"] = bestSeconds([&] { exportModel(model, path("m.onnx")); });
    seconds["Save a project"] = bestSeconds([&] { saveProject(project, path("p.hbproj")); });
    seconds["Open a project"] = bestSeconds([&] { (void)loadProject(path("p.hbproj")); });
    seconds["Build every chart"] = bestSeconds([&] { (void)runCharts(result); });
    const std::vector<ChartSpec> charts = runCharts(result);
    for (const QString format : {"svg", "pdf", "png"})
        seconds["Export every chart as " + format.toUpper()] = bestSeconds([&] {
            for (const ChartSpec& chart : charts)
                exportChart(chart, folder.filePath("chart." + format));
        });
    for (const QString format : {"html", "pdf"})
        seconds["Report as " + format.toUpper()] =
            bestSeconds([&] { writeReport(project, folder.filePath("report." + format)); });
    return seconds;
}

} // namespace
} // namespace hebb

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const std::string images = QApplication::arguments().value(1, "sample:mnist").toStdString();
    QJsonObject figures{{"sanger", hebb::sangerEpoch(hebb::readDataset(images))}};
    if (QApplication::arguments().value(2) != "sanger") {
        figures["small"] = hebb::afterRun("sample:auto-mpg");
        figures["large"] = hebb::afterRun(images);
    }
    std::fputs(QJsonDocument(figures).toJson().constData(), stdout);
}
