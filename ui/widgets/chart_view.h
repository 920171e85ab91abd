#pragma once

#include "ui/charts/layout/chart_probe.h"
#include "ui/charts/spec/chart_edits.h"

#include <QWidget>

namespace hebb {

/// Shows a chart. The wheel zooms, a drag pans, a double click resets, and a click on its name hides a series.
/// The arrow keys go from mark to mark, and Enter clicks there.
class ChartView : public QWidget {
    Q_OBJECT
public:
    /// What a drag with the left button does in a plot. In Draw, so does one with the right button.
    enum DragMode { Pan, Select, Draw };

    explicit ChartView(QWidget* parent = nullptr);

    /// Zoom and edits stay if the id is the same as before.
    void setSpec(ChartSpec spec);
    [[nodiscard]] const ChartSpec& spec() const { return m_spec; }
    /// With the edits and the zoom applied.
    [[nodiscard]] const ChartSpec& shownSpec() const;

    /// For the chart now shown, so call it after setSpec. It does not emit `edited`.
    void setEdits(const ChartEdits& edits);
    [[nodiscard]] const ChartEdits& edits() const { return m_edits; }

    /// Above 1 for presentations: larger text and thicker lines.
    void setTextScale(double scale);
    void setDragMode(DragMode mode);

    [[nodiscard]] const ChartLayout& chartLayout() const;
    [[nodiscard]] QPoint pixelOf(int panel, QPointF dataPosition) const;
    /// The middle of the tile.
    [[nodiscard]] QPoint pixelOfTile(int panel, int tile) const;
    /// The values shown beside the pointer, a line each.
    [[nodiscard]] QStringList hoverText() const;
    [[nodiscard]] bool isZoomed() const { return !m_zoom.isEmpty() || !m_tileZoom.isEmpty(); }

    [[nodiscard]] QSize sizeHint() const override { return {480, 280}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {140, 100}; }

public slots:
    void resetZoom();
    void copyToClipboard();
    void openExportDialog();

signals:
    void pointClicked(int panel, QPointF dataPosition);
    void tileClicked(int panel, int tile);
    void cellClicked(int panel, int row, int column);
    /// While a region is being dragged out. regionSelected follows when it is let go.
    void regionDragged(int panel, QRectF dataRect);
    /// `adding` if it was dragged with Ctrl.
    void regionSelected(int panel, QRectF dataRect, bool adding = false);
    void dragged(int panel, QPointF dataPosition, Qt::MouseButtons buttons, bool first);
    void dragFinished(int panel);
    /// While a draggable guide is moved, and once more when it is let go. It then stands where the spec has it again.
    void guideDragged(int panel, int guide, double value, bool finished);
    void edited(const QString& id, const hebb::ChartEdits& edits);
    /// The spec, the zoom or the edits have changed.
    void shownChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Zoom {
        AxisRange x;
        AxisRange y;
    };
    struct TileZoom {
        int first = 0;
        int shown = 1;
    };
    enum class Gesture { Click, Pan, Select, ZoomBox, Draw, MoveGuide };
    struct Drag {
        Gesture gesture = Gesture::Click;
        int panel = -1;
        QPointF start;
        QRectF area; ///< The area and the scales are those at the start.
        PlotScales scales;
        bool moved = false;
        int guide = -1;
        double guideValue = 0;
    };

    void invalidate();
    void edit(const ChartEdits& edits);
    [[nodiscard]] ChartEdits editsWithZoom() const;
    [[nodiscard]] Probe probe(QPointF position) const;
    /// Null unless the panel is a plot that is on show.
    [[nodiscard]] const Plot* plotAt(int panel) const;
    [[nodiscard]] const Tiles* tilesAt(int panel) const;
    /// The spec with only the tiles that are in view.
    [[nodiscard]] ChartSpec withTileZoom() const;
    void exportPanel(int panel);
    void moveGuide(Drag& drag, QPointF position) const;
    void click(QPointF position);
    void toggleSeries(const QString& name);
    /// Makes the plot show what these scales put within a rectangle of pixels.
    void zoomTo(int panel, const PlotScales& scales, const QRectF& pixels);
    void zoomBy(int panel, double factor, std::optional<QPointF> centre = {});
    /// Shows fewer tiles and so larger ones, or more. The one under `centre`, or else the selected one, stays in view.
    void zoomTiles(int panel, bool in, std::optional<QPointF> centre);
    /// Takes the pointer along a row of marks, or to another row. Steps beyond an end stop there.
    void walkMarks(int along, int across);
    void leaveMarks();
    void selectAllInView();
    void paintHover(QPainter& painter) const;

    ChartSpec m_spec;
    ChartEdits m_edits;
    QMap<int, Zoom> m_zoom;
    QMap<int, TileZoom> m_tileZoom;
    double m_textScale = 1;
    DragMode m_dragMode = Pan;
    std::optional<Drag> m_drag;
    std::optional<QPointF> m_pointer;
    std::optional<QPoint> m_mark; ///< Where the keys have taken the pointer: a place in a row, and the row.
    bool m_focusByKey = false;
    int m_wheelTurn = 0; ///< What has not yet been zoomed by, in eighths of a degree.

    // Made when first needed, so a spec that is replaced before it is painted costs nothing.
    mutable std::optional<ChartSpec> m_shown;
    mutable std::optional<ChartLayout> m_layout;
    mutable bool m_pictureIsCurrent = false;
    QImage m_picture;
};

} // namespace hebb
