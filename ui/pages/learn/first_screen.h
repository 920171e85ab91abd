#pragma once

#include "ui/document/document.h"
#include "ui/pages/learn/preview.h"

#include <QWidget>

namespace hebb {

class ChartCard;

/// What stands in place of the four plots until there is a run: untrained filters, the data, and other data to try.
class FirstScreen : public QWidget {
    Q_OBJECT
public:
    explicit FirstScreen(Document& document, QWidget* parent = nullptr);

signals:
    /// For the open data and the current settings. Null if they do not go together.
    void untrainedChanged(const std::shared_ptr<const hebb::UntrainedNetwork>& network);

private:
    void previewData();
    void previewNetwork();

    Document& m_document;
    ChartCard* m_filters;
    ChartCard* m_data;
    JobRunner m_dataRunner;
    JobRunner m_networkRunner;
};

} // namespace hebb
