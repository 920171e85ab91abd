#include "core/io/export/csv_writer.h"

#include "core/base/text.h"

#include <cmath>

namespace hebb {
namespace {

bool runsAsFormula(std::string_view value) {
    if (value.starts_with('\t') || value.starts_with('\r'))
        return true;
    const std::string_view content = trimmed(value);
    if (content.find_first_of("=+-@") != 0)
        return false;
    const std::optional<double> number = parseNumber(content);
    return !number || !std::isfinite(*number);
}

} // namespace

CsvWriter& CsvWriter::text(std::string_view value) {
    startCell();
    // Semicolons and tabs are quoted too, since some spreadsheets split at them and would find a formula after one.
    const bool quoted = value.find_first_of("\",;\t\r\n") != std::string_view::npos ||
                        value.find(m_separator) != std::string_view::npos || trimmed(value) != value;
    if (quoted)
        m_bytes += '"';
    if (runsAsFormula(value))
        m_bytes += '\'';
    for (const char letter : value)
        m_bytes.append(letter == '"' ? 2 : 1, letter);
    if (quoted)
        m_bytes += '"';
    return *this;
}

CsvWriter& CsvWriter::number(double value) {
    startCell();
    if (!std::isnan(value))
        m_bytes += exactNumber(value);
    return *this;
}

void CsvWriter::endRow() {
    if (m_inRow && m_bytes.size() == m_rowStart)
        m_bytes += "\"\""; // Readers skip a blank line, which would lose the row.
    m_bytes += '\n';
    m_rowStart = m_bytes.size();
    m_inRow = false;
}

void CsvWriter::row(const std::vector<std::string>& cells) {
    for (const std::string& cell : cells)
        text(cell);
    endRow();
}

void CsvWriter::startCell() {
    if (m_inRow)
        m_bytes += m_separator;
    m_inRow = true;
}

} // namespace hebb
