#pragma once

#include "core/base/control.h"
#include "ui/charts/export/export_options.h"

#include <QImage>

// All of these work on any thread, given a QApplication, which may be offscreen. Its thread must not block on them.
namespace hebb {

/// Writes PNG, SVG, PDF or the chart's numbers as CSV, by the path's suffix. Throws InputError if it cannot.
void exportChart(const ChartSpec& chart, const QString& path, const ExportOptions& options = {});

/// Writes each chart that has panels into the folder, made if need be, named by its id. Returns the paths.
QStringList exportCharts(const std::vector<ChartSpec>& charts, const QString& folder, const ExportOptions& options = {},
                         const Control& control = {});

/// The format that a path's suffix names, or InputError: a command can ask before it starts long work.
[[nodiscard]] FigureFormat figureFormatOf(const QString& path);

/// One figure with the charts as its parts (a), (b) and so on.
[[nodiscard]] ChartSpec combineCharts(const std::vector<ChartSpec>& charts);

/// The size in millimetres that the options give this chart.
[[nodiscard]] QSizeF figureSize(const ChartSpec& chart, const ExportOptions& options = {});

/// The size of the text in points, as asked for, and as drawn: smaller if the figure is too crowded.
[[nodiscard]] double askedFontSize(const ExportOptions& options);
[[nodiscard]] double drawnFontSize(const ChartSpec& chart, const ExportOptions& options);

[[nodiscard]] QByteArray chartSvg(const ChartSpec& chart, const ExportOptions& options = {});
[[nodiscard]] QByteArray chartPdf(const ChartSpec& chart, const ExportOptions& options = {});
[[nodiscard]] QImage chartImage(const ChartSpec& chart, const ExportOptions& options = {});

/// One row for each point, cell or pixel that the chart shows.
[[nodiscard]] QByteArray chartCsv(const ChartSpec& chart);

/// Paints the figure as vectors, scaled to fit the middle of `target`.
void paintChart(QPainter& painter, const QRectF& target, const ChartSpec& chart, const ExportOptions& options = {});

/// The style of a figure that is laid out at so many units to the inch.
[[nodiscard]] ChartStyle figureStyle(const ExportOptions& options, Medium medium, double unitsPerInch);

/// A file name without its suffix, from the id of a chart or table.
[[nodiscard]] QString fileStem(const QString& id);

[[nodiscard]] QByteArray pngBytes(const QImage& image);

} // namespace hebb
