#pragma once

#include "ui/document/job_runner.h"

#include <QWidget>

class QAction;
class QTabBar;

namespace hebb {

class DataView;
class Document;
class SampleBrowser;
struct Survey;

/// The open data: views that share one selection, over its rows and what can be done about them. It costs nothing until
/// it is shown.
class DataPage : public QWidget {
    Q_OBJECT
public:
    explicit DataPage(Document& document, QWidget* parent = nullptr);

    /// Adds a button for the action that reads the data in another way.
    void offerReading(QAction& action);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void clear(const QString& message);
    void refresh();
    void showSurvey(const std::shared_ptr<const Survey>& survey);

    Document& m_document;
    bool m_stale = true;
    JobRunner m_jobs;

    QTabBar* m_tabs;
    std::vector<DataView*> m_views;
    SampleBrowser* m_samples;
};

} // namespace hebb
