// Equations, Markdown, and the scaling of a user's data.
#include "core/io/files/atomic_file.h"
#include "core/math/random.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/material/own_data.h"
#include "ui/lessons/text/markup.h"
#include "ui/lessons/text/markup_label.h"
#include "ui/lessons/text/paragraphs.h"

#include <QTemporaryDir>
#include <QTest>

#include <cmath>
#include <numeric>

namespace hebb {
namespace {

QRectF boundsOf(const Formula& formula, size_t glyph) {
    return formula.glyphs.at(glyph).place.mapRect(formula.glyphs.at(glyph).outline.boundingRect());
}

/// What a reader sees, with formulas in angle quotes.
QString seen(const QString& markup) {
    QStringList lines;
    for (const Paragraph& paragraph : paragraphsOf(markup)) {
        lines.append(paragraph.bullet);
        for (const Paragraph::Run& run : paragraph.runs)
            lines.last() += run.maths ? "«" + run.text + "»" : run.text;
    }
    return lines.join('\n');
}

QString jumble(Random& random, const QStringList& pieces, int most) {
    QString text;
    for (int count = 1 + random.below(most); count > 0; --count)
        text += pieces[random.below(pieces.size())];
    return text;
}

} // namespace

class TestLessonText : public QObject {
    Q_OBJECT
    QTemporaryDir m_folder;

private slots:
    void partsLieWhereMathematicsPutsThem() {
        const Formula scripts = typeset("x^a_e");
        QVERIFY(boundsOf(scripts, 1).bottom() < boundsOf(scripts, 2).top() && boundsOf(scripts, 2).bottom() > 0.1);
        QCOMPARE_LT(boundsOf(scripts, 1).height(), 0.8 * boundsOf(scripts, 0).height());
        const Formula fraction = typeset(R"(\frac{a}{bc})"); // The rule comes first.
        QCOMPARE_LT(boundsOf(fraction, 1).bottom(), boundsOf(fraction, 0).top());
        QCOMPARE_GT(boundsOf(fraction, 2).top(), boundsOf(fraction, 0).bottom());
        const Formula sum = typeset(R"(\sum_j^n)", true);
        QVERIFY(boundsOf(sum, 1).bottom() < boundsOf(sum, 0).top() &&
                boundsOf(sum, 2).top() > boundsOf(sum, 0).bottom());
        const Formula bracketed = typeset(R"(\left(\frac{a}{b}\right))", true);
        QCOMPARE_GE(boundsOf(bracketed, 0).height(), boundsOf(bracketed, 3).bottom() - boundsOf(bracketed, 2).top());
        QCOMPARE_GT(typeset("a-b").width, typeset("a").width + typeset("-b").width + 0.2); // A sign has no spaces.
        QCOMPARE(typeset(R"(\eta)").glyphs[0].outline, typeset("η").glyphs[0].outline);
        QVERIFY(typeset(R"(\mathbf{w})").glyphs[0].outline != typeset("w").glyphs[0].outline);
    }

    void aColouredTermIsSpacedAsAnyOther() {
        const Formula formula = typeset("a" + coloured(2, "-b") + "c");
        QCOMPARE(formula.width, typeset("a-bc").width);
        QVERIFY(formula.glyphs[0].colour == inkColour && formula.glyphs[2].colour == 2);
        QCOMPARE(formula.glyphs[3].colour, inkColour);
    }

    void aMistakeIsNamed() {
        QCOMPARE(mathsErrorIn(R"(Fine: $x$. Not: $\etta y$)"), R"(In $\etta y$, there is no command \etta.)");
        for (const QString& source : QStringList{"{a", "a}", "a^", "a^b^c", R"(\frac{a})", R"(\left(a)",
                                                 R"(\color{x}{a})", R"(\text{a)", QString(9000, '{')})
            QVERIFY2(!typeset(source).error.isEmpty(), qPrintable(source.left(20)));
    }

    void markdownKeepsWordsOnly() {
        QCOMPARE(seen("$a_1$ and $b_2*c*d$ cost $5 or $6, \\$x\\$ `$y$`"),
                 "«a_1» and «b_2*c*d» cost $5 or $6, $x$ $y$");
        QCOMPARE(seen("so $$a$$ then\n\n- b\n\n1. c"), "so \n«a»\n then\n•b\n1.c");
        QCOMPARE(seen("<img src=a.png> ![shown](a.png) [words](b.html) <script>x</script> &lt;b&gt;"),
                 "<img src=a.png> shown words <script>x</script> <b>");
        const std::vector<Paragraph::Run> runs = paragraphsOf("**a** *b* `c`").at(0).runs;
        QVERIFY(runs.at(0).bold && !runs.at(1).bold && runs.at(2).italic && runs.at(4).code && !runs.at(0).code);
    }

    void literalTextComesOutAsItWentIn() {
        Random random(1);
        for (int trial = 0; trial < 300; ++trial) {
            const QString text =
                "a" + jumble(random, QString("\\ $ * _ ` < > ! [ ] ( ) & amp; # { } ~ b").split(' '), 12);
            QCOMPARE(seen(literal(text)), text);
            QCOMPARE(typeset("\\text{" + literal(text) + "}").error, "");
        }
    }

    void anyTextCanBeShown() {
        const QStringList pieces =
            QString(R"($ $$ { } ^ _ \ \frac \left \right ( . \sqrt \hat \color{1} \text \sum \, x 1 )"
                    R"(- * ` ![ ]( > # 😀 &#xE000;)")
                .split(' ')
            << " " << "\n"
            << "\n- ";
        MarkupLabel label("text");
        label.resize(200, 100);
        Random random(2);
        QStringList texts{QString(9999, '>'), QString("- ").repeated(4000), QString("$x$ ").repeated(2400),
                          QString("[*").repeated(4000), QString("$a ").repeated(3000)};
        for (int trial = 0; trial < 400; ++trial)
            texts << "$" + jumble(random, pieces, 14) + "$";
        for (const QString& text : texts) {
            label.setMarkup(text);
            QVERIFY2(label.heightForWidth(200) < 100'000, qPrintable(text.left(80)));
            QVERIFY(!label.grab().isNull());
        }
    }

    void everyBundledFormulaIsSound() {
        for (const std::string& name : bundledLessons()) {
            const LessonFile lesson = loadLesson(name);
            std::vector<std::string> texts{lesson.challenge};
            for (const LessonStep& step : lesson.steps) {
                texts.push_back(step.text);
                for (const Question& question : step.questions)
                    texts.insert(texts.end(), {question.ask, question.explanation, joinList(question.choices)});
            }
            for (const std::string& text : texts)
                QCOMPARE(mathsErrorIn(QString::fromStdString(text)), "");
        }
    }

    void theTextOfVersion1StaysPlain() {
        const QString path = m_folder.filePath("old.hblesson");
        writeFileAtomically(path, "{\"format\": \"hebbench-lesson\", \"version\": 1, \"kind\": \"hebb\", \"steps\": "
                                  "[{\"text\": \"w_1*x*y costs $a$\\n- 2\\n===\\n\\n    # so\"}]}");
        const LessonStep step = loadLesson(path.toStdString()).steps.at(0);
        QCOMPARE(seen(QString::fromStdString(step.text)), "w_1*x*y costs $a$\n- 2\n===\n# so");
        QVERIFY(!step.paused);
    }

    void aTableGivesTheSameLessonInAnyUnits() {
        const auto read = [this](double unit, double offset) {
            Random random(3);
            std::string csv = "a,b,kind\n";
            for (int row = 0; row < 3000; ++row) {
                const double a = row == 0 ? 1e6 : 3 * random.normal();
                const double b = random.normal();
                csv += concat(exactNumber(offset + unit * a), ',', row == 3 ? "" : exactNumber(unit * b), ',',
                              b > 0 ? "up" : "down", '\n');
            }
            const QString path = m_folder.filePath(QString("%1.csv").arg(unit));
            writeFileAtomically(path, csv);
            return readOwnTable(path.toStdString());
        };
        const OwnTable plain = read(1, 0);
        const PointList points = scaledPoints(plain, 0, 1, 0);
        QCOMPARE(points.size(), size_t(mostLessonPoints - 1));
        double across = 0;
        double up = 0;
        for (const Point& point : points) {
            QCOMPARE_LE(std::max(std::abs(point.x), std::abs(point.y)), pointReach);
            across += point.x * point.x;
            up += point.y * point.y;
        }
        QCOMPARE_LT(std::abs(std::sqrt(across / up) - 3), 0.3); // The outlier has not flattened the cloud.
        for (const auto& [unit, offset] : {std::pair(1e-12, 0.0), {1e9, 5e10}}) {
            const PointList others = scaledPoints(read(unit, offset), 0, 1, 0);
            for (size_t index = 0; index < points.size(); ++index)
                QCOMPARE_LT(std::hypot(others.at(index).x - points[index].x, others[index].y - points[index].y), 1e-4);
        }
        const std::vector<float> values = scaledTable(plain).values;
        QCOMPARE_LT(std::abs(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / 4000 - 1), 1e-3);
    }

    void aPictureOfAnySizeFits() {
        for (const QSize size : {QSize(4, 6), QSize(3000, 2000), QSize(900, 2)}) {
            QImage image(size, QImage::Format_RGB32);
            image.fill(Qt::gray);
            QVERIFY(image.save(m_folder.filePath("a.png")));
            const Picture picture = readPicture(m_folder.filePath("a.png").toStdString());
            QVERIFY(std::min(picture.width, picture.height) >= leastPictureSide);
            QVERIFY(std::max(picture.width, picture.height) <= mostPictureSide);
        }
    }
};

} // namespace hebb

QTEST_MAIN(hebb::TestLessonText)
#include "test_lesson_text.moc"
