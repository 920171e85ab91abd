#include "core/io/export/prediction_table.h"
#include "core/io/model_export.h"
#include "core/io/model_file.h"
#include "core/model/training.h"
#include "core/model/update.h"
#include "tests/core/io/reader_test.h"
#include "tests/core/io/sample_models.h"

#include <onnx/checker.h>
#include <onnx/shape_inference/implementation.h>

using namespace hebb;
using namespace hebb::fixtures;

namespace {

/// The model file with one member replaced, or removed if the bytes are empty.
std::string tampered(const Model& model, const std::string& name, const std::string& bytes) {
    std::vector<File> members = readArchive(File("m", encodeModel(model)));
    std::erase_if(members, [&name](const File& member) { return member.name() == name; });
    if (!bytes.empty())
        members.emplace_back(name, bytes);
    return writeZip(members, false);
}

std::string manifestWith(const Model& model, const char* before, const char* after) {
    const std::string text(readArchive(File("m", encodeModel(model))).front().bytes());
    return QByteArray::fromStdString(text).replace(before, after).toStdString();
}

QString refusalOf(const std::string& bytes) {
    try {
        (void)decodeModel(bytes, "m.hbmodel");
    } catch (const InputError& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

Dataset rowsOf(Dataset data, const Rows& rows) {
    data.values = MatrixD(std::get<MatrixD>(data.values)(rows, Eigen::indexing::all));
    const Targets targets = Targets::of(data, rows);
    data.labels = targets.labels;
    data.targets = targets.values;
    return data;
}

/// A fit of the readout alone on all rows, at the model's C.
MatrixD refitted(const Model& model, const Dataset& data) {
    const Rows rows = rowRange(0, data.rows());
    const MatrixF hidden = gather(hiddenOutputs(model, data, rows));
    const RowSource source = sourceOf(hidden);
    const Targets targets = Targets::of(data, rows);
    const RidgeOptions options{
        .C = model.readout.C, .intercept = model.options.preset == Preset::Tuned, .precise = true};
    const RidgeProblem problem(source, targets, std::array{int(model.nodes())}, options);
    return outputsOf(problem.solve(model.nodes()).readout, hidden);
}

} // namespace

class TestModelFiles : public QObject {
    Q_OBJECT

    static void addModels() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<int>("keep");
        QTest::addColumn<QString>("kind");
        const auto add = [](const char* settings, int keep, const char* kind) {
            QTest::addRow("%s, %d kept, %s", settings, keep, kind) << settings << keep << kind;
        };
        for (const char* method : {"method=elm", "method=iplelm", "method=celm", "method=pslelm", "method=hfmelm",
                                   "method=linear", "method=majority"})
            for (const char* kind : {"classes", "numbers", "images"})
                add(method, 0, kind);
        for (const char* activation : {"method=elm;activation=sigmoid", "method=elm;activation=tanh",
                                       "method=elm;activation=sine", "method=elm;activation=rbf"})
            add(activation, 5, "numbers");
        add("method=elm;nodes=6;C=inf;preset=paper", 0, "numbers");
        add("method=pslelm;rank=3", 0, "images");
        for (const int keep : {0, 1, 7})
            add("method=stack;layers=psl,psl:9,psl:4;merge=join;lambda=3", keep, "classes");
        add("method=hfmelm", 7, "images");
        add("method=conv", 0, "images");
        add("method=conv;mirror=true;stride=2;activation=tanh", 7, "images");
        add("method=stack;layers=conv:filters=5,conv:30,psl,psl", 0, "images");
    }

    static std::pair<Dataset, Model> fetchModel() {
        QFETCH(QString, settings);
        QFETCH(int, keep);
        QFETCH(QString, kind);
        Dataset data = kind == "images" ? stripedImages(90, {9, 7, 3})
                                        : mixedTable(120, kind == "classes" ? Task::Classification : Task::Regression);
        Model model = modelOf(data, settings.toStdString(), keep);
        return {std::move(data), std::move(model)};
    }

private slots:
    void reopenedModelPredictsTheSameBits_data() { addModels(); }
    void reopenedModelPredictsTheSameBits() {
        const auto [data, model] = fetchModel();
        const Scratch scratch;
        saveModel(model, scratch.path("m"));
        const Model reopened = loadModel(scratch.path("m"));
        const MatrixD outputs = predictAll(model, data);
        QVERIFY(predictAll(reopened, data) == outputs);
        QVERIFY(predict(reopened, data, std::array{53}) == outputs.row(53));
        QVERIFY(reopened.schema == model.schema);
        QVERIFY(resolvedSettings(reopened) == resolvedSettings(model));
        QVERIFY(encodeModel(reopened) == encodeModel(model));
    }

    void onnxGraphHasSoundTypesAndShapes_data() { addModels(); }
    void onnxGraphHasSoundTypesAndShapes() {
        onnx::ModelProto graph;
        QVERIFY(graph.ParseFromString(encodeOnnx(fetchModel().second)));
        onnx::checker::check_model(graph);
        onnx::shape_inference::InferShapes(graph, onnx::OpSchemaRegistry::Instance(),
                                           onnx::ShapeInferenceOptions{true, 1});
    }

    // These were written by release 0.1.0, with what it predicted. Add files for new formats; never replace these.
    void modelsOfEarlierReleasesStillOpen() {
        const std::string folder = QT_TESTCASE_SOURCEDIR "/core/io/saved";
        for (const auto& [name, source] : {std::pair("/table", "/table.csv"), {"/images", "/images.npy"}}) {
            const Model model = loadModel(folder + name + ".hbmodel");
            const MatrixD outputs = PredictionTable(model, readDatasetFor(model.schema, folder + source)).outputs();
            const MatrixD then = toMatrix<double>(decodeNpy(File::open(folder + name + "-scores.npy")));
            QVERIFY(outputs.size() == then.size() && outputs.isApprox(then, 1e-4));
        }
    }

    void modelWithoutTargetKeepsItsLayers() {
        const Dataset data = mixedTable(60, Task::None);
        const Model model = modelOf(data, "method=pslelm");
        const Model reopened = decodeModel(encodeModel(model), "m");
        const Rows rows = rowRange(0, 60);
        QVERIFY(gather(hiddenOutputs(reopened, data, rows)) == gather(hiddenOutputs(model, data, rows)));
        QVERIFY_THROWS_EXCEPTION(InputError, PredictionTable(reopened, data));
    }

    void faultsAreNamed() {
        const Model model = modelOf(mixedTable(60, Task::Classification), "method=hfmelm");
        const auto says = [&model](const std::string& name, const std::string& bytes, const char* words) {
            const QString message = refusalOf(tampered(model, name, bytes));
            return message.startsWith("m.hbmodel: ") && message.contains(words) ? QString() : words + (": " + message);
        };
        const auto width = model.preprocessor.width();
        QCOMPARE(says("model.json", "", "not a Hebbench model"), "");
        QCOMPARE(says("model.json", "{", "does not name the format"), "");
        QCOMPARE(says("model.json", manifestWith(model, "\"version\":2", "\"version\":3"), "newer release"), "");
        QCOMPARE(says("model.json", manifestWith(model, "\"low\"", "3"), "schema/classes"), "");
        QCOMPARE(says("model.json", manifestWith(model, "\"hfmelm\"", "\"other\""), "method"), "");
        QCOMPARE(says("layer1_bias.npy", "", "layer1_bias.npy: is missing"), "");
        QCOMPARE(says("readout_weights.npy", encodeNpy(MatrixD(MatrixD::Zero(23, 3))), "is 23x3 where 24x3"), "");
        QCOMPARE(says("layer0_slope.npy", encodeNpy(VectorF(VectorF::Constant(24, NAN))), "not finite"), "");
        QCOMPARE(says("feature_column.npy", encodeNpy(VectorD(VectorD::Constant(width, 5))), "out of range"), "");
        QCOMPARE(says("feature_category.npy", encodeNpy(VectorD(VectorD::Constant(width, 3))), "does not agree"), "");
        QCOMPARE(says("layer2_skip_from.npy", encodeNpy(VectorD(VectorD::Constant(1, 2))), "out of range"), "");
        QCOMPARE(says("layer2_skip_sources.npy", encodeNpy(VectorD(VectorD::Constant(24, 24))), "does not fit"), "");
        QCOMPARE(says("layer0_weights.npy", npy("<f4", "1000000000, 7", "abcd"), "cut short"), "");
        QVERIFY(refusalOf("a,b\n1,2\n").contains("not a Hebbench model"));
    }

    void damageNeverChangesAModelSilently() {
        const std::string bytes = encodeModel(modelOf(mixedTable(60, Task::Regression), "method=elm"));
        Random random(1);
        for (int trial = 0; trial < 200; ++trial) {
            std::string damaged = bytes;
            damaged[random.below(std::ssize(bytes))] ^= char(1 << random.below(8));
            if (trial % 4 == 0)
                damaged.resize(random.below(std::ssize(bytes)));
            QVERIFY(!refusalOf(damaged).isEmpty() || encodeModel(decodeModel(damaged, "m")) == bytes);
        }
    }

    void addedRowsEqualARefit_data() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<bool>("classes");
        for (const char* settings : {"method=elm", "method=hfmelm", "method=linear", "method=majority",
                                     "method=elm;preset=paper", "method=elm;nodes=100"})
            for (const bool classes : {true, false})
                QTest::addRow("%s %d", settings, int(classes)) << settings << classes;
    }
    void addedRowsEqualARefit() {
        QFETCH(QString, settings);
        QFETCH(bool, classes);
        const Dataset data = mixedTable(300, classes ? Task::Classification : Task::Regression);
        const Dataset first = rowsOf(data, rowRange(0, 80));
        Model model = withSums(modelOf(first, settings.toStdString()), first, rowRange(0, 80));
        for (const Rows& rows : {rowRange(80, 81), rowRange(81, 300)})
            model = withRowsAdded(decodeModel(encodeModel(model), "m"), rowsOf(data, rows));
        QCOMPARE_LT((predictAll(model, data) - refitted(model, data)).cwiseAbs().maxCoeff(), 1e-4);
    }

    void addedRowsMayBringAClass() {
        const Dataset data = mixedTable(300, Task::Classification);
        Rows known;
        Rows later;
        for (int row = 0; row < data.rows(); ++row)
            (row < 200 && data.labels[row] < 2 ? known : later).push_back(row);
        Dataset first = rowsOf(data, known);
        first.schema.classes.pop_back();
        const Model plain = modelOf(first, "method=elm");
        QVERIFY_THROWS_EXCEPTION(InputError, (void)withRowsAdded(plain, data));
        const Model model = withRowsAdded(withSums(plain, first, rowRange(0, first.rows())), rowsOf(data, later));
        QVERIFY(decodeModel(encodeModel(model), "m").schema.classes == data.schema.classes);
        QCOMPARE_LT((predictAll(model, data) - refitted(model, data)).cwiseAbs().maxCoeff(), 1e-4);
    }

    void tableSpeaksInTheUsersLabels() {
        const Model model = modelOf(mixedTable(300, Task::Classification), "method=elm;nodes=60");
        const Scratch scratch;
        const std::string path = scratch.write("new.csv", "SIZE,kind,time,one,colour,x\ns,low,1700000000,1,red,-2\n"
                                                          "l,,1700000000,1,grün,0\ns,other,,1,mauve,3\n");
        const PredictionTable table(model, readDatasetFor(model.schema, path));
        QCOMPARE(QString::fromStdString(table.csv(false)).remove('\r'), "prediction\nlow\n'=mid\n<high>\n");
        QVERIFY(table.csv(true).starts_with("prediction,score_low,score_=mid,score_<high>"));
        QCOMPARE(std::get<double>(table.cell(1, 2)), table.outputs()(1, 1));
        QCOMPARE(table.scoredRows(), (Rows{0, 2}));
        QCOMPARE(table.score(), 0.5);
    }

    void tableHasAColumnPerTarget() {
        Dataset data = mixedTable(40, Task::Regression);
        data.rowNames.assign(40, "one.png");
        const PredictionTable table(modelOf(data, "method=linear"), data);
        QCOMPARE(joinList(table.header(true)), "prediction_a, prediction_b, file");
        QCOMPARE(std::get<double>(table.cell(3, 1)), table.outputs()(3, 1));
        QCOMPARE(std::get<std::string>(table.cell(3, 2)), "one.png");
    }

    void exportFollowsTheEnding() {
        const Model model = modelOf(mixedTable(60, Task::Classification), "method=elm");
        const Scratch scratch;
        exportModel(model, scratch.path("m.NPZ"));
        const std::vector<File> arrays = readArchive(File::open(scratch.path("m.NPZ")));
        QVERIFY(decodeNpy(*findMember(arrays, "classes.npy")).texts == model.schema.classes);
        QVERIFY(decodeNpy(*findMember(arrays, "column1_categories.npy")).texts == model.schema.inputs[1].categories);
        QVERIFY(toMatrix<float>(decodeNpy(*findMember(arrays, "layer0_weights.npy"))) == model.layers[0].weights);
        QVERIFY_THROWS_EXCEPTION(UsageError, exportModel(model, scratch.path("m.txt")));
    }
};

QTEST_GUILESS_MAIN(TestModelFiles)
#include "test_model_files.moc"
