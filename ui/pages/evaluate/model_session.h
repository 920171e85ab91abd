#pragma once

#include "core/data/read_options.h"
#include "core/io/export/prediction_table.h"
#include "ui/document/document.h"

namespace hebb {

enum class ModelChoice { Fitted, Pruned, Opened };

/// A file or folder, and a model's predictions for it.
struct NewRows {
    std::string source;
    std::shared_ptr<const Model> model;
    Dataset data;
    PredictionTable table;
};

/// The current model, which is one of the shown run's or an opened one, and what can be done with it. All work runs in
/// the background, and failures go to Document::problem.
class ModelSession : public QObject {
    Q_OBJECT
public:
    explicit ModelSession(Document& document, QObject* parent = nullptr);

    [[nodiscard]] bool offers(ModelChoice choice) const;
    /// The user's choice while this run is on show. Otherwise it is the pruned model if the user chose its size, and
    /// the fitted one if not.
    [[nodiscard]] ModelChoice choice() const;
    void choose(ModelChoice choice);
    /// While the page that shows an opened model is hidden, the shown run's model is the current one.
    void setPageVisible(bool visible);
    /// Which model is the current one: "run 2, pruned to 40 nodes".
    [[nodiscard]] QString description() const;

    /// Each is null if there is none. An opened model has no assessment.
    [[nodiscard]] std::shared_ptr<const Model> model() const;
    [[nodiscard]] std::shared_ptr<const Assessment> assessment() const { return assessmentOf(choice()); }
    /// The last rows that this model predicted.
    [[nodiscard]] std::shared_ptr<const NewRows> newRows() const;
    /// Rows like those that this model was trained on: its run's, or else the new ones. Null if there are none.
    [[nodiscard]] std::shared_ptr<const Dataset> data() const;
    [[nodiscard]] const QString& openedName() const { return m_openedName; }
    /// Whether the opened model has changes that are in no file.
    [[nodiscard]] bool unsaved() const { return m_unsaved; }
    /// Calls it now, or when an unsaved model has been saved or given up.
    void whenOpenedIsSafe(const std::function<void()>& then);
    void saveOpened(const std::string& path, const std::function<void()>& then);

    void open(const std::string& path);
    /// Sums that the model has are always kept.
    void save(const std::string& path, bool addSums);
    void exportTo(const std::string& path);
    void predict(const std::string& source, const ReadOptions& options = {});
    void savePredictions(const std::string& path, bool scores, bool confidence = false);
    /// Of the new rows' intervals.
    void setLevel(double level);
    /// Gives the model this threshold and these costs. A run's scores follow, and it can be undone.
    void decide(const std::string& threshold, const std::string& costs);
    /// Adds the partial dependence on "A" or "A:B" to the run's figures.
    void addDependence(const std::string& names);
    /// The result takes the opened model's place.
    void addRows(const std::string& source, const ReadOptions& options = {});
    [[nodiscard]] JobRunner& jobs() { return m_jobs; }

signals:
    void changed();
    /// There is a new model or there are new rows to look at.
    void arrived();
    void done(const QString& message);
    /// The user has to decide about the unsaved model, and `then` would lose it.
    void unsavedAtRisk(const std::function<void()>& then);

private:
    [[nodiscard]] std::shared_ptr<const Assessment> assessmentOf(ModelChoice choice) const;
    /// Makes, on a worker, the model with the sums of its training rows.
    [[nodiscard]] std::function<Model(const Control&)> modelWithSums() const;
    /// For work on the current model.
    void start(JobRunner::Work work);
    /// For a change that a later one may overtake. It is refused while other work goes on.
    void adjust(JobRunner::Work work);
    /// The shown run, if it can be changed. Otherwise it says why not.
    [[nodiscard]] RunPointer runToChange();
    void write(const QString& what, const std::string& path, std::function<void(const Control&)> work);
    void noteSaved(const std::shared_ptr<const Model>& model, const QString& what, const std::string& path);
    void takeOpened(std::shared_ptr<const Model> model, const QString& name, bool unsaved);

    Document& m_document;
    std::optional<ModelChoice> m_chosen;
    bool m_pageVisible = false;
    int m_runNumber = 0;
    std::shared_ptr<const Model> m_opened;
    QString m_openedName;
    bool m_unsaved = false;
    std::shared_ptr<const NewRows> m_newRows;
    double m_level = 0.9;
    bool m_adjusting = false;
    JobRunner m_jobs;
};

} // namespace hebb
