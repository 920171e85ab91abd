#pragma once

#include "core/base/option.h"
#include "core/data/schema.h"

namespace hebb {

enum class Separator { Comma, Semicolon, Tab, Space, Pipe };
enum class DecimalMark { Point, Comma };
enum class Along { EachRow, EachColumn };
/// How an image file stores a value: in 8 bits, in 16, or as a number with no set white (floats, 32 bits, signed).
enum class PixelType { Byte, Word, Real };

/// How a source is read. Whatever is left empty is guessed, and Dataset::reading tells the guess. A column is given by
/// its name in any letter case, or by its number from 1; "3-7" is a range of them.
struct ReadOptions {
    std::vector<std::string> target; ///< Columns, or "none".
    std::optional<Task> task;
    std::vector<std::string> ignore;
    std::vector<std::string> group; ///< Columns, or "none". Rows that agree in all of them stay in one fold.
    std::string test; ///< A second source, read with the schema of the first and appended as the test split.
    std::optional<bool> groupCopies;
    std::vector<std::string> steps; ///< How the rows are prepared, in order: see steps.h.

    std::vector<std::string> numeric; ///< Columns that are inputs of this type, whatever they look like.
    std::vector<std::string> categorical;
    std::vector<std::string> missing; ///< Further values that mean "missing". With "none", no codes are looked for.

    std::optional<int> horizon; ///< With it, the target is forecast so many steps ahead.
    std::vector<std::string> lags;
    std::vector<std::string> time; ///< Columns, or "none" for the order of the rows.
    std::vector<std::string> knownAhead;

    std::optional<Separator> separator;
    std::optional<bool> header;
    std::optional<int> skipRows;
    std::optional<DecimalMark> decimal;
    std::optional<DateOrder> dates;
    std::optional<bool> dateParts;
    std::string encoding;
    std::string sheet;
    std::string member; ///< The file to read in an archive or folder.

    std::string variable; ///< The array that holds the inputs.
    std::string labels;   ///< The array or file that holds the targets.
    std::optional<Along> samplesIn;
    std::optional<bool> storedSplit;

    std::string imageSize; ///< "WxH", or "none" to keep a table from being taken for pixels.
    std::optional<Along> pixelOrder;
    std::optional<PixelType> pixelType;
    std::optional<int> classParts;

    bool operator==(const ReadOptions&) const = default;
};

[[nodiscard]] const Options<ReadOptions>& readOptionTable();

/// The options that the training file of a schema was read with, as far as they are stored.
[[nodiscard]] ReadOptions storedOptions(const Schema* schema);

/// The size that ReadOptions::imageSize gives, if it gives one. Throws UsageError if it is not WxH.
[[nodiscard]] std::optional<ImageShape> requestedImageSize(const ReadOptions& options);

} // namespace hebb
