#include "ui/lessons/answers/answers.h"

#include "core/io/export/csv_writer.h"
#include "core/io/files/atomic_file.h"
#include "core/io/files/file.h"
#include "ui/lessons/text/paragraphs.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr auto formatName = "hebbench-answers";
constexpr size_t mostBytes = 16 << 20;

struct Student {
    std::string name;
    std::string file;
    std::vector<std::string> answers; ///< In the order of the lesson's questions.
    std::vector<std::string> notes;
};

std::string textOf(const QJsonValue& object, const char* key) {
    return object[key].toVariant().toString().toStdString();
}

QJsonObject parse(const File& file) {
    const QJsonObject top =
        QJsonDocument::fromJson(QByteArray::fromStdString(file.head(std::min(file.size(), mostBytes)))).object();
    if (top["format"] != formatName || !top["answers"].isArray() || top["answers"].toArray().size() > 1000)
        file.fail("it is damaged, or is not a file of answers.");
    if (top["version"] != 1)
        file.fail("a newer Hebbench wrote it.");
    return top;
}

/// An answer belongs to the question with the same words, so that steps may be added or moved after a lesson was handed
/// out. Failing that it belongs to the one with the same number, so that a question may be reworded.
Student readStudent(const File& file, const LessonFile& lesson, const std::vector<NumberedQuestion>& questions) {
    const QJsonObject top = parse(file);
    QJsonArray given = top["answers"].toArray();
    Student student{std::string(trimmed(textOf(top, "name"))), file.name(), std::vector<std::string>(questions.size())};
    const auto take = [&](size_t index, const char* key, const std::string& value) {
        for (qsizetype place = 0; place < given.size(); ++place)
            if (textOf(given.at(place), key) == value) {
                student.answers[index] = textOf(given.takeAt(place), "answer");
                return true;
            }
        return false;
    };
    std::vector<size_t> unmatched;
    for (size_t index = 0; index < questions.size(); ++index)
        if (!take(index, "ask", questions[index].question.ask))
            unmatched.push_back(index);
    if (!unmatched.empty() && textOf(top, "lesson") != lesson.title)
        file.fail("it answers another lesson, ", inQuotes(textOf(top, "lesson")), '.');
    for (const size_t index : unmatched)
        student.notes.push_back(
            concat("question ", questions[index].number,
                   take(index, "question", questions[index].number) ? " was worded differently" : " was not asked"));
    for (size_t index = 0; index < questions.size(); ++index)
        if (const auto& [number, step, question] = questions[index];
            question.type == Question::Type::Choice && !student.answers[index].empty() &&
            std::ranges::count(question.choices, student.answers[index]) == 0)
            student.notes.push_back(concat("the answer to ", number, " is not among its choices"));
    if (student.name.empty())
        student.notes.emplace_back("it has no name");
    return student;
}

/// A question without its markup. A symbol is left as its name.
std::string plainText(const std::string& markup) {
    static const QRegularExpression styles(R"(\\color\{\d+\}|\\math[a-z]+|\\text|[\\{}])");
    QString text;
    for (const Paragraph& paragraph : paragraphsOf(QString::fromStdString(markup))) {
        for (const Paragraph::Run& run : paragraph.runs)
            text += run.maths ? QString(run.text).remove(styles) : run.text;
        text += ' ';
    }
    return text.simplified().toStdString();
}

std::string csvOf(const std::vector<Student>& students, const std::vector<NumberedQuestion>& questions) {
    CsvWriter csv;
    csv.text("Name").text("Score").text("Out of");
    double marks = 0;
    for (const auto& [number, step, question] : questions) {
        csv.text(concat(number, ' ', plainText(question.ask)));
        if (isRight(question, {})) {
            csv.text(number + " mark");
            ++marks;
        }
    }
    csv.text("File").text("Notes").endRow();
    for (const Student& student : students) {
        double score = 0;
        for (size_t index = 0; index < questions.size(); ++index)
            score += isRight(questions[index].question, student.answers[index]).value_or(false) ? 1 : 0;
        csv.text(student.name).number(score).number(marks);
        for (size_t index = 0; index < questions.size(); ++index) {
            csv.text(student.answers[index]);
            if (const std::optional<bool> right = isRight(questions[index].question, student.answers[index]))
                csv.number(*right ? 1 : 0);
        }
        csv.text(student.file).text(joinList(student.notes, "; ")).endRow();
    }
    return "\xEF\xBB\xBF" + csv.bytes(); // Without this mark, Excel misreads accented names.
}

} // namespace

std::vector<NumberedQuestion> questionsOf(const LessonFile& lesson) {
    std::vector<NumberedQuestion> all;
    for (int step = 0; step < std::ssize(lesson.steps); ++step)
        for (int count = 0; const Question& question : lesson.steps[step].questions)
            all.push_back({concat(step + 1, '.', ++count), step, question});
    return all;
}

std::optional<double> typedNumber(const std::string& text) {
    static const QRegularExpression extras(R"(^\s*\+?|\s*[%°]?\s*$)");
    static const QRegularExpression ambiguous(R"(^-?[1-9]\d{0,2},\d{3}$)"); // Is 1,000 one or a thousand?
    QString typed = QString::fromStdString(text).left(100).remove(extras).replace(u'−', '-');
    if (typed.contains(ambiguous))
        return std::nullopt;
    const std::optional<double> number = parseNumber(typed.replace(',', '.').toStdString());
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<bool> isRight(const Question& question, const std::string& answer) {
    if (!question.answer || question.type == Question::Type::Text)
        return std::nullopt;
    if (question.type == Question::Type::Choice)
        return *question.answer <= double(question.choices.size()) &&
               question.choices.at(size_t(*question.answer) - 1) == answer;
    const std::optional<double> number = typedNumber(answer);
    // In binary, 1.1 - 1 is a little more than 0.1.
    const double rounding = 1e-12 * (std::abs(*question.answer) + question.tolerance);
    return number && std::abs(*number - *question.answer) <= question.tolerance + rounding;
}

std::string verdictOn(const Question& question, bool right) {
    if (!question.answer || question.type == Question::Type::Text)
        return question.explanation;
    const auto choice = size_t(std::max(1.0, std::min(*question.answer, 100.0))) - 1;
    const std::string within = question.tolerance > 0 ? concat(" ± ", exactNumber(question.tolerance)) : "";
    const std::string answer = question.type == Question::Type::Number ? exactNumber(*question.answer) + within
                               : choice < question.choices.size()      ? question.choices[choice]
                                                                       : "";
    return concat(right ? "**✓ Right.**" : "**✗ No.** The answer is: " + answer, "\n\n", question.explanation);
}

void writeAnswers(const QString& path, const LessonFile& lesson, const std::string& name,
                  const std::vector<std::string>& answers) {
    const auto text = &QString::fromStdString;
    QJsonArray list;
    for (const auto& [number, step, question] : questionsOf(lesson))
        list.append(QJsonObject{
            {"question", text(number)}, {"ask", text(question.ask)}, {"answer", text(answers.at(list.size()))}});
    const QJsonObject top{{"format", formatName},
                          {"version", 1},
                          {"lesson", text(lesson.title)},
                          {"name", text(name)},
                          {"answers", list}};
    saveDocument(path.toStdString(), QJsonDocument(top).toJson(), path.endsWith(QString::fromUtf8(answersSuffix)));
}

ClassTable markClass(const LessonFile& lesson, const QString& folder, const Control& control) {
    const std::vector<NumberedQuestion> questions = questionsOf(lesson);
    if (questions.empty())
        throw InputError(concat("The lesson ", inQuotes(lesson.title), " has no questions."));
    if (!QFileInfo(folder).isDir())
        throw InputError(concat("There is no folder ", folder.toStdString(), '.'));
    ClassTable table;
    std::vector<Student> students;
    std::vector<std::string> others;
    for (QDirIterator files(QDir(folder).absolutePath(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        control.poll();
        const QString path = files.next();
        const std::string name = QDir(folder).relativeFilePath(path).toStdString();
        // Browsers and mail programs may add to a file's name, or change its suffix.
        if (!path.section('/', -1).contains(QString::fromUtf8(answersSuffix), Qt::CaseInsensitive) &&
            !path.endsWith(".json", Qt::CaseInsensitive) && !path.endsWith(".txt", Qt::CaseInsensitive)) {
            others.push_back(name);
            continue;
        }
        try {
            students.push_back(readStudent(File::open(path.toStdString(), name), lesson, questions));
        } catch (const InputError& error) {
            table.notes.push_back(concat("Left out ", error.what()));
        }
    }
    std::ranges::sort(table.notes);
    std::ranges::sort(others);
    if (!others.empty())
        table.notes.push_back(concat("Left out, as not files of answers: ", shortList(others), '.'));
    if (students.empty())
        throw InputError(concat(folder.toStdString(), " holds no answers to ", inQuotes(lesson.title), ". ",
                                joinList(table.notes, " ").substr(0, 1000)));

    const auto person = [](const Student& student) { return QString::fromStdString(student.name).toCaseFolded(); };
    std::ranges::sort(students, {}, [&](const Student& student) { return std::pair(person(student), student.file); });
    for (Student& student : students) {
        if (std::ranges::equal_range(students, person(student), {}, person).size() > 1)
            student.notes.emplace_back("another file has the same name in it");
        if (!student.notes.empty())
            table.notes.push_back(concat(student.file, ": ", joinList(student.notes, "; "), '.'));
    }
    table.students = int(students.size());
    table.csv = csvOf(students, questions);
    return table;
}

} // namespace hebb
