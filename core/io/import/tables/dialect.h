#pragma once

#include "core/io/import/tables/layout.h"

namespace hebb {

/// How a delimited file is written, with the first rows that showed it.
struct Dialect {
    Separator separator = Separator::Comma;
    std::vector<TextRow> rows;     ///< Neither empty nor comments. Offsets count bytes.
    std::vector<TextRow> comments; ///< Without their markers.
    std::vector<TextRow> blanks;   ///< Rows of empty fields, and empty lines.

    [[nodiscard]] char character() const { return ",;\t |"[int(separator)]; }
};

/// Guesses the separator of a UTF-8 file, unless the options name it. Throws InputError if the file is not text.
[[nodiscard]] Dialect findDialect(const File& file, const ReadRequest& request);

/// The decimal mark that the rows from `first` on show, or else that of the schema's training file. Throws InputError
/// if their numbers could be read either way.
[[nodiscard]] std::optional<DecimalMark> findDecimalMark(const File& file, const Dialect& dialect, std::size_t first,
                                                         const Schema* schema);

/// Whether text starts with #, %, // or a code fence.
[[nodiscard]] bool startsAsComment(std::string_view text);

} // namespace hebb
