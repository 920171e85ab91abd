#include "ui/charts/export/chart_export.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/io/files/atomic_file.h"
#include "ui/charts/render/chart_painter.h"
#include "ui/charts/spec/rich_title.h"

#include <QBuffer>
#include <QDir>
#include <QFontDatabase>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QSvgGenerator>

namespace hebb {
namespace {

constexpr int figureUnitsPerInch = 288; // Fonts are sized in whole units, so this gives quarters of a point.
constexpr double unitsPerMillimetre = figureUnitsPerInch / millimetresPerInch;

ChartLayout figureLayout(const ChartSpec& chart, const ExportOptions& options, Medium medium, QSizeF millimetres) {
    return layoutChart(chart, millimetres * unitsPerMillimetre, figureStyle(options, medium, figureUnitsPerInch));
}

void requireRoomForPlots(const ChartSpec& chart, const ExportOptions& options) {
    const ChartLayout layout = figureLayout(chart, options, Medium::Vector, figureSize(chart, options));
    for (size_t panel = 0; panel < chart.panels.size(); ++panel)
        if (std::holds_alternative<Plot>(chart.panels[panel].content) && layout.panels[panel].area.isEmpty())
            throw InputError(
                "At this size a plot has no room and would be left out. Make the figure larger or its text "
                "smaller, or set fewer charts in it.");
}

QByteArray figureBytes(const ChartSpec& chart, FigureFormat format, const ExportOptions& options) {
    if (format != FigureFormat::Csv)
        requireRoomForPlots(chart, options);
    switch (format) {
    case FigureFormat::Svg:
        return chartSvg(chart, options);
    case FigureFormat::Pdf:
        return chartPdf(chart, options);
    case FigureFormat::Png:
        return pngBytes(chartImage(chart, options));
    case FigureFormat::Csv:
        break;
    }
    return withoutScripts(QString::fromUtf8(chartCsv(chart))).toUtf8();
}

} // namespace

double askedFontSize(const ExportOptions& options) {
    return options.fontSize.value_or(options.preset == FigurePreset::Slide ? 16 : 8);
}

double drawnFontSize(const ChartSpec& chart, const ExportOptions& options) {
    return figureLayout(chart, options, Medium::Vector, figureSize(chart, options)).style.fontSize * 72 /
           figureUnitsPerInch;
}

ChartStyle figureStyle(const ExportOptions& options, Medium medium, double unitsPerInch) {
    ChartStyle style{.greyscale = options.greyscale, .legend = options.legend, .medium = medium};
    if (!options.font.empty()) {
        style.fontFamily = QString::fromStdString(options.font);
        if (!QFontDatabase::families().contains(style.fontFamily, Qt::CaseInsensitive))
            throw InputError(concat("The font \"", options.font, "\" is not installed. Some that are: ",
                                    QFontDatabase::families().mid(0, 8).join(", ").toStdString(), "."));
    }
    style.fontSize = std::round(askedFontSize(options) * unitsPerInch / 72);
    style.leastFontSize = 0.68 * style.fontSize;
    return style;
}

QSizeF figureSize(const ChartSpec& chart, const ExportOptions& options) {
    const bool slide = options.preset == FigurePreset::Slide;
    const bool narrow = options.preset == FigurePreset::OneColumn ||
                        (options.preset == FigurePreset::Automatic && chart.panels.size() <= 1);
    const double width = options.width.value_or(slide ? 254 : narrow ? 85 : 170);
    if (options.height || slide)
        return {width, options.height.value_or(width * 9 / 16)};
    const double height =
        naturalHeight(chart, width * unitsPerMillimetre, figureStyle(options, Medium::Vector, figureUnitsPerInch));
    return {width, std::clamp(std::ceil(height / unitsPerMillimetre), smallestFigure, largestFigure)};
}

void paintChart(QPainter& painter, const QRectF& target, const ChartSpec& chart, const ExportOptions& options) {
    const ChartLayout layout = figureLayout(chart, options, Medium::Vector, figureSize(chart, options));
    const QRectF& page = layout.headings.bounds;
    const double scale = std::min(target.width() / page.width(), target.height() / page.height());
    painter.save();
    const auto restore = qScopeGuard([&] { painter.restore(); });
    painter.translate(target.center() - page.center() * scale);
    painter.scale(scale, scale);
    paintLayout(painter, chart, layout);
}

QByteArray chartSvg(const ChartSpec& chart, const ExportOptions& options) {
    const ChartLayout layout = figureLayout(chart, options, Medium::Vector, figureSize(chart, options));
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(figureUnitsPerInch);
    generator.setSize(layout.headings.bounds.size().toSize());
    generator.setViewBox(layout.headings.bounds);
    generator.setTitle({});
    generator.setDescription({});
    QPainter painter(&generator);
    paintLayout(painter, chart, layout);
    painter.end();
    // Qt writes a group for every change of state, most of them empty, and a path for a line without a pen.
    static const QRegularExpression unseen(R"(<g (fill="none" stroke="none"[^>]*>\s*<path [^>]*/>|[^>]*>)\s*</g>\s*)");
    QByteArray svg = QString::fromUtf8(buffer.data()).remove(unseen).toUtf8();
    // A reader who lacks the font should get another without serifs.
    return svg.replace(R"(font-family="DejaVu Sans")", R"(font-family="DejaVu Sans, sans-serif")");
}

QByteArray chartPdf(const ChartSpec& chart, const ExportOptions& options) {
    const QSizeF size = figureSize(chart, options);
    const ChartLayout layout = figureLayout(chart, options, Medium::Vector, size);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(withoutScripts(chart.title));
    writer.setCreator("Hebbench");
    writer.setResolution(figureUnitsPerInch);
    writer.setPageSize(QPageSize(size, QPageSize::Millimeter, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter(&writer);
    paintLayout(painter, chart, layout);
    painter.end();
    return buffer.data();
}

QImage chartImage(const ChartSpec& chart, const ExportOptions& options) {
    const QSizeF size = figureSize(chart, options);
    const double dpi = options.dpi.value_or(300);
    const QSize pixels = (size * dpi / millimetresPerInch).toSize();
    const std::string what = concat("An image of ", pixels.width(), " x ", pixels.height(), " pixels");
    constexpr int longestSide = 20000;
    if (std::max(pixels.width(), pixels.height()) > longestSide)
        throw InputError(concat(what, " is too large: the limit is ", longestSide, " a side. Lower the resolution."));
    requireMemory(12.0 * pixels.width() * pixels.height(), what);
    QImage image(pixels, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.scale(dpi / figureUnitsPerInch, dpi / figureUnitsPerInch);
    paintLayout(painter, chart, figureLayout(chart, options, Medium::Bitmap, size));
    painter.end();
    image.setDotsPerMeterX(qRound(dpi * 1000 / millimetresPerInch));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

QByteArray pngBytes(const QImage& image) {
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        throw InputError("The image could not be encoded as PNG.");
    return buffer.data();
}

FigureFormat figureFormatOf(const QString& path) {
    for (const FigureFormat format : {FigureFormat::Svg, FigureFormat::Pdf, FigureFormat::Png, FigureFormat::Csv})
        if (path.endsWith('.' + suffixOf(format), Qt::CaseInsensitive))
            return format;
    throw InputError(
        concat("Cannot write ", path.toStdString(), ": a figure's name must end in .svg, .pdf, .png or .csv."));
}

void exportChart(const ChartSpec& chart, const QString& path, const ExportOptions& options) {
    writeFileAtomically(path, figureBytes(chart, figureFormatOf(path), options));
}

QString fileStem(const QString& id) {
    static const QRegularExpression unsafe(R"([^\w-]+)", QRegularExpression::UseUnicodePropertiesOption);
    return id.isEmpty() ? "figure" : id.left(60).replace(unsafe, "-");
}

QStringList exportCharts(const std::vector<ChartSpec>& charts, const QString& folder, const ExportOptions& options,
                         const Control& control) {
    if (!QDir().mkpath(folder))
        throw InputError(concat("Cannot make the folder ", folder.toStdString(), "."));
    QStringList paths;
    for (const ChartSpec& chart : charts) {
        control.report("Exporting figures", double(paths.size()) / double(charts.size()));
        if (chart.panels.empty())
            continue;
        const QString stem = QDir(folder).filePath(fileStem(chart.id));
        QString path = stem + '.' + suffixOf(options.format);
        for (int copy = 2; paths.contains(path, Qt::CaseInsensitive); ++copy)
            path = stem + '-' + QString::number(copy) + '.' + suffixOf(options.format);
        exportChart(chart, path, options);
        paths.append(path);
    }
    return paths;
}

ChartSpec combineCharts(const std::vector<ChartSpec>& charts) {
    if (charts.size() == 1)
        return charts.front();
    ChartSpec figure{.id = "figure"};
    QStringList captions;
    for (const ChartSpec& chart : charts) {
        const int part = int(figure.parts.size());
        const QString letter = '(' + QString(part / 26 + 1, QChar('a' + part % 26)) + ") ";
        figure.parts.push_back({(letter + chart.title).trimmed(), chart.columns});
        for (const Panel& panel : chart.panels)
            figure.panels.push_back({panel.content, panel.place, part});
        if (!chart.caption.isEmpty())
            captions.append(letter + chart.caption);
    }
    figure.caption = captions.join(' ');
    return figure;
}

} // namespace hebb
