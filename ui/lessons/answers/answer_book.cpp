#include "ui/lessons/answers/answer_book.h"

#include <QCryptographicHash>

#include <algorithm>

namespace hebb {

void AnswerBook::open(const LessonFile& lesson, bool preview) {
    m_questions = questionsOf(lesson);
    m_entries.assign(m_questions.size(), {});
    m_keys.clear();
    for (size_t index = 0; index < m_questions.size() && !preview; ++index) {
        // By its words and not its place, so that an answer survives a new edition of the lesson.
        const Question& question = m_questions[index].question;
        const std::string words = concat(lesson.title, '\n', question.ask, '\n', joinList(question.choices));
        QString key =
            "answers/" + QCryptographicHash::hash(QByteArray::fromStdString(words), QCryptographicHash::Sha1).toHex();
        while (m_keys.contains(key))
            key += '+';
        m_keys.append(key);
        const QStringList kept = m_settings.value(key).toStringList();
        m_entries[index] = {kept.value(0).toStdString(), kept.value(1) == "final"};
    }
}

std::vector<std::string> AnswerBook::answers() const {
    std::vector<std::string> all(m_entries.size());
    std::ranges::transform(m_entries, all.begin(), &Entry::answer);
    return all;
}

int AnswerBook::answered() const {
    return int(std::ranges::count_if(m_entries, [](const Entry& each) { return !trimmed(each.answer).empty(); }));
}

bool AnswerBook::awaitsPrediction(int step) const {
    for (size_t index = 0; index < m_questions.size(); ++index)
        if (m_questions[index].step == step && m_questions[index].question.predict && !m_entries[index].final)
            return true;
    return false;
}

void AnswerBook::set(size_t index, const Entry& entry) {
    m_entries.at(index) = entry;
    if (!m_keys.isEmpty())
        m_settings.setValue(m_keys[qsizetype(index)],
                            QStringList{QString::fromStdString(entry.answer), entry.final ? "final" : "open"});
    emit changed();
}

void AnswerBook::clear() {
    for (const QString& key : std::as_const(m_keys))
        m_settings.remove(key);
    m_entries.assign(m_entries.size(), {});
    emit changed();
}

} // namespace hebb
