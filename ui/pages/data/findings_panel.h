#pragma once

#include "core/data/finding.h"
#include "ui/document/job_runner.h"

#include <QScrollArea>

namespace hebb {

class Document;

/// What the check of the open data found, each with its rows and the choices about it, and the notes on its reading.
class FindingsPanel : public QScrollArea {
    Q_OBJECT
public:
    explicit FindingsPanel(Document& document);

signals:
    void countChanged(int findings);

private:
    void refresh();
    void list(const std::vector<Finding>& findings);
    [[nodiscard]] QLayout* makeChoices(const Finding& finding);
    void undo(const Finding& finding, const QString& description);

    Document& m_document;
    std::vector<std::string> m_listed; ///< The messages of the findings.
    JobRunner m_jobs;
};

} // namespace hebb
