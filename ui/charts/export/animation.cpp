#include "ui/charts/export/animation.h"

#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "ui/charts/export/chart_export.h"
#include "ui/charts/export/gif_writer.h"
#include "ui/charts/render/chart_painter.h"

#include <QPainter>

namespace hebb {
namespace {

constexpr int mostFrames = 9999;
constexpr int longestSide = 4096;

/// Drawn as on screen, where legends and labels stay put while the data moves.
QImage frameImage(const ChartSpec& chart, QSize size, const ChartStyle& style) {
    QImage image(size, QImage::Format_RGB32);
    QPainter painter(&image);
    paintLayout(painter, chart, layoutChart(chart, size, style));
    return image;
}

} // namespace

void exportAnimation(int frames, const std::function<ChartSpec(int)>& frame, const QString& path,
                     const ExportOptions& options, const Control& control) {
    const bool asGif = path.endsWith(".gif", Qt::CaseInsensitive);
    if (!asGif && !path.endsWith(".png", Qt::CaseInsensitive))
        throw InputError(
            concat("Cannot write ", path.toStdString(), ": an animation's name must end in .gif or .png."));
    if (frames < 1 || frames > mostFrames)
        throw InputError(concat("An animation takes from 1 to ", mostFrames, " frames; this one has ", frames, "."));
    ExportOptions figure = options;
    if (figure.preset == FigurePreset::Automatic && !figure.width)
        figure.preset = FigurePreset::Slide;
    const double dpi = figure.dpi.value_or(128);
    const ChartStyle style = figureStyle(figure, Medium::Screen, dpi);

    ChartSpec chart = frame(0);
    const QSize size = (figureSize(chart, figure) * dpi / millimetresPerInch).toSize();
    if (std::max(size.width(), size.height()) > longestSide)
        throw InputError(concat("Frames of ", size.width(), " x ", size.height(),
                                " pixels are too large: the limit is ", longestSide, " a side."));
    GifWriter gif(size);
    for (int i = 0; i < frames; ++i) {
        control.report("Drawing frames", double(i) / frames);
        if (i > 0)
            chart = frame(i);
        const QImage image = frameImage(chart, size, style);
        if (asGif)
            gif.add(image, i + 1 < frames ? 1 / figure.frameRate : 2); // The result stays up before the loop restarts.
        else
            writeFileAtomically(path.chopped(4) + QString("-%1.png").arg(i + 1, 4, 10, QChar('0')), pngBytes(image));
    }
    if (asGif)
        writeFileAtomically(path, gif.finish());
}

} // namespace hebb
