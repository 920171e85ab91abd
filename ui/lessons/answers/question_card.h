#pragma once

#include "ui/theme/parts.h"

#include <functional>

class QPushButton;

namespace hebb {

class AnswerBook;
class MarkupLabel;

/// One question of the book, with the means to answer it, and then the verdict.
class QuestionCard : public Card {
    Q_OBJECT
public:
    QuestionCard(AnswerBook& book, size_t index);

    /// The verdict on a prediction waits until the step has run.
    void setHasRun(bool hasRun);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addChoices();
    void addField();
    void commit();
    void showEntry();
    [[nodiscard]] QString verdict() const;

    AnswerBook& m_book;
    size_t m_index;
    bool m_hasRun = false;
    std::function<void(const QString& answer, bool final)> m_showAnswer;
    QPushButton* m_commit;
    MarkupLabel* m_verdict;
};

} // namespace hebb
