#pragma once

#include "core/study/study.h"

#include <QDialog>

class QListWidget;

namespace hebb {

class Document;

/// Chooses the data sets to make one comparison on: those of the history, as they were read there, samples and files.
class DataSetsDialog : public QDialog {
    Q_OBJECT
public:
    explicit DataSetsDialog(const Document& document, QWidget* parent = nullptr);

    /// The document's settings on each data set that is ticked.
    [[nodiscard]] Study study() const;

private:
    void add(const std::string& name, const std::string& source, const ReadOptions& read, bool ticked);
    void browse();

    Settings m_settings;
    std::vector<StudyPart> m_parts; ///< As in the list.
    QListWidget* m_list;
};

} // namespace hebb
