#include "ui/charts/export/animation.h"

#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "ui/charts/export/chart_export.h"
#include "ui/charts/export/gif_writer.h"
#include "ui/charts/render/chart_painter.h"

#include <QPainter>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr int mostFrames = 9999;
constexpr int longestFrameSide = 4096;
constexpr double restSeconds = 2; ///< The result stays up before a loop restarts.

/// The chart with only those of its parts or panels, and with nothing selected.
ChartSpec asFrame(ChartSpec chart, const std::vector<int>& kept) {
    for (Panel& panel : chart.panels)
        if (auto* tiles = std::get_if<Tiles>(&panel.content))
            tiles->selected.reset();
    if (kept.empty())
        return chart;
    const std::vector<Panel> panels = std::exchange(chart.panels, {});
    const std::vector<ChartPart> parts = std::exchange(chart.parts, {});
    for (const int wanted : kept) {
        for (int index = 0; index < std::ssize(panels); ++index)
            if (const Panel& panel = panels[index]; wanted == (parts.empty() ? index : panel.part))
                chart.panels.push_back(
                    {panel.content, parts.empty() ? std::nullopt : panel.place, int(chart.parts.size())});
        if (wanted < std::ssize(parts))
            chart.parts.push_back(parts[wanted]);
    }
    chart.columns = 0;
    return chart;
}

/// Drawn as on screen, where legends and labels stay put while the data moves.
QImage frameImage(const ChartSpec& chart, const std::vector<QRectF>& places, QSize size, const ChartStyle& style) {
    QImage image(size, QImage::Format_RGB32);
    QPainter painter(&image);
    const auto paint = [&](const ChartSpec& piece, const QRectF& bounds) {
        painter.setTransform(QTransform::fromTranslate(std::round(bounds.left()), std::round(bounds.top())));
        paintLayout(painter, piece, layoutChart(piece, bounds.size().toSize(), style));
    };
    paint(places.empty() ? chart : ChartSpec{.title = chart.title}, image.rect());
    const double heading = 2.3 * style.fontSize;
    const QTransform toFrame(size.width(), 0, 0, size.height() - heading, 0, heading);
    for (int part = 0; part < std::ssize(places); ++part) {
        ChartSpec piece = asFrame(chart, {part});
        piece.title.clear();
        paint(piece, toFrame.mapRect(places[part]));
    }
    return image;
}

/// Feeds frames to ffmpeg, which writes in a folder of its own until all has gone well.
class VideoWriter {
public:
    VideoWriter(QSize size, double rate) {
        if (!canWriteVideo())
            throw InputError("An MP4 video needs the program ffmpeg, which is not installed.");
        // Most players want 4:2:0 colour, even sides and a usual frame rate.
        const QString arguments = QString("-v error -f rawvideo -pix_fmt rgb0 -s %1x%2 -r %3 -i - -pix_fmt yuv420p "
                                          "-vf fps=24,pad=ceil(iw/2)*2:ceil(ih/2)*2 -qscale:v 2 -movflags +faststart")
                                      .arg(size.width())
                                      .arg(size.height())
                                      .arg(rate);
        m_process.start(QStandardPaths::findExecutable("ffmpeg"), arguments.split(' ') << m_folder.filePath("a.mp4"));
    }

    void add(const QImage& image, const Control& control) {
        const QImage bytes = image.convertToFormat(QImage::Format_RGBX8888);
        m_process.write(reinterpret_cast<const char*>(bytes.constBits()), bytes.sizeInBytes());
        while (m_process.bytesToWrite() > 0 && m_process.state() != QProcess::NotRunning) {
            m_process.waitForBytesWritten(pollMilliseconds);
            control.poll();
        }
    }

    [[nodiscard]] QByteArray finish(const Control& control) {
        m_process.closeWriteChannel();
        while (m_process.state() != QProcess::NotRunning && !m_process.waitForFinished(pollMilliseconds))
            control.poll();
        QFile video(m_folder.filePath("a.mp4"));
        if (m_process.exitStatus() != QProcess::NormalExit || m_process.exitCode() != 0 ||
            !video.open(QIODevice::ReadOnly))
            throw InputError("ffmpeg could not write the video. " +
                             m_process.readAllStandardError().left(300).toStdString());
        return video.readAll();
    }

private:
    static constexpr int pollMilliseconds = 100;
    QTemporaryDir m_folder;
    QProcess m_process;
};

} // namespace

std::vector<int> momentsOf(int moments, int frames, bool slowAtFirst) {
    constexpr double growth = 4; // e^4 is about 50.
    frames = std::min(frames, moments);
    std::vector<int> chosen(frames);
    for (int frame = 1; frame < frames; ++frame) {
        const double time = double(frame) / (frames - 1);
        const double share = slowAtFirst ? std::expm1(growth * time) / std::expm1(growth) : time;
        chosen[frame] = frame + int(std::lround(share * (moments - frames))); // No moment comes twice.
    }
    return chosen;
}

QStringList panelNames(const ChartSpec& chart) {
    QStringList names;
    for (const ChartPart& part : chart.parts)
        names.append(part.title);
    for (const Panel& panel : chart.panels) {
        const auto* plot = std::get_if<Plot>(&panel.content);
        if (chart.parts.empty())
            names.append(titleOf(panel).isEmpty() && plot != nullptr ? plot->y.title : titleOf(panel));
    }
    for (qsizetype index = 0; index < names.size(); ++index)
        if (names[index].isEmpty())
            names[index] = QObject::tr("Panel %1").arg(index + 1);
    return names;
}

bool canWriteVideo() {
    return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

void exportAnimation(const Animation& animation, const QString& path, const ExportOptions& options,
                     const Control& control) {
    const QString suffix = path.section('.', -1).toLower();
    if (suffix != "gif" && suffix != "mp4" && suffix != "png")
        throw InputError(
            concat("Cannot write ", path.toStdString(), ": an animation's name must end in .gif, .mp4 or .png."));
    const int frames = animation.seconds
                           ? std::min(animation.moments, std::max(2, int(*animation.seconds * options.frameRate)))
                           : animation.moments;
    if (frames < 1 || frames > mostFrames)
        throw InputError(concat("An animation takes from 1 to ", mostFrames, " frames; this one has ", frames, "."));
    const double rate = animation.seconds ? frames / *animation.seconds : options.frameRate;
    const std::vector<int> moments = momentsOf(animation.moments, frames, animation.slowAtFirst);
    const auto frame = [&](int index) {
        return asFrame(animation.frame(moments[index], control.quiet()), animation.panels);
    };
    ExportOptions figure = options;
    if (figure.preset == FigurePreset::Automatic && !figure.width)
        figure.preset = FigurePreset::Slide;
    const double dpi = figure.dpi.value_or(128);
    const ChartStyle style = figureStyle(figure, Medium::Screen, dpi);

    ChartSpec chart = frame(0);
    const QSize size = (figureSize(chart, figure) * dpi / millimetresPerInch).toSize();
    if (std::max(size.width(), size.height()) > longestFrameSide)
        throw InputError(concat("Frames of ", size.width(), " x ", size.height(),
                                " pixels are too large: the limit is ", longestFrameSide, " a side."));
    GifWriter gif(size);
    const auto video = suffix == "mp4" ? std::make_unique<VideoWriter>(size, rate) : nullptr;
    for (int i = 0; i < frames; ++i) {
        control.report("Drawing frames", double(i) / frames);
        if (i > 0)
            chart = frame(i);
        const QImage image =
            frameImage(chart, animation.panels.empty() ? animation.places : std::vector<QRectF>(), size, style);
        const double seconds = i + 1 < frames ? 1 / rate : std::max(restSeconds, 1 / rate);
        if (suffix == "gif")
            gif.add(image, seconds);
        else if (suffix == "png")
            writeFileAtomically(path.chopped(4) + QString("-%1.png").arg(i + 1, 4, 10, QChar('0')), pngBytes(image));
        for (long copy = 0; video && copy < std::lround(seconds * rate); ++copy)
            video->add(image, control);
    }
    if (suffix != "png")
        writeFileAtomically(path, video ? video->finish(control) : gif.finish());
}

} // namespace hebb
