#pragma once

#include "ui/pages/learn/network_picture.h"

#include <QWidget>

namespace hebb {

/// Draws a sample and the network that it goes through. An image can be drawn on.
class NetworkView : public QWidget {
    Q_OBJECT
public:
    explicit NetworkView(QWidget* parent = nullptr);

    /// `sample` has one row, or is null.
    void setSample(std::shared_ptr<const Dataset> sample, const QString& caption);
    void setPicture(NetworkPicture picture);
    [[nodiscard]] const NetworkPicture& picture() const { return m_picture; }

    [[nodiscard]] QRectF sampleBox() const;
    [[nodiscard]] QRectF titleBox(size_t column) const;
    [[nodiscard]] QRectF nodeBox(size_t column, size_t node) const;

    [[nodiscard]] QSize minimumSizeHint() const override { return {240, 8 * fontMetrics().height()}; }

signals:
    void nodeClicked(int layer, int node);
    /// The options that bear on a part whose title was clicked.
    void optionsWanted(const QStringList& names);
    /// A stroke on the image, in its pixels.
    void stroked(QLineF line);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Hit {
        size_t column = 0;
        std::optional<size_t> node; ///< Or else the column's title.
    };

    /// What lies between the row of titles and the row of captions.
    [[nodiscard]] QRectF body() const;
    [[nodiscard]] double columnX(size_t column) const;
    [[nodiscard]] double outputsWidth() const;
    /// The width that a column's title and caption have.
    [[nodiscard]] QRectF textSlot(size_t column) const;
    [[nodiscard]] std::optional<Hit> hitAt(QPointF position) const;
    [[nodiscard]] bool isOnImage(QPointF position) const;
    [[nodiscard]] QString tipAt(QPointF position) const;
    void strokeTo(QPointF position);

    void paintSample(QPainter& painter) const;
    void paintWires(QPainter& painter, size_t column) const;
    void paintFilter(QPainter& painter, const QRectF& box, Index filter) const;
    void paintOutput(QPainter& painter, const QRectF& box, const NetworkPicture::Node& node) const;
    void paintColumn(QPainter& painter, size_t column) const;

    std::shared_ptr<const Dataset> m_sample;
    QImage m_image;
    QString m_caption;
    NetworkPicture m_picture;
    std::optional<QPointF> m_pen; ///< Where a stroke has come to, in the image's pixels.
};

} // namespace hebb
