#include "core/io/model_file.h"
#include "core/io/read_dataset.h"
#include "core/layers/hebbian.h"
#include "core/layers/typed_learner.h"
#include "core/model/fit.h"

#include <QTemporaryDir>
#include <QTest>

namespace hebb {
namespace {

MatrixF samplesOf(Index count, Index inputs) {
    Random random(5);
    return MatrixF::NullaryExpr(count, inputs,
                                [&](Index, Index input) { return float(random.normal() / double(2 + input)); });
}

TypedLearner learned(const std::string& rule, const MatrixF& weights, const MatrixF& samples) {
    TypedLearner learner(parseRule(rule), weights);
    for (Index row = 0; row < samples.rows() && learner.learn(samples.row(row));)
        ++row;
    return learner;
}

} // namespace

class TestTypedRules : public QObject {
    Q_OBJECT
private slots:
    void typedRulesEqualTheBuiltInOnes() {
        for (const Index inputs : {1, 2, 64, 300}) {
            const MatrixF samples = samplesOf(500, inputs);
            const MatrixF start = unitRows(5, inputs, Random(1));
            for (const HebbianRule& rule : hebbianRules()) {
                if (!rule.online())
                    continue;
                MatrixF weights = start;
                rule.update(weights, samples, 0.02F);
                QCOMPARE_LT((learned(rule.name, start, samples).weights() - weights).norm() / weights.norm(), 1e-5F);
            }
        }
    }

    void linesRunInOrder_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QList<float>>("weights");
        // From the weights (1, 0) and (0, 2), on the sample (3, 4) twice.
        const auto row = [](const char* rule, const QList<float>& weights) { QTest::newRow(rule) << rule << weights; };
        row("dw = 1", {3, 2, 2, 4});
        row("w = w + x # a comment; w = 0\n", {7, 8, 6, 10});
        row("w = 5; dw = t", {6, 6, 6, 6});
        row("dw = x; dw = dw - mean(dw)", {0, 1, -1, 3});
        row("y = norm(x); w = y", {5, 5, 5, 5});
        row("dw = wins(y)*x", {1, 0, 6, 10});
        row("w = cumsum(w)", {1, 0, 2, 2});
        row("w = total(w)", {2, 4, 2, 4});
        row("w = sum(x*mean (x))", {24.5, 24.5, 24.5, 24.5});
        row("m = 1; w = m; dm = x", {4, 5, 4, 5});
        row("q = 2*q + 1; w = q*decay; decay = 2", {6, 6, 6, 6});
    }
    void linesRunInOrder() {
        QFETCH(QString, rule);
        const MatrixF weights = learned(rule.toStdString(), MatrixF{{1, 0}, {0, 2}}, MatrixF{{3, 4}, {3, 4}}).weights();
        QTEST(QList<float>(weights.data(), weights.data() + 4), "weights");
    }

    void aRuleMayBeWrittenAsInTextbooks_data() {
        QTest::addColumn<QString>("printed");
        QTest::addColumn<QString>("plain");
        const auto row = [](const char* printed, const char* plain) { QTest::newRow(printed) << printed << plain; };
        row("Oja", "oja");
        row("Δw = ηy(x − yw)", "oja");
        row("Δw_ij = η y_i [x_j - y_i w_ij]", "oja");
        row("dw/dt = η·y(t)·(y − θ)·x(t)\nτ dθ/dt = y² − θ", "bcm");
        row("y = w·x; w += η y x; w ← w/‖w‖", "dw = eta*y*x; w = w/norm(w)");
        row("∆ w = 2e-2 y x - 0.01y²w; w = w/|w|", "dw = 0.02*y*x - 0.01*y^2*w; w = w/norm(w)");
        row("dȳ = (y - ȳ)/τ; dw = η (y - ȳ) tanh(x)", "dybar = (y - ybar)/tau; dw = eta*(y - ybar)*tanh(x)");
        row("yy = y^2; dw = η (y > 0 and yy < 1) x", "dw = eta*(y > 0 and y^2 < 1)*x");
    }
    void aRuleMayBeWrittenAsInTextbooks() {
        QFETCH(QString, printed);
        QFETCH(QString, plain);
        const auto weights = [](const QString& rule) {
            return learned(rule.toStdString(), unitRows(2, 3, Random(1)), samplesOf(50, 3)).weights();
        };
        QVERIFY(weights(printed).isApprox(weights(plain)));
    }

    void aFaultIsPointedAt_data() {
        QTest::addColumn<QString>("marked"); // @ stands before the place.
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* marked, const char* cause) { QTest::newRow(marked) << marked << cause; };
        row("@ojas", "one of hebb");
        row("dw @eta*y*x", "a name, = and a formula");
        row("dw = eta@y*x", "write eta*y");
        row("Δw = η y² @foo(x)", "no function");
        row("Δw = η @φ(y) x", "no function");
        row("Δw = η @⟨y⟩ x", "no meaning");
        row("dw = eta @tanh y", "in brackets");
        row("dw = eta*y*@X", "small letters");
        row("theta = mean(@y^2); dw = (y - theta)*x", "mean over time");
        row("dw = sum(w*x)*@tan_h(y)", "no function");
        row("dw = sum@(w*(x)", "never closed");
        row("dw = @sum*x", "in brackets");
        row("dw = @system(1)", "no function");
        row("dw = y*x; @x = 1", "cannot set x");
        row("dw = @phi*x; phi = y^2", "Put that line first");
        row("dw = theta*x; @dtehta = y", "Nothing uses dtehta");
        row("dw = k*x; k = 1; @k = 2", "already has a value");
        row("y =@ w*x; dw = y", "one number for each neuron");
        row("@q = y", "No line changes the weights");
    }
    void aFaultIsPointedAt() {
        QFETCH(QString, marked);
        QFETCH(QString, cause);
        try {
            (void)parseRule(QString(marked).remove('@').toStdString());
            QFAIL("It was taken.");
        } catch (const ExpressionError& error) {
            QVERIFY2(QString(error.what()).contains(cause), error.what());
            QCOMPARE(qsizetype(error.position), marked.toUtf8().indexOf('@'));
        }
    }

    void anyTextIsRefusedOrRuns() {
        const std::vector<std::string> pieces{"w",     "x",       "y", "dw = ", "k",  "dk = ", "k = ", "2", "sum(",
                                              "wins(", "cumsum(", "(", ")",     "*",  "/",     "^",    "-", "; ",
                                              "#",     "\n",      "[", "]",     "\"", "<b>",   "η",    ",", "=",
                                              "1e999", "y = ",    "Δ", "‖",     "²",  "+=",    "/dt",  " "};
        Random random(1);
        int taken = 0;
        for (int trial = 0; trial < 4000; ++trial) {
            std::string text = rulePresets()[random.below(std::ssize(rulePresets()))].text;
            for (int edit = random.below(3); edit >= 0; --edit)
                text.replace(random.below(std::ssize(text)), random.below(3), pieces[random.below(std::ssize(pieces))]);
            try {
                QVERIFY(learned(text, unitRows(2, 3, random), samplesOf(3, 3)).weights().allFinite());
                ++taken;
            } catch (const ExpressionError& error) {
                QCOMPARE_LE(error.position, text.size());
            }
        }
        QCOMPARE_GT(taken, 100);
        QVERIFY_THROWS_EXCEPTION(ExpressionError, (void)parseRule("dw = " + std::string(100000, '(')));
    }

    void aParameterIsRewrittenInPlace() {
        const TypedRule rule = parseRule("dw = eta*y*(x - k*y*w); k = 2 # the decay");
        const TypedRule changed = parseRule(rule.with(rule.parameters.at(1), 0.25));
        QCOMPARE(printRule(parseRule(changed.with(changed.parameters.at(0), 0.5))),
                 "dw = eta*y*(x - k*y*w); eta = 0.5; k = 0.25");
        const TypedRule greek = parseRule("Δw = η y x; η = −0.5 # anti-Hebbian");
        QCOMPARE(greek.with(greek.parameters.at(0), 2), "Δw = η y x; η = 2 # anti-Hebbian");
        QCOMPARE(parseRule("dw = eta*y*(x - y*w); eta = 1").preset()->name, "oja");
    }

    void aBlowUpIsExplained() {
        const auto fault = [](const char* rule) {
            return QString::fromStdString(learned(rule, unitRows(1, 2, Random(1)), samplesOf(2000, 2)).fault());
        };
        QCOMPARE(fault("oja"), "");
        QVERIFY(fault("dw = y*x").contains("holds them back"));
        QVERIFY(fault("dw = 9*y*(x - y*w)").contains("lower the rate"));
        QVERIFY(fault("r = sqrt(y); dw = r*x/100").contains("r is no longer a finite number"));
    }

    void aTypedRuleTrainsALayerAndIsSaved() {
        const Dataset data = readDataset("sample:digits");
        const Split split{rowRange(0, 1200), rowRange(1200, data.rows())};
        const auto fitted = [&](const char* rule) {
            return fit(data, split,
                       withOptions(modelOptionTable(),
                                   {{"method", "pslelm"}, {"nodes", "12"}, {"rank", "12"}, {"rule", rule}}));
        };
        const auto accuracy = [&](const Model& model) {
            return Targets::of(data, split.test).score(predict(model, data, split.test));
        };
        const Model model = fitted("dw = eta*y*(x - cumsum(y*w))");
        QCOMPARE_GT(accuracy(model), accuracy(fitted("")) - 0.04);
        QCOMPARE_LT(accuracy(fitted("oja")), accuracy(model) - 0.1); // All its nodes find the same component.
        QVERIFY_THROWS_EXCEPTION(InputError, fitted("dw = y*x"));
        QVERIFY_THROWS_EXCEPTION(InputError, fitted("w = 0*x"));
        QVERIFY_THROWS_EXCEPTION(UsageError, fitted("dw = etta*y*x"));

        // A table has fewer inputs than nodes, and Sanger's rule would overshoot with a neuron for each node.
        const Dataset iris = readDataset("sample:iris");
        QCOMPARE(
            fit(iris, {rowRange(0, 150)}, {.method = Method::Pslelm, .rank = 100, .rule = "sanger"}).recipe[0].rank, 4);

        const QTemporaryDir folder;
        const std::string path = folder.filePath("typed.hbmodel").toStdString();
        saveModel(model, path);
        QCOMPARE(loadModel(path).options.rule, model.options.rule);
        QCOMPARE(accuracy(loadModel(path)), accuracy(model));
    }
};

} // namespace hebb

QTEST_GUILESS_MAIN(hebb::TestTypedRules)
#include "test_typed_rules.moc"
