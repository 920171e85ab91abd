#pragma once

#include "ui/widgets/option_editor.h"

#include <QScrollArea>

class QFormLayout;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace hebb {

class DataOpener;
class Document;

/// The data, the few options that matter, and the rest folded by group.
class SetupPanel : public QScrollArea {
    Q_OBJECT
public:
    SetupPanel(Document& document, DataOpener& opener, QWidget* parent = nullptr);

private:
    void addDataSection(QVBoxLayout& column, DataOpener& opener);
    void addOption(QFormLayout& form, const OptionInfo& info);
    void editLayers();
    void showData();
    void showSettings();

    Document& m_document;
    QLabel* m_dataName;
    QLabel* m_dataFacts;
    QPushButton* m_reading;
    std::map<std::string, OptionEditor> m_editors;
};

} // namespace hebb
