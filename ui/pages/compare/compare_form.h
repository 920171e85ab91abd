#pragma once

#include "ui/widgets/option_editor.h"

#include <QWidget>

#include <array>

class QCheckBox;
class QComboBox;
class QLayout;
class QLineEdit;

namespace hebb {

class Document;

/// What to compare. It edits the document's settings, as the set-up panel does.
class CompareForm : public QWidget {
    Q_OBJECT
public:
    explicit CompareForm(Document& document, QWidget* parent = nullptr);

private:
    struct AxisControls {
        QComboBox* option = nullptr;
        QLineEdit* values = nullptr;
    };

    void addMethods(QLayout& row);
    void addOption(QLayout& row, const std::string& name, int characters);
    void addAxis(QLayout& row, size_t index);
    void edit(const std::string& name, const std::string& value);
    void takeMethods();
    void takeAxes();
    void showSettings();

    Document& m_document;
    std::vector<QCheckBox*> m_methods; ///< In the order of the table of methods.
    std::map<std::string, OptionEditor> m_editors;
    std::array<AxisControls, 2> m_axes;
};

} // namespace hebb
