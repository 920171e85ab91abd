#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hebb {

/// Builds CSV text (RFC 4180, UTF-8) a cell at a time. Save `bytes()` with writeFileAtomically.
class CsvWriter {
public:
    explicit CsvWriter(char separator = ',') : m_separator(separator) {}

    /// Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers such as +1 do not.
    CsvWriter& text(std::string_view value);
    /// With all its digits. NaN is an empty cell.
    CsvWriter& number(double value);
    void endRow();
    /// A whole row of text.
    void row(const std::vector<std::string>& cells);

    [[nodiscard]] const std::string& bytes() const { return m_bytes; }

private:
    void startCell();

    std::string m_bytes;
    size_t m_rowStart = 0;
    bool m_inRow = false;
    char m_separator;
};

} // namespace hebb
