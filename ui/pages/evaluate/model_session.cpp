#include "ui/pages/evaluate/model_session.h"

#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "core/io/model_export.h"
#include "core/io/model_file.h"
#include "core/io/read_dataset.h"
#include "core/model/unusual_rows.h"
#include "core/model/update.h"
#include "core/study/reassess.h"
#include "ui/results/addition_text.h"

#include <QFileInfo>

namespace hebb {
namespace {

QFileInfo fileOf(const std::string& path) {
    return QFileInfo(QString::fromStdString(path));
}

QString savedText(const QString& what, const std::string& path) {
    return QObject::tr("Saved %1: %2.").arg(fileOf(path).fileName(), what);
}

/// The same rows under another model or level. Null if there are no rows.
std::shared_ptr<const NewRows> predictedAgain(const std::shared_ptr<const NewRows>& rows,
                                              const std::shared_ptr<const Model>& model, double level,
                                              const Control& control) {
    if (!rows)
        return nullptr;
    return std::make_shared<const NewRows>(
        NewRows{rows->source, model, rows->data, PredictionTable(*model, rows->data, control, level)});
}

} // namespace

ModelSession::ModelSession(Document& document, QObject* parent) : QObject(parent), m_document(document) {
    connect(&m_jobs, &JobRunner::failed, &document, &Document::problem);
    connect(&m_jobs, &JobRunner::stateChanged, this, [this] { m_adjusting = false; });
    connect(this, &ModelSession::done, &document, &Document::notice);
    connect(&document, &Document::shownChanged, this, [this] {
        if (const int number = m_document.shownNumber(); number > 0 && std::exchange(m_runNumber, number) != number)
            m_chosen.reset();
        emit changed();
    });
}

std::shared_ptr<const Assessment> ModelSession::assessmentOf(ModelChoice choice) const {
    const RunPointer& run = m_document.shown();
    if (!run || choice == ModelChoice::Opened)
        return nullptr;
    return choice == ModelChoice::Fitted ? run->result.fitted : run->result.pruned;
}

bool ModelSession::offers(ModelChoice choice) const {
    return choice == ModelChoice::Opened ? m_opened != nullptr : assessmentOf(choice) != nullptr;
}

ModelChoice ModelSession::choice() const {
    const bool fitted = offers(ModelChoice::Fitted);
    const bool pruned = offers(ModelChoice::Pruned);
    if (m_chosen && offers(*m_chosen) && (m_chosen != ModelChoice::Opened || m_pageVisible || !(fitted || pruned)))
        return *m_chosen;
    return pruned && showsPruned(m_document.shown()->result) ? ModelChoice::Pruned : ModelChoice::Fitted;
}

void ModelSession::choose(ModelChoice choice) {
    m_chosen = choice;
    emit changed();
}

void ModelSession::setPageVisible(bool visible) {
    m_pageVisible = visible;
    emit changed();
}

QString ModelSession::description() const {
    const std::shared_ptr<const Model> current = model();
    if (!current || choice() == ModelChoice::Opened)
        return current ? m_openedName : QString();
    if (current->layers.empty())
        return tr("run %1").arg(m_runNumber);
    return (choice() == ModelChoice::Pruned ? tr("run %1, pruned to %2") : tr("run %1, %2, not pruned"))
        .arg(m_runNumber)
        .arg(QString::fromStdString(counted(current->nodes(), "node")));
}

std::shared_ptr<const Model> ModelSession::model() const {
    return choice() == ModelChoice::Opened ? m_opened : assessment() ? assessment()->keptModel : nullptr;
}

std::shared_ptr<const NewRows> ModelSession::newRows() const {
    return m_newRows && m_newRows->model == model() ? m_newRows : nullptr;
}

std::shared_ptr<const Dataset> ModelSession::data() const {
    if (assessment() && m_document.shown()->data)
        return m_document.shown()->data;
    return newRows() ? std::shared_ptr<const Dataset>(m_newRows, &m_newRows->data) : nullptr;
}

std::function<Model(const Control&)> ModelSession::modelWithSums() const {
    return [model = model(), run = assessment() ? m_document.shown() : nullptr](const Control& control) {
        if (model->sums)
            return *model;
        if (!run)
            throw InputError("This model was saved without the sums that adding rows needs. Train it again, and use "
                             "Save Model with Sums.");
        if (!run->data)
            throw InputError("The data of this run is not open, so the sums of its rows cannot be made.");
        const Settings& settings = run->result.settings;
        return withSums(*model, *run->data, finalSplit(*run->data, settings.protocol, settings.model.seed).train,
                        control);
    };
}

void ModelSession::start(JobRunner::Work work) {
    // A run that began while a file dialog was open has taken the model away.
    emit m_document.problem(model() ? QString() : tr("There is no model yet. Wait for the run, or open one."));
    if (model())
        m_jobs.start(std::move(work));
}

void ModelSession::adjust(JobRunner::Work work) {
    if (m_jobs.state() != JobRunner::State::Idle && !m_adjusting)
        return emit m_document.problem(tr("The model is busy. Try again when that work is done."));
    start(std::move(work));
    m_adjusting = m_jobs.state() != JobRunner::State::Idle;
}

RunPointer ModelSession::runToChange() {
    RunPointer run = m_document.shown();
    if (run && run != m_document.live() && run->data)
        return run;
    emit m_document.problem(tr("This needs a run that has ended, and its data."));
    return nullptr;
}

void ModelSession::write(const QString& what, const std::string& path, std::function<void(const Control&)> work) {
    start([this, what, path, work = std::move(work)](const Job& job) -> Delivery {
        work(job.control);
        return [this, what, path] { emit done(savedText(what, path)); };
    });
}

void ModelSession::noteSaved(const std::shared_ptr<const Model>& model, const QString& what, const std::string& path) {
    m_unsaved = m_unsaved && model != m_opened;
    emit done(savedText(what, path));
}

void ModelSession::takeOpened(std::shared_ptr<const Model> model, const QString& name, bool unsaved) {
    m_opened = std::move(model);
    m_openedName = name;
    m_unsaved = unsaved;
    choose(ModelChoice::Opened);
    emit arrived();
}

void ModelSession::whenOpenedIsSafe(const std::function<void()>& then) {
    if (m_unsaved)
        emit unsavedAtRisk(then);
    else
        then();
}

void ModelSession::saveOpened(const std::string& path, const std::function<void()>& then) {
    m_jobs.start([this, path, then, model = m_opened](const Job&) -> Delivery {
        saveModel(*model, path);
        return [this, path, then, model] {
            noteSaved(model, m_openedName, path);
            then();
        };
    });
}

void ModelSession::open(const std::string& path) {
    whenOpenedIsSafe([this, path] {
        emit m_document.problem({});
        m_jobs.start([this, path](const Job&) -> Delivery {
            return [this, path, model = std::make_shared<const Model>(loadModel(path))] {
                takeOpened(model, fileOf(path).fileName(), false);
            };
        });
    });
}

void ModelSession::save(const std::string& path, bool addSums) {
    start([this, path, addSums, what = description(), model = model(),
           summed = modelWithSums()](const Job& job) -> Delivery {
        saveModel(addSums ? summed(job.control) : *model, path);
        return [this, what, path, model] { noteSaved(model, what, path); };
    });
}

void ModelSession::exportTo(const std::string& path) {
    start([this, what = description(), path, model = model()](const Job&) -> Delivery {
        exportModel(*model, path);
        return [this, what, path, model] {
            emit done((savedText(what, path) + u' ' + QString::fromStdString(stepsNotExported(*model))).trimmed());
        };
    });
}

void ModelSession::predict(const std::string& source, const ReadOptions& options) {
    m_chosen = choice(); // The page is to show these rows when it appears.
    start([this, source, options, model = model(), level = m_level](const Job& job) -> Delivery {
        Dataset data = readDatasetFor(model->schema, source, options, job.control.part(0, 0.5));
        std::ranges::move(describeUnusualRows(*model, data, job.control.quiet()), std::back_inserter(data.notes));
        PredictionTable table(*model, data, job.control.part(0.5, 1), level);
        return
            [this, rows = std::make_shared<const NewRows>(NewRows{source, model, std::move(data), std::move(table)})] {
                m_newRows = rows;
                emit changed();
                emit arrived();
            };
    });
}

void ModelSession::savePredictions(const std::string& path, bool scores, bool confidence) {
    write(tr("the predictions of %1").arg(description()), path,
          [path, scores, confidence, rows = m_newRows](const Control&) {
              if (fileOf(path) == fileOf(rows->source))
                  throw InputError(path + " holds the rows that were predicted; choose another name.");
              writeFileAtomically(QString::fromStdString(path), rows->table.csv(scores, confidence));
          });
}

void ModelSession::setLevel(double level) {
    m_level = level;
    if (newRows())
        adjust([this, level, before = m_newRows](const Job& job) -> Delivery {
            return [this, rows = predictedAgain(before, before->model, level, job.control)] {
                m_newRows = rows;
                emit changed();
            };
        });
}

void ModelSession::decide(const std::string& threshold, const std::string& costs) {
    if (choice() == ModelChoice::Opened)
        return adjust([this, threshold, costs, before = m_opened, shown = newRows(),
                       level = m_level](const Job& job) -> Delivery {
            const std::shared_ptr<const Model> after = withDecision(*before, threshold, costs);
            return [this, after, rows = predictedAgain(shown, after, level, job.control)] {
                m_newRows = rows;
                takeOpened(after, m_openedName, true);
            };
        });
    if (const RunPointer run = runToChange())
        adjust([this, threshold, costs, run, pruned = choice() == ModelChoice::Pruned, shown = newRows(),
                level = m_level](const Job& job) -> Delivery {
            const RunResult after = withDecision(*run->data, run->result, threshold, costs, job.control);
            return [this, after, number = run->number,
                    rows = predictedAgain(shown, (pruned ? after.pruned : after.fitted)->model(), level, job.control)] {
                m_newRows = rows;
                m_document.reassessRun(number, after, tr("Threshold and costs"));
            };
        });
}

void ModelSession::addDependence(const std::string& names) {
    if (const RunPointer run = runToChange())
        adjust([this, names, run](const Job& job) -> Delivery {
            return [this, number = run->number, after = withDependence(*run->data, run->result, names, job.control)] {
                m_document.reassessRun(number, after, tr("Partial dependence"));
                emit done(tr("The chart is now among the run's figures."));
            };
        });
}

void ModelSession::addRows(const std::string& source, const ReadOptions& options) {
    const QString name = choice() == ModelChoice::Opened ? m_openedName : tr("Run %1").arg(m_runNumber);
    const auto add = [this, source, options, name, summed = modelWithSums()](const Job& job) -> Delivery {
        Model before = summed(job.control.part(0, 0.4));
        const Dataset data = readDatasetFor(before.schema, source, options, job.control.part(0.4, 0.6));
        const Schema schema = before.schema;
        const auto after =
            std::make_shared<const Model>(withRowsAdded(std::move(before), data, job.control.part(0.6, 1)));
        const QString message = QString::fromStdString(describeAddition(schema, data));
        return [this, after, source, name, message] {
            takeOpened(after, name + " + " + fileOf(source).fileName(), true);
            emit done(tr("%1 Save the model to keep them.").arg(message));
        };
    };
    if (choice() == ModelChoice::Opened) // Its rows live on in the result.
        start(add);
    else
        whenOpenedIsSafe([this, add] { start(add); });
}

} // namespace hebb
