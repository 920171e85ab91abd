#include "core/data/read_options.h"

#include "core/base/error.h"
#include "core/data/date_order_names.h"
#include "core/data/steps.h"

#include <cmath>

namespace hebb {

const Options<ReadOptions>& readOptionTable() {
    using O = ReadOptions;
    static const Options<O> table{
        option(&O::target, {.name = "target",
                            .label = "Target",
                            .help = "The columns to predict, by name or by number from 1; or none.",
                            .group = "Data",
                            .basic = true}),
        option(&O::task, {.name = "task",
                          .label = "Task",
                          .help = "Whether the target is a class or a quantity.",
                          .group = "Data",
                          .choices = taskNames(),
                          .choiceLabels = {"Classification", "Regression", "No target"},
                          .basic = true}),
        option(&O::ignore, {.name = "ignore",
                            .label = "Leave out",
                            .help = "Columns to leave out, by name, number or range such as 3-7.",
                            .group = "Data"}),
        option(&O::group, {.name = "group",
                           .label = "Group columns",
                           .help = "Columns, such as a patient, whose equal values stay in one fold; or none. They are "
                                   "not inputs. In a forecast they tell the series apart.",
                           .group = "Data"}),
        option(&O::groupCopies, {.name = "group-copies",
                                 .label = "Group copies",
                                 .help = "Whether rows with the same inputs stay in one fold. Automatic: unless the "
                                         "inputs repeat by nature, as a few categories do.",
                                 .group = "Data",
                                 .choices = {"true", "false"}}),
        option(&O::test, {.name = "test",
                          .label = "Test data",
                          .help = "A second file or folder, whose rows are the test split.",
                          .group = "Data"}),
        option(
            &O::missing,
            {.name = "missing",
             .label = "Missing values",
             .help =
                 "Further values that mean missing, such as -1 or unknown; none keeps codes such as -999 as numbers.",
             .group = "Data"}),
        {{.name = "step",
          .label = "Steps",
          .help = "A step that prepares the data, such as \"log income\", \"clip age 0 to 100\", \"clip income 1%\", "
                  "\"bin age 4\", \"cut age 18, 65\", \"rename x to width\", \"merge kind a, b into other\", "
                  "\"drop 3, 7-9\" or \"keep 1-500\". Steps, filters and derived columns apply in the order given.",
          .group = "Data"},
         [](const O& options) { return joinList(options.steps, "\n"); },
         [](O& options, std::string_view lines) {
             std::vector<std::string> steps = splitList(lines, '\n');
             for (const std::string& step : steps)
                 (void)DataStep(step);
             options.steps = std::move(steps);
         }},
        option(&O::horizon, {.name = "horizon",
                             .label = "Forecast horizon",
                             .help = "Forecast the target so many steps of time ahead, from its own past. Automatic: "
                                     "no forecast; each row's target is predicted from that row.",
                             .group = "Forecast",
                             .least = 1,
                             .most = 100000}),
        option(&O::time, {.name = "time",
                          .label = "Time",
                          .help = "The column of times, or several such as year,month; none for the order of the rows.",
                          .group = "Forecast"}),
        option(&O::lags, {.name = "lags",
                          .label = "Lags",
                          .help = "The past values to forecast from, such as 1-24,168, where 1 is the last known one.",
                          .group = "Forecast"}),
        option(&O::knownAhead, {.name = "known-ahead",
                                .label = "Known ahead",
                                .help = "Columns, such as holidays, whose values at the time that is forecast are "
                                        "known beforehand.",
                                .group = "Forecast"}),
        option(&O::numeric, {.name = "numeric",
                             .label = "Numbers",
                             .help = "Columns to read as numbers, whatever they look like.",
                             .group = "Tables"}),
        option(&O::categorical, {.name = "categorical",
                                 .label = "Categories",
                                 .help = "Columns to read as categories, exactly as they are typed.",
                                 .group = "Tables"}),
        option(&O::separator, {.name = "separator",
                               .label = "Separator",
                               .help = "What stands between the fields of a row.",
                               .group = "Tables",
                               .choices = {"comma", "semicolon", "tab", "space", "pipe"},
                               .choiceLabels = {"Comma", "Semicolon", "Tab", "Space", "Vertical bar"}}),
        option(&O::header, {.name = "header",
                            .label = "Header",
                            .help = "Whether the table starts with a row of column names.",
                            .group = "Tables"}),
        option(&O::skipRows, {.name = "skip-rows",
                              .label = "Lines to skip",
                              .help = "How many lines stand above the table.",
                              .group = "Tables",
                              .most = 500}),
        option(&O::decimal, {.name = "decimal",
                             .label = "Decimal mark",
                             .help = "Whether one and a half is 1.5 or 1,5.",
                             .group = "Tables",
                             .choices = {"point", "comma"},
                             .choiceLabels = {"Point", "Comma"}}),
        option(&O::dates, {.name = "dates",
                           .label = "Dates",
                           .help = "Whether 01/02/2024 starts with the day or the month.",
                           .group = "Tables",
                           .choices = dateOrderNames(),
                           .choiceLabels = {"Day first", "Month first"}}),
        option(&O::dateParts, {.name = "date-parts",
                               .label = "Parts of dates",
                               .help = "Whether dates also give the hour, the weekday and the season as inputs.",
                               .group = "Tables",
                               .choices = {"true", "false"}}),
        option(&O::encoding, {.name = "encoding",
                              .label = "Encoding",
                              .help = "The encoding of text that is not UTF-8, such as windows-1252.",
                              .group = "Tables"}),
        option(&O::sheet, {.name = "sheet",
                           .label = "Sheet",
                           .help = "The sheet of a workbook, by name or by number from 1.",
                           .group = "Tables"}),
        option(&O::member, {.name = "member",
                            .label = "File",
                            .help = "The file to read in an archive or folder of several.",
                            .group = "Tables"}),
        option(&O::variable, {.name = "variable",
                              .label = "Inputs",
                              .help = "The array of a .mat or .npz file that holds the inputs.",
                              .group = "Arrays"}),
        option(&O::labels, {.name = "labels",
                            .label = "Labels",
                            .help = "The array or the second file that holds the targets.",
                            .group = "Arrays"}),
        option(&O::samplesIn, {.name = "samples-in",
                               .label = "Samples in",
                               .help = "Whether a sample is a row or a column of its array.",
                               .group = "Arrays",
                               .choices = {"rows", "columns"},
                               .choiceLabels = {"Rows", "Columns"}}),
        option(
            &O::storedSplit,
            {.name = "stored-split",
             .label = "Stored split",
             .help =
                 "Whether to test on the split that the source holds. Lists of row numbers are used only on request.",
             .group = "Arrays"}),
        option(
            &O::imageSize,
            {.name = "image-size",
             .label = "Image size",
             .help =
                 "WxH: the size to give images, or the shape of a table's rows; none for a table that is not pixels.",
             .group = "Images"}),
        option(&O::pixelOrder, {.name = "pixel-order",
                                .label = "Pixel order",
                                .help = "Whether a table's pixels run along the rows or down the columns of an image.",
                                .group = "Images",
                                .choices = {"rows", "columns"},
                                .choiceLabels = {"Rows", "Columns"}}),
        option(&O::pixelType,
               {.name = "pixel-type",
                .label = "Pixel type",
                .help = "The precision to read image files in. With float, files of any type may be mixed.",
                .group = "Images",
                .choices = {"8-bit", "16-bit", "float"},
                .choiceLabels = {"8 bits", "16 bits", "Floating point"}}),
        option(&O::classParts,
               {.name = "class-parts",
                .label = "Class in name",
                .help = "In a flat folder, how many leading parts of a file's name are its class: 2 for m-001-01.pgm.",
                .group = "Images",
                .least = 1,
                .most = 20}),
    };
    return table;
}

ReadOptions storedOptions(const Schema* schema) {
    return schema && schema->reading ? withOptions(readOptionTable(), schema->reading->options) : ReadOptions();
}

std::optional<ImageShape> requestedImageSize(const ReadOptions& options) {
    if (options.imageSize.empty() || options.imageSize == "auto" || options.imageSize == "none")
        return std::nullopt;
    const auto side = [](const std::string& text) {
        const double value = parseNumber(text).value_or(0);
        return value >= 1 && value <= 4096 && value == std::floor(value) ? int(value) : 0;
    };
    const auto sides = splitList(options.imageSize, options.imageSize.find('X') == std::string::npos ? 'x' : 'X');
    if (sides.size() != 2 || side(sides[0]) == 0 || side(sides[1]) == 0)
        throw UsageError(concat(mention("image-size"),
                                " takes a width and a height up to 4096, such as 32x32, or none; found \"",
                                options.imageSize, "\"."));
    return ImageShape{side(sides[0]), side(sides[1])};
}

} // namespace hebb
