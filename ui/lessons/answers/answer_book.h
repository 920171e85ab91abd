#pragma once

#include "ui/lessons/answers/answers.h"

#include <QObject>
#include <QSettings>

namespace hebb {

/// The reader's answers to the open lesson. Each change goes to the user's settings, so they are there next time.
class AnswerBook : public QObject {
    Q_OBJECT
public:
    struct Entry {
        std::string answer;
        bool final = false; ///< It was committed to, and cannot be changed.
    };

    /// The answers to a preview start blank and are not kept.
    void open(const LessonFile& lesson, bool preview);

    [[nodiscard]] const std::vector<NumberedQuestion>& questions() const { return m_questions; }
    [[nodiscard]] const Entry& entry(size_t index) const { return m_entries.at(index); }
    [[nodiscard]] std::vector<std::string> answers() const;
    [[nodiscard]] int answered() const;
    [[nodiscard]] bool awaitsPrediction(int step) const;

    void set(size_t index, const Entry& entry);
    void clear();

signals:
    void changed();

private:
    std::vector<NumberedQuestion> m_questions;
    std::vector<Entry> m_entries;
    QStringList m_keys; ///< In the settings; none for a preview.
    QSettings m_settings;
};

} // namespace hebb
