#include "ui/lessons/web_page.h"

#include "core/io/files/file.h"
#include "ui/charts/export/animation.h"
#include "ui/charts/export/chart_export.h"
#include "ui/charts/export/gif_writer.h"
#include "ui/charts/render/chart_painter.h"
#include "ui/lessons/answers/answers.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/lesson_player.h"
#include "ui/lessons/text/maths.h"
#include "ui/lessons/text/paragraphs.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPainter>

// The page is resources/lessons/page.html and page.js, with the lesson as JSON between them.
namespace hebb {
namespace {

constexpr int framesPerStep = 25;
constexpr QSizeF stageSize(860, 500); ///< In the page's pixels, on a laptop.
constexpr double pixelRatio = 1.5;
constexpr int frameColours = 63; ///< Enough for smooth lines and heat maps, at a fraction of the size of full colour.

QString shortNumber(double value) {
    return QString::number(value, 'g', 4);
}

/// Turns Markdown into HTML. A formula is an SVG that refers to outlines, each of which the page holds once.
class HtmlWriter {
public:
    QString operator()(const std::string& markup) { return (*this)(QString::fromStdString(markup)); }

    QString operator()(const QString& markup) {
        QString html;
        for (const Paragraph& paragraph : paragraphsOf(markup)) {
            html += paragraph.display ? QString("<p class='display'>")
                                      : QString("<p class='indent%1'>").arg(paragraph.indent);
            if (!paragraph.bullet.isEmpty())
                html += QString("<span class='bullet'>%1</span>").arg(paragraph.bullet.toHtmlEscaped());
            for (const Paragraph::Run& run : paragraph.runs) {
                QString piece = run.maths ? svgOf(run.text, paragraph.display) : run.text.toHtmlEscaped();
                for (const auto& [on, tag] : {std::pair(run.code, "code"), {run.italic, "i"}, {run.bold, "b"}})
                    piece = on ? QString("<%1>%2</%1>").arg(tag, piece) : piece;
                html += piece;
            }
            html += "</p>";
        }
        return html;
    }

    [[nodiscard]] const QString& outlines() const { return m_definitions; }

private:
    int numberOf(const QPainterPath& outline) {
        QString path;
        for (int index = 0; index < outline.elementCount(); ++index) {
            const QPainterPath::Element at = outline.elementAt(index);
            path += QString("%1%2 %3").arg(QChar("MLC "[at.type]), shortNumber(at.x), shortNumber(at.y));
        }
        if (!m_numbers.contains(path)) {
            m_definitions += QString("<path id='g%1' d='%2'/>").arg(m_numbers.size()).arg(path);
            m_numbers.insert(path, int(m_numbers.size()));
        }
        return m_numbers[path];
    }

    QString svgOf(const QString& source, bool display) {
        const Formula formula = typeset(source, display);
        QString svg = QString("<svg role='img' aria-label=\"%1\" viewBox='0 %2 %3 %4' "
                              "style='width:%3em;vertical-align:%5em'>")
                          .arg(source.toHtmlEscaped(), shortNumber(-formula.ascent), shortNumber(formula.width),
                               shortNumber(formula.ascent + formula.descent), shortNumber(-formula.descent));
        for (const auto& [outline, place, colour] : formula.glyphs)
            svg += QString("<use href='#g%1' transform='matrix(%2 0 0 %3 %4 %5)' fill='%6'/>")
                       .arg(QString::number(numberOf(outline)), shortNumber(place.m11()), shortNumber(place.m22()),
                            shortNumber(place.dx()), shortNumber(place.dy()), seriesColour(colour).name());
        return svg + "</svg>";
    }

    QHash<QString, int> m_numbers;
    QString m_definitions;
};

/// One view through a step. Each frame holds only the pixels that differ from the frame before.
class Film {
public:
    explicit Film(const LessonView& view)
        : m_place(view.place), m_title(view.chart.title),
          m_size((QSizeF(m_place.width() * stageSize.width(), m_place.height() * stageSize.height()) * pixelRatio)
                     .toSize()) {}

    void add(int frame, const ChartSpec& chart) {
        QImage image(m_size, QImage::Format_RGB32);
        QPainter painter(&image);
        paintLayout(painter, chart,
                    layoutChart(chart, image.size(), {.fontSize = 13 * pixelRatio, .leastFontSize = 10 * pixelRatio}));
        painter.end();
        const int palette = m_last.isNull() ? 255 : frameColours; // The first frame holds all the lettering.
        if (image != m_last)
            m_patches.append(QJsonArray{frame, QString(pngBytes(changedPixels(image, m_last, palette)).toBase64())});
        m_last = image;
    }

    [[nodiscard]] QJsonObject json() const {
        return {{"title", m_title},
                {"place", QJsonArray{m_place.x(), m_place.y(), m_place.width(), m_place.height()}},
                {"width", m_size.width()},
                {"height", m_size.height()},
                {"patches", m_patches}};
    }

private:
    QRectF m_place;
    QString m_title;
    QSize m_size;
    QImage m_last;
    QJsonArray m_patches;
};

QString settingsInWords(const LessonFile& file, int step) {
    const OptionValues settings = settingsAt(file, step);
    QStringList words;
    for (const Knob& knob : kindAt(file, step).knobs) {
        const auto& [other, value] = knob.onlyWith;
        if ((!knob.folded || file.steps[step].settings.contains(knob.name)) &&
            (other.empty() || settings.at(std::string(other)) == value))
            words.append(QString::fromStdString(concat(knob.label, ": ", settings.at(knob.name))));
    }
    return words.join(" · ");
}

QJsonObject recorded(const LessonFile& file, int index, HtmlWriter& html, const Control& control) {
    const LessonStep& step = file.steps[index];
    const std::unique_ptr<Lesson> lesson = startedAt(file, index, control.quiet());
    const Timing timing = lesson->timing();
    const int length = step.stop > 0 ? step.stop : timing.length;

    std::vector<Film> films;
    QJsonArray frames;
    for (const int moment : momentsOf(length + 1, framesPerStep, !timing.ends)) {
        control.report("Recording the steps", double(frames.size()) / framesPerStep);
        lesson->advance(moment - lesson->position(), control.quiet());
        const Scene scene = lesson->scene();
        for (size_t view = 0; view < scene.views.size(); ++view) {
            if (view == films.size())
                films.emplace_back(scene.views[view]);
            films[view].add(int(frames.size()), scene.views[view].chart);
        }
        frames.append(QJsonObject{{"at", counterOf(*lesson)},
                                  {"formula", html(scene.formula)},
                                  {"numbers", html(scene.numbers)},
                                  {"warning", step.hints && scene.warning ? scene.warning->cause : QString()}});
        if (lesson->ended())
            break;
    }
    QJsonArray views;
    for (const Film& film : films)
        views.append(film.json());
    return {{"title", QString::fromStdString(step.title)}, {"text", html(step.text)}, {"paused", step.paused},
            {"settings", settingsInWords(file, index)},    {"views", views},          {"frames", frames}};
}

QJsonObject questionJson(const NumberedQuestion& numbered, HtmlWriter& html) {
    const Question& question = numbered.question;
    QJsonArray choices;
    for (const std::string& choice : question.choices)
        if (question.type == Question::Type::Choice)
            choices.append(QJsonObject{{"source", QString::fromStdString(choice)}, {"html", html(choice)}});
    return {{"number", QString::fromStdString(numbered.number)},
            {"step", numbered.step},
            {"source", QString::fromStdString(question.ask)},
            {"html", html(question.ask)},
            {"isNumber", question.type == Question::Type::Number},
            {"predict", question.predict},
            {"choices", choices},
            {"answer", question.answer ? QJsonValue(*question.answer) : QJsonValue()},
            {"tolerance", question.tolerance},
            {"right", html(verdictOn(question, true))},
            {"wrong", html(verdictOn(question, false))}};
}

QByteArray resource(const std::string& name) {
    const File file = File::open(":/lessons/" + name);
    return QByteArray::fromStdString(file.head(file.size()));
}

} // namespace

QByteArray webPageOf(const LessonFile& lesson, const Control& control) {
    HtmlWriter html;
    QJsonArray steps;
    const auto count = double(lesson.steps.size());
    for (int step = 0; step < std::ssize(lesson.steps); ++step)
        steps.append(recorded(lesson, step, html, control.part(step / count, (step + 1) / count)));
    QJsonArray questions;
    for (const NumberedQuestion& question : questionsOf(lesson))
        questions.append(questionJson(question, html));
    QJsonObject top{{"title", QString::fromStdString(lesson.title)},
                    {"summary", QString::fromStdString(lesson.summary)},
                    {"steps", steps},
                    {"questions", questions}};
    top["outlines"] = html.outlines();

    // With no "<" in it, the data cannot end its own element. The policy lets the page run this script and no other.
    const QByteArray data = QJsonDocument(top).toJson(QJsonDocument::Compact).replace('<', "\\u003c");
    const QByteArray script = resource("page.js");
    return resource("page.html")
        .replace("@HASH@", QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64())
        .replace("@SCRIPT@", script)
        .replace("@LESSON@", data);
}

} // namespace hebb
