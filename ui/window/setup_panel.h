#pragma once

#include "core/study/settings.h"
#include "ui/widgets/option_editor.h"

#include <QScrollArea>

class QBoxLayout;
class QLabel;
class QLineEdit;
class QToolButton;

namespace hebb {

class Document;

/// The model's few options, and folded under them the others that apply to the chosen method.
class SetupPanel : public QScrollArea {
    Q_OBJECT
public:
    explicit SetupPanel(Document& document, QWidget* parent = nullptr);

    /// Unfolds the options, and puts the focus in their search field.
    void startSearch();
    /// Unfolds the options, and puts the focus in the first of these that applies.
    void goToOption(const QStringList& names);

    [[nodiscard]] QSize sizeHint() const override;

protected:
    bool event(QEvent* event) override;

private:
    struct Row {
        const Option<Settings>* option = nullptr;
        OptionEditor editor;
        QWidget* widget = nullptr; ///< The control with its label.
    };

    void addBasicOptions(QBoxLayout& column);
    void addOtherOptions(QBoxLayout& column);
    [[nodiscard]] QWidget* makeRow(const Option<Settings>& option);
    [[nodiscard]] OptionEditor makeEditor(const OptionInfo& option);
    [[nodiscard]] QWidget* makeLayersButton(const char* name);
    void editLayers();
    [[nodiscard]] bool applies(const OptionInfo& option) const;
    void showSettings();
    void showRows();

    Document& m_document;
    QLabel* m_description;
    QWidget* m_stackButton;
    QToolButton* m_more;
    QLineEdit* m_search;
    QLabel* m_nothingFound;
    std::vector<Row> m_rows;
    std::map<std::string, QLabel*> m_headings; ///< By group.
};

} // namespace hebb
