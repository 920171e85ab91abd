#pragma once

#include "ui/document/document.h"

#include <QWidget>

#include <array>

class QLabel;
class QProgressBar;
class QPushButton;

namespace hebb {

/// The score of the run on show, over those that it should be judged by. With no run, the offer to start one.
class ScorePanel : public QWidget {
    Q_OBJECT
public:
    explicit ScorePanel(Document& document, QWidget* parent = nullptr);

private:
    struct Row {
        QLabel* name;
        QProgressBar* bar;
        QLabel* value;
    };

    void showRun();
    void showScores(const RunResult& result, const Assessment& assessment);

    Document& m_document;
    QLabel* m_caption;
    QLabel* m_score;
    QLabel* m_spread;
    QLabel* m_note;
    QPushButton* m_run;
    std::array<Row, 4> m_rows{};
    /// What the scores on show were made from.
    std::tuple<std::shared_ptr<const Assessment>, std::shared_ptr<const Assessment>, std::shared_ptr<const Sweep>>
        m_scored;
};

} // namespace hebb
