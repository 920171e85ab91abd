#pragma once

#include "core/data/read_options.h"

#include <QWidget>

class QAction;
class QLabel;
class QListWidget;
class QMenu;
class QToolButton;

namespace hebb {

class Document;
struct StepForm;

/// The list of what was done to the open data: the read options that change its columns, and then its steps.
class StepsPanel : public QWidget {
    Q_OBJECT
public:
    explicit StepsPanel(Document& document);

    [[nodiscard]] QString title() const;
    /// Adds the entries that make steps for the column of this name, if the source has one.
    void addColumnActions(QMenu& menu, const std::string& column);

signals:
    /// `added` is true if the list has just grown.
    void changed(bool added);

private:
    void addFormActions(QMenu& menu, const std::string& column);
    void addUseActions(QMenu& menu, int column);
    void refresh();
    void enableActions();
    [[nodiscard]] bool canChange() const;
    /// The place of the current entry among the steps. It is negative for an option.
    [[nodiscard]] int currentStep() const;
    void ask(StepForm form, const std::string& column = {});
    void editCurrent();
    void removeCurrent();
    void moveCurrent(int by);

    Document& m_document;
    std::vector<const Option<ReadOptions>*> m_options; ///< Those at the top of the list.
    QListWidget* m_list;
    QLabel* m_empty;
    QToolButton* m_add;
    QAction* m_edit = nullptr;
    QAction* m_up = nullptr;
    QAction* m_down = nullptr;
    QAction* m_remove = nullptr;
};

} // namespace hebb
