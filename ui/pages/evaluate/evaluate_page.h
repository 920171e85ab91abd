#pragma once

#include "ui/pages/evaluate/findings.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QMenu;
class QStackedWidget;

namespace hebb {

class FindingsView;
class ModelActions;

/// How a model does on held-out or new rows, and the way to save, open and apply it. It costs nothing until shown.
class EvaluatePage : public QWidget {
    Q_OBJECT
public:
    explicit EvaluatePage(Document& document, QWidget* parent = nullptr);

    [[nodiscard]] ModelDesk& desk() { return m_desk; }
    /// A submenu for models and one for predictions.
    void addActionsTo(QMenu& menu) const;

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] QHBoxLayout* makeBar();
    [[nodiscard]] QWidget* makeProgress();
    void refresh();
    void showChoices();
    void showFindings(const std::shared_ptr<const Findings>& findings);
    void showText(const QString& text);
    [[nodiscard]] QString whyEmpty() const;

    Document& m_document;
    ModelDesk m_desk;
    Subject m_subject;
    bool m_wantsNewRows = true;
    JobRunner m_jobs;

    ModelActions* m_actions;
    QComboBox* m_model;
    QComboBox* m_rows;
    QLabel* m_status;
    QLabel* m_summary;
    QLabel* m_text;
    FindingsView* m_view;
    QStackedWidget* m_body;
};

} // namespace hebb
