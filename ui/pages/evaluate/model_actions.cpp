#include "ui/pages/evaluate/model_actions.h"

#include "core/io/import/formats.h"
#include "core/io/model_export.h"
#include "core/io/model_file.h"
#include "ui/pages/data/import_dialog.h"
#include "ui/pages/evaluate/model_session.h"
#include "ui/widgets/question.h"
#include "ui/widgets/save_dialogs.h"

#include <QFileDialog>
#include <QMenu>

namespace hebb {
namespace {

QString filterOf(std::string_view title, std::string_view suffix) {
    return QString::fromStdString(concat(title, " (*.", suffix, ")"));
}

QString modelFilter() {
    return filterOf("Hebbench model", modelSuffix);
}

/// The dialog's filters with "all files" first, since a single image is as good as a table here.
QString newRowsFilter() {
    return QObject::tr("Tables and images (*);;") + QString::fromStdString(dataFileFilter());
}

} // namespace

ModelActions::ModelActions(ModelSession& models, QWidget* owner) : QObject(owner), m_models(models), m_owner(owner) {
    addModelActions();
    addPredictionActions();
    connect(&models, &ModelSession::unsavedAtRisk, this, &ModelActions::askAboutUnsaved);
}

void ModelActions::addModelActions() {
    const QString filter = modelFilter();
    const auto saver = [this, filter](bool sums) {
        return [=, this] {
            askToSave(tr("Save model (%1)").arg(m_models.description()), "model", {filter},
                      [=, this](const auto& path) { m_models.save(path, sums); });
        };
    };
    const auto adder = [this](const QString& rowsFilter) {
        return
            [=, this] { askToOpen(tr("Add rows"), rowsFilter, [this](const auto& path) { m_models.addRows(path); }); };
    };
    add(m_modelActions, "openModel", tr("Open Mode&l…"), tr("Open a saved model, to predict with it"), Need::Nothing,
        [this, filter] {
            askToOpen(tr("Open model"), filter + tr(";;All files (*)"),
                      [this](const auto& path) { m_models.open(path); });
        });
    QAction* save = add(m_modelActions, "saveModel", tr("Sa&ve Model…"),
                        tr("Save the model on show. The Evaluate page chooses between pruned and not pruned"),
                        Need::Model, saver(false));
    save->setShortcut(Qt::CTRL | Qt::Key_M);
    connect(&m_models, &ModelSession::changed, save, [this, save] {
        const QString which = m_models.description().replace('&', "&&");
        save->setText(which.isEmpty() ? tr("Sa&ve Model…") : tr("Sa&ve Model (%1)…").arg(which));
    });
    add(m_modelActions, "saveModelWithSums", tr("Save Model &with Sums…"),
        tr("A larger file, to which rows can be added later"), Need::Readout, saver(true));
    add(m_modelActions, "exportModel", tr("E&xport Model…"),
        tr("Write the model as ONNX, as NumPy arrays or as a C header"), Need::Model, [this] {
            QStringList filters;
            for (const ModelExport& format : modelExports)
                filters << filterOf(format.title, format.suffix);
            askToSave(tr("Export model (%1)").arg(m_models.description()), "model", filters,
                      [this](const auto& path) { m_models.exportTo(path); });
        });
    const QString addTip = tr("Learn from more rows without starting again: the hidden layers stay (OS-ELM)");
    add(m_modelActions, "addRows", tr("A&dd Rows…"), addTip, Need::Readout, adder(newRowsFilter()));
    add(m_modelActions, "addFolder", tr("Add a &Folder of Rows…"), addTip, Need::Readout, adder({}));
    add(m_modelActions, "addImported", tr("&Import Rows to Add…"), tr("See and correct how the file is read first"),
        Need::Readout, [this] { askToImport(tr("Add rows"), &ModelSession::addRows); });
}

void ModelActions::addPredictionActions() {
    const auto predictor = [this](const QString& filter) {
        return [=, this] { askToOpen(tr("Predict"), filter, [this](const auto& path) { m_models.predict(path); }); };
    };
    const auto saver = [this](bool scores, bool confidence) {
        return [=, this] {
            askToSave(tr("Save predictions"), "predictions", {filterOf("CSV", "csv")},
                      [=, this](const auto& path) { m_models.savePredictions(path, scores, confidence); });
        };
    };
    add(m_predictionActions, "predictFile", tr("Predict a &Table or Image…"),
        tr("Apply the model to a file, with or without the target"), Need::Readout, predictor(newRowsFilter()))
        ->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
    add(m_predictionActions, "predictFolder", tr("Predict a F&older…"), tr("Apply the model to a folder of images"),
        Need::Readout, predictor({}));
    add(m_predictionActions, "predictImported", tr("&Import Rows to Predict…"),
        tr("See and correct how the file is read first"), Need::Readout,
        [this] { askToImport(tr("Predict"), &ModelSession::predict); });
    add(m_predictionActions, "savePredictions", tr("Save Predi&ctions…"), tr("Write a row of CSV for each new row"),
        Need::Predictions, saver(false, false));
    add(m_predictionActions, "saveConfidence", tr("Save with &Probabilities or Intervals…"),
        tr("With each class's probability, or the ends of each interval. Models of earlier releases have none"),
        Need::Confidence, saver(false, true));
    add(m_predictionActions, "saveScores", tr("Save Predictions with &Scores…"), tr("With each class's raw score"),
        Need::ClassScores, saver(true, false));
}

QAction* ModelActions::add(QList<QAction*>& list, const char* name, const QString& text, const QString& tip, Need need,
                           const std::function<void()>& ask) {
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setToolTip(tip);
    const auto enable = [this, action, need] {
        action->setEnabled(m_models.jobs().state() == JobRunner::State::Idle && has(need));
    };
    enable();
    connect(&m_models, &ModelSession::changed, action, enable);
    connect(&m_models.jobs(), &JobRunner::stateChanged, action, enable);
    connect(action, &QAction::triggered, this, ask);
    list.append(action);
    return action;
}

bool ModelActions::has(Need need) const {
    if (need == Need::Nothing || !m_models.model())
        return need == Need::Nothing;
    const Task task = m_models.model()->schema.task;
    if (need == Need::Model || need == Need::Readout)
        return need == Need::Model || task != Task::None;
    if (need == Need::Confidence)
        return m_models.newRows() && m_models.model()->calibration;
    return m_models.newRows() && (need == Need::Predictions || task == Task::Classification);
}

void ModelActions::addModelActionsTo(QMenu& menu) const {
    menu.setToolTipsVisible(true);
    menu.addActions(m_modelActions);
}

void ModelActions::addPredictionActionsTo(QMenu& menu) const {
    menu.setToolTipsVisible(true);
    menu.addActions(m_predictionActions);
}

void ModelActions::askToOpen(const QString& title, const QString& filter, const PathHandler& chosen) {
    auto* dialog = new QFileDialog(m_owner->window(), title, {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(filter.isEmpty() ? QFileDialog::Directory : QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [chosen](const QString& path) { chosen(path.toStdString()); });
    dialog->open();
}

void ModelActions::askToImport(const QString& title,
                               void (ModelSession::*use)(const std::string&, const ReadOptions&)) {
    askToOpen(title, newRowsFilter(), [this, use, schema = m_models.model()->schema](const std::string& path) {
        auto* dialog = new ImportDialog(path, {}, m_owner->window(), schema);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QDialog::accepted, this,
                [this, use, dialog] { std::invoke(use, m_models, dialog->source(), dialog->options()); });
        QMetaObject::invokeMethod(dialog, &QDialog::open, Qt::QueuedConnection); // Once the file dialog has gone.
    });
}

void ModelActions::askAboutUnsaved(const std::function<void()>& then) {
    const auto save = [this, then] {
        askToSave(tr("Save model"), "model", {modelFilter()},
                  [this, then](const std::string& path) { m_models.saveOpened(path, then); });
    };
    ask(m_owner->window(), "unsavedModel", tr("Unsaved model"),
        tr("The model “%1” has changes that are not saved.").arg(m_models.openedName()),
        {{"save", tr("&Save…"), save}, {"discard", tr("&Discard"), then}, {"cancel", tr("Cancel")}});
}

void ModelActions::askToSave(const QString& title, const QString& stem, const QStringList& filters,
                             const PathHandler& chosen) {
    askForSavePath(m_owner->window(), title, stem, filters,
                   [chosen](const QString& path) { chosen(path.toStdString()); });
}

} // namespace hebb
