#include "core/io/model_export.h"
#include "core/io/read_dataset.h"
#include "core/model/confidence.h"
#include "core/model/model_graph.h"
#include "tests/core/io/reader_test.h"
#include "tests/core/io/sample_models.h"

#include <QProcess>
#include <QStandardPaths>

using namespace hebb;
using namespace hebb::fixtures;

namespace {

/// What a program prints. If it fails, so does the test.
QByteArray outputOf(const QString& program, const QStringList& arguments, const QByteArray& input = {}) {
    QProcess process;
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        QTest::qFail(qPrintable(program + ": " + process.readAllStandardError()), __FILE__, __LINE__);
    return process.readAllStandardOutput();
}

/// Compiles a program that includes the model's header, and returns its path.
QString compiled(const Scratch& scratch, const Model& model, const std::string& code, QStringList flags = {},
                 const QString& compiler = "gcc") {
    exportModel(model, scratch.path("model.h"));
    QString program = QString::fromStdString(scratch.path("program"));
    flags << "-std=c99" << "-pedantic" << "-Wall" << "-Wextra" << "-Wshadow" << "-Werror" << "-o" << program
          << QString::fromStdString(scratch.write("main.c", "#include \"model.h\"\n" + code)) << "-lm";
    outputOf(compiler, flags);
    return program;
}

/// Runs `call` on each row. It fills `outputs`, which has so many numbers.
MatrixD resultsInC(const Model& model, const Dataset& data, Index width, const std::string& call,
                   const QStringList& flags = {}) {
    const Scratch scratch;
    const std::string code = concat("#include <stdio.h>\nint main(void) {\n"
                                    "double row[HEBBENCH_INPUTS];\nhebbench_real inputs[HEBBENCH_INPUTS], outputs[",
                                    width,
                                    "];\nwhile (fread(row, sizeof row, 1, stdin)) {\n"
                                    "for (int k = 0; k < HEBBENCH_INPUTS; ++k) inputs[k] = row[k];\n",
                                    call, ";\nfor (int k = 0; k < ", width,
                                    "; ++k) { row[0] = outputs[k]; fwrite(row, sizeof *row, 1, stdout); }\n}}\n");
    const MatrixD inputs = inputsOf(data, rowRange(0, data.rows()));
    const QByteArray bytes = outputOf(compiled(scratch, model, code, flags), {},
                                      {reinterpret_cast<const char*>(inputs.data()), inputs.size() * 8});
    MatrixD results = MatrixD::Constant(data.rows(), width, INFINITY);
    std::copy_n(bytes.data(), std::min<Index>(bytes.size(), results.size() * 8),
                reinterpret_cast<char*>(results.data()));
    return results;
}

double distance(const MatrixD& a, const MatrixD& b) {
    return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

/// The sample table with a time that floats can hold exactly, far from zero, and with heavy tails in x.
Dataset floatTable(int rows, Task task) {
    Dataset data = mixedTable(rows, task);
    auto& values = std::get<MatrixD>(data.values);
    values.col(3).array() -= 1.7e9 - 1e5;
    values.col(0) = values.col(0).array().cube();
    values = values.cast<float>().cast<double>();
    return data;
}

} // namespace

class TestCHeader : public QObject {
    Q_OBJECT

    static void addModels() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<int>("keep");
        QTest::addColumn<QString>("kind");
        const auto add = [](const std::string& settings, int keep, const char* kind) {
            QTest::addRow("%s, %d kept, %s", settings.c_str(), keep, kind)
                << QString::fromStdString(settings) << keep << kind;
        };
        for (const MethodInfo& method : methods())
            for (const char* kind : {"classes", "numbers", "images"})
                if (!isRival(method.method) && method.method != Method::Stack &&
                    (method.method != Method::Conv || kind == std::string("images")))
                    add("method=" + method.name, 0, kind);
        for (const char* activation : {"sigmoid", "tanh", "sine", "rbf"})
            add(concat("method=elm;activation=", activation), 5, "numbers");
        add("method=elm;costs=low=5;threshold=<high>=0.1", 0, "classes");
        add("method=elm;nodes=6;preset=paper", 0, "numbers");
        add("method=stack;layers=psl:20:spread:direct", 0, "numbers");
        for (const int keep : {1, 7})
            add("method=stack;layers=psl,psl:9,psl:4;merge=join;lambda=3", keep, "classes");
        add("method=conv;mirror=true;stride=2;activation=tanh", 7, "images");
        add("method=stack;layers=conv:filters=5,conv:30,psl,psl", 0, "images");
    }

    static std::pair<Dataset, Model> fetchModel() {
        QFETCH(QString, settings);
        QFETCH(int, keep);
        QFETCH(QString, kind);
        Dataset data = kind == "images" ? stripedImages(90, {9, 7, 3})
                                        : floatTable(120, kind == "classes" ? Task::Classification : Task::Regression);
        Model model = modelOf(data, settings.toStdString(), keep);
        if (auto* values = std::get_if<MatrixD>(&data.values)) { // What training never saw.
            values->row(0).setConstant(NAN);
            values->row(1).setConstant(1e20);
            values->row(2) << -40, 3, 2, 1e5 + 5, 7;
        }
        return {std::move(data), std::move(model)};
    }

    /// The bytes of flash and of RAM in a program for a Cortex-M4F that only predicts, libm included.
    static std::pair<double, double> sizeOnCortex(const Model& model) {
        const Scratch scratch;
        const QString program =
            compiled(scratch, model, "void run(const float *in, float *out) { hebbench_predict(in, out); }\n",
                     QString("-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os -Wdouble-promotion "
                             "-nostartfiles --specs=nano.specs -Wl,--gc-sections,-e,run")
                         .split(' '),
                     "arm-none-eabi-gcc");
        const QList<QByteArray> words = outputOf("arm-none-eabi-size", {program}).simplified().split(' ');
        return {words.value(6).toDouble() + words.value(7).toDouble(), words.value(8).toDouble()};
    }

private slots:
    void agreesWithPredict_data() { addModels(); }
    void agreesWithPredict() {
        const auto [data, model] = fetchModel();
        const MatrixD expected = predictAll(model, data);
        const Index width = expected.cols();
        if (model.schema.task == Task::Regression) {
            QCOMPARE_LT(distance(resultsInC(model, data, width, "hebbench_predict(inputs, outputs)"), expected), 1e-4);
            return;
        }
        const MatrixD found = resultsInC(model, data, 2 * width + 1,
                                         "outputs[2 * HEBBENCH_OUTPUTS] = hebbench_predict(inputs, outputs);"
                                         "hebbench_probabilities(inputs, outputs + HEBBENCH_OUTPUTS)");
        QCOMPARE_LT(distance(found.leftCols(width), expected), 1e-4);
        QCOMPARE_LT(distance(found.middleCols(width, width), probabilities(model, expected)), 1e-4);
        QCOMPARE(std::vector<int>(found.col(2 * width).begin(), found.col(2 * width).end()),
                 decidedClasses(model, expected));
    }

    void statedSizesHoldOnACortexM_data() { addModels(); }
    void statedSizesHoldOnACortexM() {
        if (QStandardPaths::findExecutable("arm-none-eabi-gcc").isEmpty())
            QSKIP("There is no compiler for a Cortex-M.");
        const Model model = fetchModel().second;
        const auto [flash, ram] = sizeOnCortex(model);
        const Footprint stated = footprintOf(model);
        QCOMPARE_LE(flash, stated.flash());
        QCOMPARE_GT(flash, stated.flash() - 3000);
        QCOMPARE_LE(ram, stated.ram + 16); // errno
    }

    void keepsTheThresholdAndTheProbabilities() {
        const Dataset data = floatTable(120, Task::Classification);
        Model model = modelOf(data, "method=elm");
        model.options.threshold = model.schema.classes.back() + "=0.1";
        const MatrixD scores = predictAll(model, data);
        const Index width = scores.cols();
        const MatrixD found =
            resultsInC(model, data, width + 1, "outputs[HEBBENCH_OUTPUTS] = hebbench_probabilities(inputs, outputs)");
        QCOMPARE_LT(distance(found.leftCols(width), probabilities(model, scores)), 1e-3);
        QCOMPARE(std::vector<int>(found.col(width).begin(), found.col(width).end()), decidedClasses(model, scores));
    }

    void doublesKeepWhatFloatsLose() {
        const Dataset data = mixedTable(120, Task::Regression);
        const Model model = modelOf(data, "method=elm");
        QVERIFY(encodeCHeader(model).find("too coarse for these inputs: 3.") != std::string::npos);
        QCOMPARE_LT(
            distance(resultsInC(model, data, 2, "hebbench_predict(inputs, outputs)", {"-DHEBBENCH_DOUBLE", "-O2"}),
                     predictAll(model, data)),
            1e-4);
    }

    void valueOnTheEdgeOfABinLiesInOne() {
        Dataset data = floatTable(60, Task::Regression);
        data.schema.inputs[0].bins = 3;
        auto column = std::get<MatrixD>(data.values).col(0);
        column.setLinSpaced(0, 118);
        const Model model = modelOf(data, "method=linear");
        column.array() += 1;
        QCOMPARE_LT(distance(resultsInC(model, data, 2, "hebbench_predict(inputs, outputs)"), predictAll(model, data)),
                    1e-4);
    }

    void modelWithoutTargetGivesItsFeatures() {
        const Dataset data = floatTable(60, Task::None);
        const Model model = modelOf(data, "method=pslelm");
        const MatrixD features = gather(hiddenOutputs(model, data, rowRange(0, 60))).cast<double>();
        QCOMPARE_LT(distance(resultsInC(model, data, model.nodes(), "hebbench_predict(inputs, outputs)"), features),
                    1e-4);
    }

    void textStaysText() {
        const std::string odd = "*/ \"a\\\n#error ?\?/ $BODY$ {0} @ %s \u202E é1\\";
        Dataset data = floatTable(60, Task::Classification);
        data.name = data.schema.inputs[1].name = data.schema.inputs[1].categories[2] = data.schema.classes[1] = odd;
        const Scratch scratch;
        const QString program = compiled(scratch, modelOf(data, "method=elm"), R"(#include <stdio.h>
            int main(void) {
                const char *name = hebbench_input_name(1);
                printf("%s|%s|%g %g %g", name, hebbench_output_name(1), hebbench_category(1, name),
                       hebbench_category(4, "l"), hebbench_category(1, "re"));
                return hebbench_input_name(5) || hebbench_output_name(-1);
            })");
        QCOMPARE(outputOf(program, {}).toStdString(), concat(odd, "|", odd, "|2 1 nan"));
    }

    void pruningKeepsTheMostNodesThatFit() {
        const Dataset data = readDataset("sample:auto-mpg");
        const Split all{rowRange(0, data.rows())};
        const Model model = modelOf(data, "method=elm;activation=sigmoid;nodes=200");
        const Trajectory path = pruningTrajectory(model, data, all, {.kilobytes = 6});
        const Model pruned = prunedModel(model, data, all, path, *path.chosen);
        QCOMPARE_LE(footprintOf(pruned).flash(), 6000);
        QCOMPARE_GT(footprintOf(prunedModel(model, data, all, path, *path.chosen + 1)).flash(), 6000);
        QCOMPARE_LT(
            distance(resultsInC(pruned, data, 1, "hebbench_predict(inputs, outputs)"), predictAll(pruned, data)), 1e-4);
        QCOMPARE(pruningTrajectory(model, data, all, {.keep = 5, .kilobytes = 6}).chosen, 5);
        QCOMPARE(pruningTrajectory(model, data, all, {.kilobytes = 500}).chosen, 200);
        QVERIFY_THROWS_EXCEPTION(InputError, (void)pruningTrajectory(model, data, all, {.kilobytes = 0.5}));
    }
};

QTEST_GUILESS_MAIN(TestCHeader)
#include "test_c_header.moc"
