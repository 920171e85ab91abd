#pragma once

#include "ui/document/document.h"

#include <QDialog>

class QSpinBox;

namespace hebb {

class ChartCard;

/// For a chosen image: a convolution's feature maps, and the regions that spoke for the prediction.
class FeatureMapDialog : public QDialog {
    Q_OBJECT
public:
    /// Whether the run has a model that starts with a convolution, and still has its data.
    [[nodiscard]] static bool suits(const RunPointer& run);

    FeatureMapDialog(Document& document, const RunPointer& run, QWidget* parent = nullptr);

private:
    void showImage();

    std::shared_ptr<const Model> m_model;
    std::shared_ptr<const Dataset> m_data;
    ChartCard* m_maps;
    ChartCard* m_evidence;
    QSpinBox* m_image;
    JobRunner m_runner;
};

} // namespace hebb
