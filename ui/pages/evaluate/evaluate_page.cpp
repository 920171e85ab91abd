#include "ui/pages/evaluate/evaluate_page.h"

#include "core/io/files/names.h"
#include "core/model/confidence.h"
#include "ui/pages/evaluate/controls.h"
#include "ui/pages/evaluate/evaluation_view.h"
#include "ui/pages/evaluate/model_actions.h"
#include "ui/pages/evaluate/what_if_view.h"
#include "ui/results/option_words.h"
#include "ui/theme/parts.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedWidget>

namespace hebb {
namespace {

constexpr size_t mostNotes = 3;

QLabel* plainLabel(TextRole role, const char* name) {
    QLabel* label = makeParagraph(role, name);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

/// Leaves the box alone if it has these items, so that an open list stays open during a run.
void fill(QComboBox& box, const QList<std::pair<QString, int>>& items, int chosen) {
    QList<std::pair<QString, int>> present;
    for (int index = 0; index < box.count(); ++index)
        present.append({box.itemText(index), box.itemData(index).toInt()});
    if (present != items) {
        box.clear();
        for (const auto& [text, value] : items)
            box.addItem(text, value);
    }
    box.setCurrentIndex(box.findData(chosen));
    box.setEnabled(!items.empty());
}

QString withNodes(const QString& name, const std::shared_ptr<const Model>& model) {
    return model && !model->layers.empty() ? name + ", " + QString::fromStdString(counted(model->nodes(), "node"))
                                           : name;
}

QString describe(const Model& model) {
    const Schema& schema = model.schema;
    std::vector<std::string> inputs;
    inputs.reserve(schema.inputs.size());
    for (const Column& column : schema.inputs)
        inputs.push_back(column.name);
    return QString::fromStdString(concat(
        infoOf(model.options.method).title, model.layers.empty() ? "" : " with " + counted(model.nodes(), "node"),
        "\nInputs: ",
        schema.image ? concat("images of ", schema.image->width, "×", schema.image->height) : shortList(inputs, 20),
        "\nTarget: ", schema.targets.empty() ? "none" : shortList(schema.targets),
        schema.classes.empty() ? "" : concat(" (", shortList(schema.classes), ")")));
}

} // namespace

EvaluatePage::EvaluatePage(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_models(document), m_actions(new ModelActions(m_models, this)),
      m_model(chooser("modelChoice", tr("The model to evaluate, save and predict with"))),
      m_rows(chooser("rowsChoice", tr("The rows on which it is evaluated"))),
      m_status(plainLabel(TextRole::Note, "modelStatus")), m_summary(plainLabel(TextRole::Body, "evaluationSummary")),
      m_text(plainLabel(TextRole::Muted, "evaluationText")), m_view(new EvaluationView(document, m_models)),
      m_body(new QStackedWidget), m_whatIf(new QPushButton(tr("What if"))),
      m_whatIfView(new WhatIfView(document, m_models)) {
    m_text->setAlignment(Qt::AlignCenter);
    m_body->addWidget(new Card(m_text));
    m_body->addWidget(m_view);
    auto* heading = new Card;
    heading->column().addLayout(makeBar());
    heading->column().addWidget(m_summary);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(cardGap);
    column->addWidget(heading);
    column->addWidget(m_body, 1);
    column->addWidget(m_whatIfView, 1);
    m_whatIfView->hide();

    connect(m_model, &QComboBox::activated, this,
            [this] { m_models.choose(ModelChoice(m_model->currentData().toInt())); });
    connect(m_rows, &QComboBox::activated, this, [this] {
        m_wantsNewRows = m_rows->currentData().toBool();
        refresh();
    });
    connect(m_view, &EvaluationView::predictionMenuOpened, m_actions, &ModelActions::addPredictionActionsTo);
    connect(m_whatIf, &QPushButton::clicked, this, &EvaluatePage::refresh);
    connect(&m_models, &ModelSession::changed, this, &EvaluatePage::refresh);
    connect(&m_models, &ModelSession::arrived, this, [this] {
        m_wantsNewRows = true;
        m_whatIf->setChecked(m_whatIf->isChecked() && !m_models.newRows());
        refresh();
    });
    connect(&m_models, &ModelSession::done, m_status, &QLabel::setText);
    connect(&document, &Document::runsChanged, m_status, &QLabel::clear);
    connect(&m_jobs, &JobRunner::failed, this, &EvaluatePage::showText);
}

QHBoxLayout* EvaluatePage::makeBar() {
    auto* bar = new QHBoxLayout;
    m_model->setPlaceholderText(tr("No model yet"));
    m_rows->setPlaceholderText(tr("No rows yet"));
    for (QComboBox* chooser : {m_model, m_rows}) // On a small screen they give way, and so do the views.
        chooser->setMinimumWidth(120);
    m_body->setMinimumSize(660, 290);
    bar->addWidget(m_model);
    bar->addWidget(makeLabel(TextRole::Muted, tr("on")));
    bar->addWidget(m_rows);
    bar->addWidget(m_status, 1);
    bar->addWidget(makeProgress());
    m_whatIf->setObjectName("whatIf");
    m_whatIf->setToolTip(tr("Type a case and see the answer move, beside the effect of each input. It is for tables"));
    m_whatIf->setCheckable(true);
    bar->addWidget(m_whatIf);
    const auto addMenuButton = [bar](const char* name, const QString& text, const QString& tip) -> QMenu& {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setToolTip(tip);
        button->setMenu(new QMenu(button));
        bar->addWidget(button);
        return *button->menu();
    };
    m_actions->addModelActionsTo(addMenuButton("modelMenu", tr("&Model"), tr("Open, save, export or add rows")));
    m_actions->addPredictionActionsTo(addMenuButton("predictMenu", tr("&Predict"), tr("Apply the model to new data")));
    return bar;
}

QWidget* EvaluatePage::makeProgress() {
    auto* progress = new QProgressBar;
    progress->setFixedWidth(100);
    auto* stop = new QPushButton(tr("Stop"));
    stop->setObjectName("stopModelJob");
    stop->setToolTip(tr("Stop reading, predicting or adding rows"));
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->addWidget(progress);
    row->addWidget(stop);
    both->hide();
    connect(stop, &QPushButton::clicked, &m_models.jobs(), &JobRunner::stop);
    connect(&m_models.jobs(), &JobRunner::stateChanged, both, [this, both, progress](JobRunner::State state) {
        both->setVisible(state != JobRunner::State::Idle);
        progress->reset();
        m_status->clear();
    });
    connect(&m_models.jobs(), &JobRunner::progressed, both, [this, progress](const QString& stage, double fraction) {
        m_status->setText(stage);
        progress->setValue(int(100 * fraction));
    });
    return both;
}

void EvaluatePage::addActionsTo(QMenu& menu) const {
    m_actions->addModelActionsTo(*menu.addMenu(tr("Mode&l")));
    m_actions->addPredictionActionsTo(*menu.addMenu(tr("Predi&ct")));
}

void EvaluatePage::showEvent(QShowEvent* /*event*/) {
    m_models.setPageVisible(true);
}

void EvaluatePage::hideEvent(QHideEvent* /*event*/) {
    m_models.setPageVisible(isVisible()); // It still is in a minimised window.
}

void EvaluatePage::refresh() {
    if (!isVisible())
        return;
    m_whatIf->setEnabled(WhatIfView::suits(m_models.model().get()));
    const bool asking = m_whatIf->isEnabled() && m_whatIf->isChecked();
    m_body->setVisible(!asking);
    m_whatIfView->setVisible(asking);
    if (asking)
        m_whatIfView->refresh();
    const EvaluationInput input{m_wantsNewRows ? m_models.newRows() : nullptr, m_models.assessment(),
                                m_document.shown(), m_models.choice() == ModelChoice::Pruned};
    const bool same = !input.empty() && !m_input.empty() && input.newRows == m_input.newRows &&
                      (input.newRows || (input.assessment == m_input.assessment &&
                                         input.run->number == m_input.run->number && input.data() == m_input.data()));
    m_input = input;
    showChoices();
    if (same)
        return;
    m_jobs.stop();
    if (input.empty())
        return showText(whyEmpty());
    if (m_body->currentWidget() != m_view)
        m_text->setText(tr("Evaluating…"));
    m_jobs.start([this, input](const Job& job) -> Delivery {
        return [this, result = std::make_shared<const EvaluationResult>(input, job.control)] { showResult(result); };
    });
}

void EvaluatePage::showChoices() {
    QList<std::pair<QString, int>> choices;
    if (m_models.offers(ModelChoice::Fitted))
        choices.append({withNodes(tr("Fitted"), m_document.shown()->result.fitted->model()), int(ModelChoice::Fitted)});
    if (m_models.offers(ModelChoice::Pruned))
        choices.append({withNodes(tr("Pruned"), m_document.shown()->result.pruned->model()), int(ModelChoice::Pruned)});
    if (m_models.offers(ModelChoice::Opened))
        choices.append({m_models.openedName(), int(ModelChoice::Opened)});
    fill(*m_model, choices, int(m_models.choice()));

    QList<std::pair<QString, int>> rows;
    if (m_input.assessment && !m_input.assessment->predictions.rows.empty())
        rows.append({tr("%1 held-out rows").arg(m_input.assessment->predictions.rows.size()), 0});
    if (const auto newRows = m_models.newRows())
        rows.append({QString::fromStdString(newRows->data.name), 1});
    fill(*m_rows, rows, int(m_input.newRows != nullptr));
}

void EvaluatePage::showResult(const std::shared_ptr<const EvaluationResult>& result) {
    std::vector<std::string> notes;
    if (result->input.newRows)
        notes = result->input.newRows->data.notes;
    if (const Model& model = result->input.model(); !model.calibration)
        notes.insert(notes.begin(), whyUncalibrated(model, model.schema.task));
    m_summary->setToolTip(plainToolTip(
        result->input.newRows
            ? withLabels(QString::fromStdString(joinList(notes, "\n")))
            : tr("Each row was predicted by a model that was not trained on it.\nThe first figure is the mean over the "
                 "splits; the others pool the rows of the first repeat.")));
    if (notes.size() > mostNotes) {
        notes.resize(mostNotes);
        notes.emplace_back("…");
    }
    m_summary->setText((result->summary + '\n' + withLabels(QString::fromStdString(joinList(notes, " ")))).trimmed());
    m_summary->show();
    m_view->setResult(result);
    m_body->setCurrentWidget(m_view);
}

void EvaluatePage::showText(const QString& text) {
    m_summary->hide();
    m_text->setText(withLabels(text));
    m_body->setCurrentWidget(m_text->parentWidget());
    m_view->setResult(nullptr);
}

QString EvaluatePage::whyEmpty() const {
    const std::shared_ptr<const Model> model = m_models.model();
    if (model && model->schema.task == Task::None)
        return describe(*model) + "\n\n" + tr("Without a target there is nothing to evaluate or predict.");
    if (model)
        return describe(*model) + "\n\n" +
               tr("Choose Predict to apply it to a table, an image or a folder.\nRows that have the target are "
                  "scored.");
    if (m_document.runner().state() != JobRunner::State::Idle)
        return tr("The run has not scored a model yet.");
    if (m_document.shown() && !m_document.shown()->finished)
        return tr("The run ended before a model was scored.");
    return m_document.shown()
               ? tr("This run scored no single model. Press Run, or open a saved model.")
               : tr("Where a model goes wrong, and which inputs matter.\nPress Run, or open a saved model.");
}

} // namespace hebb
