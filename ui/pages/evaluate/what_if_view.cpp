#include "ui/pages/evaluate/what_if_view.h"

#include "core/io/export/prediction_table.h"
#include "core/model/confidence.h"
#include "ui/pages/evaluate/case_form.h"
#include "ui/pages/evaluate/controls.h"
#include "ui/pages/evaluate/model_session.h"
#include "ui/results/dependence_chart.h"
#include "ui/results/evaluation.h"
#include "ui/theme/parts.h"
#include "ui/widgets/chart_card.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr size_t mostListed = 4;

QString numberText(double value) {
    return std::abs(value) >= 1e3 && std::abs(value) < 1e9 ? QString::number(value, 'f', 0)
                                                           : QString::number(value, 'g', 4);
}

/// Rounding never makes it certain.
QString percentText(double chance) {
    return chance < 0.001 ? "< 0.1%" : chance > 0.999 ? "> 99.9%" : QString::number(100 * chance, 'f', 1) + '%';
}

/// The answer, and how sure the model is of it.
std::pair<QString, QString> answerTexts(const Model& model, const VectorD& values, double level) {
    const Schema& schema = model.schema;
    const Dataset data{.values = MatrixD(values)};
    const MatrixD outputs = predict(model, data, Rows{0});
    QStringList details;
    if (!model.calibration)
        details << QString::fromStdString(whyUncalibrated(model, schema.task));
    if (schema.task == Task::Classification) {
        const MatrixD chances = model.calibration ? probabilities(model, outputs) : MatrixD();
        Rows labels = rowRange(0, int(chances.cols()));
        std::ranges::stable_sort(labels, std::greater(), [&chances](int label) { return chances(0, label); });
        labels.resize(std::min(labels.size(), mostListed));
        for (const int label : labels)
            details << QString::fromStdString(schema.classes[label]) + ": " + percentText(chances(0, label));
        const int decided = decidedClasses(model, outputs).front();
        return {QString::fromStdString(schema.classes[decided]),
                details.join(", ") + (labels.empty() || decided == labels.front()
                                          ? ""
                                          : QObject::tr(". The threshold, costs or class weights decide."))};
    }
    const Intervals ends = model.calibration ? intervals(model, data, Rows{0}, outputs, level) : Intervals();
    QStringList numbers;
    for (Index target = 0; target < std::min<Index>(outputs.cols(), mostListed); ++target) {
        const OwnUnits own(schema, target);
        numbers << numberText(own(outputs(0, target)));
        if (model.calibration)
            details << QObject::tr("%1 from %2 to %3")
                           .arg(QString::fromStdString(own.name()), numberText(own(ends.lower(0, target))),
                                numberText(own(ends.upper(0, target))));
    }
    return {numbers.join(", "), details.join("; ")};
}

} // namespace

/// A model with the rows that it is averaged over, made on a worker.
struct WhatIfView::Setting {
    Setting(std::shared_ptr<const Model> shown, const Dataset* data, const Control& control)
        : model(std::move(shown)), real(data != nullptr), rows(real ? backgroundRows(*data) : standInRows(*model)),
          grids(std::min<size_t>(rows.cols(), CaseForm::mostFields)) {
        double greatest = 0;
        for (int input = 0; input < std::ssize(grids); ++input) {
            const std::vector<double>& grid = grids[input] = dependenceGrids(model->schema, rows, {input}).front();
            const MatrixD means = partialDependence(*model, rows.topRows(std::min<Index>(rows.rows(), 10)), {input},
                                                    {{grid.front(), grid[grid.size() / 2], grid.back()}}, control)
                                      .means;
            if (const double effect = (means.colwise().maxCoeff() - means.colwise().minCoeff()).sum();
                effect > greatest) {
                greatest = effect;
                strongest = input;
            }
        }
    }

    std::shared_ptr<const Model> model;
    bool real; ///< Otherwise the rows only stand in for data, and are not worth averaging.
    MatrixD rows;
    std::vector<std::vector<double>> grids; ///< Of the inputs that have a field.
    int strongest = 0;                      ///< The input to show first.
};

WhatIfView::WhatIfView(Document& document, ModelSession& models, QWidget* parent)
    : QSplitter(parent), m_document(document), m_models(models),
      m_answer(makeParagraph(TextRole::Headline, "caseAnswer")), m_detail(makeParagraph(TextRole::Muted, "caseDetail")),
      m_level(levelBox("caseLevel")), m_form(new CaseForm), m_chart(new ChartCard(document, "dependenceCard")),
      m_first(chooser("dependenceFirst", tr("The input whose effect is drawn"), 6)),
      m_second(chooser("dependenceSecond", tr("A second input, for a map of both"), 6)),
      m_output(chooser("dependenceOutput", tr("The class or target that is drawn"), 6)),
      m_keep(namedControl<QToolButton>("keepDependence", tr("Add the mean effect to the run's figures and report"))) {
    addWidget(makeCaseCard());
    addWidget(m_chart);
    setChildrenCollapsible(false);
    setSizes({3800, 6200});
    m_keep->setText(tr("Add to report"));
    m_keep->setAutoRaise(true);
    for (QComboBox* box : {m_first, m_second, m_output})
        m_chart->addControl(box, 4);
    m_chart->addControl(m_keep);

    for (QComboBox* box : {m_first, m_second})
        connect(box, &QComboBox::activated, this, &WhatIfView::measure);
    connect(m_output, &QComboBox::activated, this, &WhatIfView::showChart);
    connect(m_keep, &QToolButton::clicked, this, &WhatIfView::addToRun);
    connect(m_form, &CaseForm::changed, this, &WhatIfView::showAnswer);
    connect(m_form, &CaseForm::changed, this, &WhatIfView::showChart);
    connect(m_level, &QDoubleSpinBox::valueChanged, this, &WhatIfView::showAnswer);
    for (JobRunner* jobs : {&m_settingJobs, &m_jobs})
        connect(jobs, &JobRunner::failed, this,
                [this](const QString& message) { m_chart->setPlaceholder({}, message); });
}

QWidget* WhatIfView::makeCaseCard() {
    auto* typical =
        namedControl<QToolButton>("typicalCase", tr("Set each input to its median or its commonest category"));
    typical->setText(tr("Typical case"));
    typical->setAutoRaise(true);
    connect(typical, &QToolButton::clicked, this, [this] {
        if (m_setting)
            m_form->setValues(typicalCase(m_setting->model->schema, m_setting->rows));
    });
    for (QLabel* label : {m_answer, m_detail})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_detail->setMinimumHeight(2 * fontMetrics().lineSpacing()); // The fields stay still while it changes.
    m_detail->setAlignment(Qt::AlignTop);
    auto* footer = new QHBoxLayout;
    footer->addWidget(typical);
    footer->addStretch();
    footer->addWidget(m_level);
    auto* card = new Card;
    card->column().addWidget(makeLabel(TextRole::Section, tr("The answer for this case")));
    card->column().addWidget(m_answer);
    card->column().addWidget(m_detail);
    card->column().addWidget(m_form, 1);
    card->column().addLayout(footer);
    return card;
}

bool WhatIfView::suits(const Model* model) {
    return model != nullptr && model->schema.task != Task::None && !model->schema.image && !model->schema.forecast;
}

void WhatIfView::refresh() {
    if (m_models.model() == m_wanted)
        return showChart();
    m_wanted = m_models.model();
    m_settingJobs.start([this, model = m_wanted, data = m_models.data()](const Job& job) -> Delivery {
        return [this, setting = std::make_shared<const Setting>(model, data.get(), job.control)] { take(setting); };
    });
}

void WhatIfView::take(std::shared_ptr<const Setting> setting) {
    const Schema& schema = setting->model->schema;
    const bool alike = m_setting && m_setting->model->schema == schema;
    const VectorD values = alike ? m_form->values() : typicalCase(schema, setting->rows);
    m_setting = std::move(setting);
    m_dependence.reset();
    if (!alike) {
        for (QComboBox* box : {m_first, m_second, m_output})
            box->clear();
        m_second->addItem(tr("alone"));
        for (size_t input = 0; input < m_setting->grids.size(); ++input) {
            m_first->addItem(QString::fromStdString(schema.inputs[input].name));
            m_second->addItem(tr("and %1").arg(m_first->itemText(int(input))));
        }
        for (const std::string& name : schema.classes.empty() ? schema.targets : schema.classes)
            m_output->addItem(tr("on %1").arg(QString::fromStdString(name)));
        m_first->setCurrentIndex(m_setting->strongest);
        m_output->setCurrentIndex(int(schema.classes.size() == 2));
        m_output->setVisible(m_output->count() > 1);
    }
    m_level->setVisible(schema.task == Task::Regression && m_setting->model->calibration);
    m_form->setInputs(schema, m_setting->grids);
    m_form->setValues(values);
    measure();
}

void WhatIfView::showAnswer() {
    if (!m_setting)
        return;
    const QString unreadable = m_form->unreadable();
    const auto [answer, detail] = unreadable.isEmpty()
                                      ? answerTexts(*m_setting->model, m_form->values(), m_level->value() / 100)
                                      : std::pair(QString("–"), unreadable);
    m_answer->setText(answer);
    m_detail->setText(detail);
}

std::vector<int> WhatIfView::chosenInputs() const {
    const int first = m_first->currentIndex();
    const int second = m_second->currentIndex() - 1;
    return second < 0 || second == first ? std::vector{first} : std::vector{first, second};
}

void WhatIfView::measure() {
    if (!m_setting)
        return;
    m_dependence.reset();
    m_keep->setEnabled(false);
    m_chart->setPlaceholder({}, tr("Varying the inputs…"));
    m_jobs.start([this, setting = m_setting, inputs = chosenInputs(),
                  values = m_form->values()](const Job& job) -> Delivery {
        const Model& model = *setting->model;
        return [this, found = partialDependence(model, setting->real ? setting->rows : MatrixD(values), inputs,
                                                dependenceGrids(model.schema, setting->rows, inputs), job.control)] {
            m_dependence = found;
            showChart();
        };
    });
}

void WhatIfView::showChart() {
    if (!m_dependence)
        return;
    const Model& model = *m_setting->model;
    const Dependence& mean = *m_dependence;
    const VectorD& values = m_form->values();
    const int output = m_output->currentIndex();
    const bool single = mean.inputs.size() == 1;
    const auto chartOfCase = [&](const std::vector<std::vector<double>>& grids) {
        return dependenceChart(partialDependence(model, values, mean.inputs, grids), model, output);
    };
    ChartSpec chart = m_setting->real ? dependenceChart(mean, model, output) : chartOfCase(mean.grids);
    auto& plot = std::get<Plot>(chart.panels.front().content);
    chart.summary = m_setting->real ? tr("The mean answer of %1 rows that are given each value in turn.").arg(mean.rows)
                                    : tr("For this case alone, since the model's data is not open.");
    if (single && m_setting->real) {
        plot.series.front().name = tr("Mean");
        Series& own =
            plot.series.emplace_back(std::get<Plot>(chartOfCase(mean.grids).panels.front().content).series.front());
        own.name = tr("This case");
        own.colour = 1;
    }
    const std::optional<double> x = placeOnAxis(mean, model.schema, 0, values[mean.inputs.front()]);
    const std::optional<double> y = single ? partialDependence(model, values, {}, {}).means(0, output)
                                           : placeOnAxis(mean, model.schema, 1, values[mean.inputs.back()]);
    if (x && y)
        plot.series.push_back({.mark = Mark::Points, .points = {{*x, *y}}, .colour = 1, .weight = 2});
    const std::shared_ptr<const Assessment> assessment = m_models.assessment();
    m_keep->setVisible(assessment && m_setting->real);
    m_keep->setEnabled(assessment &&
                       (!assessment->dependences ||
                        std::ranges::count(assessment->dependences->each, mean.inputs, &Dependence::inputs) == 0));
    m_chart->setRun(assessment ? m_document.shownNumber() : 0);
    m_chart->setSpec(ofPruned(std::move(chart), m_models.choice() == ModelChoice::Pruned));
}

void WhatIfView::addToRun() {
    std::vector<std::string> names;
    for (const int input : chosenInputs())
        names.push_back(m_setting->model->schema.inputs[input].name);
    m_models.addDependence(joinList(names, ":"));
}

} // namespace hebb
