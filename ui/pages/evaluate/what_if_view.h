#pragma once

#include "core/study/dependence.h"
#include "ui/document/job_runner.h"

#include <QSplitter>

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QToolButton;

namespace hebb {

class CaseForm;
class ChartCard;
class Document;
class ModelSession;

/// What the session's model has learned: its answer for a case that is typed in, beside the effect of an input or two.
class WhatIfView : public QSplitter {
    Q_OBJECT
public:
    WhatIfView(Document& document, ModelSession& models, QWidget* parent = nullptr);

    /// Whether the model has an answer, and inputs that can be typed.
    [[nodiscard]] static bool suits(const Model* model);
    /// Takes up the session's model, if it is another one. The case stays if the inputs are the same.
    void refresh();

private:
    struct Setting;

    [[nodiscard]] QWidget* makeCaseCard();
    void take(std::shared_ptr<const Setting> setting);
    void showAnswer();
    [[nodiscard]] std::vector<int> chosenInputs() const;
    void measure();
    void showChart();
    void addToRun();

    Document& m_document;
    ModelSession& m_models;
    std::shared_ptr<const Model> m_wanted;
    std::shared_ptr<const Setting> m_setting;
    std::optional<Dependence> m_dependence;
    JobRunner m_settingJobs;
    JobRunner m_jobs;

    QLabel* m_answer;
    QLabel* m_detail;
    QDoubleSpinBox* m_level;
    CaseForm* m_form;
    ChartCard* m_chart;
    QComboBox* m_first;
    QComboBox* m_second;
    QComboBox* m_output;
    QToolButton* m_keep;
};

} // namespace hebb
