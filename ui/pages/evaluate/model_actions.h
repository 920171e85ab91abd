#pragma once

#include "core/data/read_options.h"

#include <QObject>
#include <QStringList>

#include <functional>

class QAction;
class QMenu;

namespace hebb {

class ModelSession;

/// The commands of a ModelSession with their file dialogs, for the File menu and the Evaluate page's buttons.
class ModelActions : public QObject {
    Q_OBJECT
public:
    ModelActions(ModelSession& models, QWidget* owner);

    void addModelActionsTo(QMenu& menu) const;
    void addPredictionActionsTo(QMenu& menu) const;

private:
    enum class Need { Nothing, Model, Readout, Predictions, ClassScores, Confidence };
    using PathHandler = std::function<void(const std::string& path)>;

    void addModelActions();
    void addPredictionActions();
    QAction* add(QList<QAction*>& list, const char* name, const QString& text, const QString& tip, Need need,
                 const std::function<void()>& ask);
    [[nodiscard]] bool has(Need need) const;
    /// An empty filter asks for a folder.
    void askToOpen(const QString& title, const QString& filter, const PathHandler& chosen);
    /// Asks for a file, and then shows how it is read for the model, to be corrected.
    void askToImport(const QString& title, void (ModelSession::*use)(const std::string&, const ReadOptions&));
    void askAboutUnsaved(const std::function<void()>& then);
    void askToSave(const QString& title, const QString& stem, const QStringList& filters, const PathHandler& chosen);

    ModelSession& m_models;
    QWidget* m_owner;
    QList<QAction*> m_modelActions;
    QList<QAction*> m_predictionActions;
};

} // namespace hebb
