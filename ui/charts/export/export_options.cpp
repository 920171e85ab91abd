#include "ui/charts/export/export_options.h"

#include "core/base/error.h"

#include <QRegularExpression>

namespace hebb {
namespace {

std::string printSize(const ExportOptions& options) {
    if (!options.width && !options.height)
        return "auto";
    return (options.width ? exactNumber(*options.width) : "") +
           (options.height ? "x" + exactNumber(*options.height) : "") + "mm";
}

void parseSize(ExportOptions& options, std::string_view text) {
    if (text == "auto" || text.empty()) {
        options.width = options.height = std::nullopt;
        return;
    }
    static const QRegularExpression pattern(R"(^\s*([\d.]+)?\s*(?:x\s*([\d.]+)\s*)?(mm|cm|in)?\s*$)");
    const QRegularExpressionMatch match = pattern.match(QString::fromUtf8(text));
    const double unit = match.captured(3) == "in" ? millimetresPerInch : match.captured(3) == "cm" ? 10 : 1;
    const auto side = [&](int group) {
        const double length = match.captured(group).toDouble() * unit;
        if (length < smallestFigure || length > largestFigure)
            throw UsageError(concat(mention("figure-size"), " takes a width, or a width and a height, from ",
                                    smallestFigure, " to ", largestFigure,
                                    " mm, such as 85mm, 85x60mm or 7x3.5in; found \"", text, "\"."));
        return length;
    };
    const std::optional<double> width =
        match.hasCaptured(2) && match.captured(1).isEmpty() ? std::nullopt : std::optional(side(1));
    options.height = match.hasCaptured(2) ? std::optional(side(2)) : std::nullopt;
    options.width = width;
}

} // namespace

const Options<ExportOptions>& exportOptionTable() {
    using O = ExportOptions;
    const char* const group = "Figures";
    static const Options<O> table{
        option(&O::format, {.name = "format",
                            .label = "Format",
                            .help = "The kind of file for a folder of figures. CSV holds their numbers.",
                            .group = group,
                            .choices = {"svg", "pdf", "png", "csv"},
                            .choiceLabels = {"SVG", "PDF", "PNG", "CSV"}}),
        option(&O::preset,
               {.name = "figure-preset",
                .label = "Preset",
                .help = "One column is 85 mm wide and two are 170 mm, with 8 pt text; a slide is 16:9 with 16 pt text.",
                .group = group,
                .choices = {"auto", "one-column", "two-columns", "slide"},
                .choiceLabels = {"Automatic", "One column", "Two columns", "Slide"}}),
        {{.name = "figure-size",
          .label = "Size",
          .help = "A width, or a width and a height, in place of the preset's: 85mm, 85x60mm, 7x3.5in.",
          .group = group,
          .automatic = true},
         printSize,
         parseSize},
        option(&O::font, {.name = "font",
                          .label = "Font",
                          .help = "An installed font family, in place of DejaVu Sans.",
                          .group = group}),
        option(&O::fontSize, {.name = "font-size",
                              .label = "Font size",
                              .help = "Of titles, in points. Axes and legends are a tenth smaller.",
                              .group = group,
                              .least = 4,
                              .most = 72}),
        option(&O::dpi, {.name = "dpi",
                         .label = "Resolution",
                         .help = "Dots per inch of a PNG file; 300 unless given.",
                         .group = group,
                         .least = 30,
                         .most = 2400}),
        option(&O::legend, {.name = "legend",
                            .label = "Legend",
                            .help = "Where the legend goes. With auto, series are named in place where there is room.",
                            .group = group,
                            .choices = {"auto", "top", "bottom", "right", "inside", "none"},
                            .choiceLabels = {"Automatic", "Top", "Bottom", "Right", "Inside", "None"}}),
        option(&O::greyscale, {.name = "greyscale",
                               .label = "Greyscale",
                               .help = "Tell series apart by markers and dashes, without colour.",
                               .group = group}),
    };
    return table;
}

QString suffixOf(FigureFormat format) {
    return QString::fromStdString(findOption(exportOptionTable(), "format").choices[size_t(format)]);
}

} // namespace hebb
