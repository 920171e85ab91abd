#pragma once

#include "ui/document/document.h"
#include "ui/pages/learn/network_picture.h"

#include <QWidget>

class QSpinBox;
class QToolButton;

namespace hebb {

class NetworkView;

/// The network of the run on show, or the untrained one, with a sample that the user picks or draws.
class NetworkPanel : public QWidget {
    Q_OBJECT
public:
    explicit NetworkPanel(Document& document, QWidget* parent = nullptr);

    [[nodiscard]] NetworkView& view() { return *m_view; }
    void setUntrained(std::shared_ptr<const UntrainedNetwork> untrained);
    /// Shows the network pruned to this size, and not to the one that its run chose.
    void setKept(std::optional<int> nodes);

private:
    void takeData();
    void pickRow();
    void clearImage();
    void draw(QLineF line);
    void setSample(const VectorD& values, const QString& caption);
    /// Makes the picture again in the background. While that goes on, further changes wait for it.
    void refresh();

    Document& m_document;
    NetworkView* m_view;
    QSpinBox* m_row;
    QToolButton* m_another;
    QToolButton* m_draw;
    std::shared_ptr<const Dataset> m_data;
    std::shared_ptr<const Dataset> m_sample;
    std::shared_ptr<const UntrainedNetwork> m_untrained;
    std::optional<int> m_kept;
    double m_paper = 0; ///< The values of the background and of the pen, in the image that was picked.
    double m_ink = 1;
    Random m_random{1};
    bool m_outdated = false;
    JobRunner m_runner;
};

} // namespace hebb
