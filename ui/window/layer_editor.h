#pragma once

#include <QDialog>

class QLabel;
class QPushButton;
class QTableWidget;

namespace hebb {

/// Edits a stack of layers as a table, a row a layer.
class LayerEditor : public QDialog {
    Q_OBJECT
public:
    LayerEditor(const std::string& layers, int middleNodes, QWidget* parent = nullptr);

    /// As --layers takes them.
    [[nodiscard]] std::string layers() const;

private:
    [[nodiscard]] QString layerText(int row) const;
    void showLayers(const QStringList& layers, int current);
    void check();

    int m_middleNodes;
    QTableWidget* m_table;
    QLabel* m_message;
    QPushButton* m_accept = nullptr;
};

} // namespace hebb
