#pragma once

#include "core/data/read_options.h"
#include "core/data/reading.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace hebb {

/// The read options that apply to a source. One that is left automatic shows what was guessed.
class ImportForm : public QWidget {
    Q_OBJECT
public:
    /// For a model, the options that choose columns are left out.
    explicit ImportForm(bool forModel, QWidget* parent = nullptr);

    /// Without a reading, as after a failure, every option is offered.
    void display(const ReadOptions& options, const Reading* reading);

signals:
    /// An empty value is the automatic one.
    void edited(const QString& name, const QString& value);

private:
    struct Row {
        const Option<ReadOptions>* option = nullptr;
        QComboBox* menu = nullptr;
        QLineEdit* text = nullptr; ///< For when there is nothing to choose from.
        QWidget* holder = nullptr;
    };

    void addRow(const Option<ReadOptions>& option);

    QFormLayout* m_layout;
    std::vector<Row> m_rows;
    std::map<std::string, std::vector<std::string>> m_choices; ///< They outlast a reading that fails.
};

} // namespace hebb
