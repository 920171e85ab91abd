#pragma once

#include "ui/pages/evaluate/evaluation_result.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QMenu;
class QPushButton;
class QStackedWidget;

namespace hebb {

class EvaluationView;
class ModelActions;
class WhatIfView;

/// How a model does on held-out or new rows, and the way to save, open and apply it. It costs nothing until shown.
class EvaluatePage : public QWidget {
    Q_OBJECT
public:
    explicit EvaluatePage(Document& document, QWidget* parent = nullptr);

    [[nodiscard]] ModelSession& models() { return m_models; }
    /// A submenu for models and one for predictions.
    void addActionsTo(QMenu& menu) const;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] QHBoxLayout* makeBar();
    [[nodiscard]] QWidget* makeProgress();
    void refresh();
    void showChoices();
    void showResult(const std::shared_ptr<const EvaluationResult>& result);
    void showText(const QString& text);
    [[nodiscard]] QString whyEmpty() const;

    Document& m_document;
    ModelSession m_models;
    EvaluationInput m_input;
    bool m_wantsNewRows = true;
    JobRunner m_jobs;

    ModelActions* m_actions;
    QComboBox* m_model;
    QComboBox* m_rows;
    QLabel* m_status;
    QLabel* m_summary;
    QLabel* m_text;
    EvaluationView* m_view;
    QStackedWidget* m_body;
    QPushButton* m_whatIf;
    WhatIfView* m_whatIfView;
};

} // namespace hebb
