#pragma once

#include "core/base/text.h"

#include <fast_float/fast_float.h>

#include <cmath>
#include <utility>

namespace hebb {

/// Walks over delimited text as RFC 4180 has it, with any line ends and with spaces around fields. A separator of ' '
/// stands for any run of spaces and tabs.
class FieldCursor {
public:
    FieldCursor(std::string_view text, char separator, int line = 1)
        : m_at(text.data()), m_end(text.data() + text.size()), m_separator(separator), m_line(line) {}

    [[nodiscard]] bool atEnd() const { return m_at == m_end; }
    [[nodiscard]] const char* position() const { return m_at; }
    [[nodiscard]] int line() const { return m_line; }
    /// Whether the field last taken was the last of its row.
    [[nodiscard]] bool rowEnded() const { return m_rowEnded; }
    /// Whether a quote has been opened and never properly closed.
    [[nodiscard]] bool openQuote() const { return m_openQuote; }

    /// Takes the next field if it is a plain number. Whole numbers whose spelling matters (+1, 007, a long id) are not.
    [[nodiscard]] bool takeNumber(double& value, char decimalMark) {
        skipBlanks();
        if (m_at == m_end || *m_at > '9') // Signs, marks and digits come before letters.
            return false;
        const char* const first = m_at + (*m_at == '+');
        const auto [last, error] = fast_float::from_chars_advanced(
            first, m_end, value, fast_float::parse_options(fast_float::chars_format::general, decimalMark));
        if (error != std::errc() || !(std::abs(value) <= std::numeric_limits<double>::max()))
            return false;
        if (first != m_at || std::abs(value) >= 1e15 || (*first == '0' && last - first > 1 && first[1] != decimalMark))
            if (*first == '-' ? first != m_at
                              : std::string_view(first, last).find_first_not_of("0123456789") == std::string_view::npos)
                return false;
        const char* const start = std::exchange(m_at, last);
        if (m_separator != ' ')
            skipBlanks();
        if (!atFieldEnd()) {
            m_at = start;
            return false;
        }
        finishField();
        return true;
    }

    /// Takes the next field. The view lasts until the next call.
    [[nodiscard]] std::string_view takeText();

private:
    [[nodiscard]] bool isBlank(char c) const { return c == ' ' || (c == '\t' && m_separator != '\t'); }
    [[nodiscard]] bool atFieldEnd() const {
        return m_at == m_end || *m_at == m_separator || *m_at == '\n' || *m_at == '\r' ||
               (m_separator == ' ' && *m_at == '\t');
    }
    void skipBlanks() {
        while (m_at != m_end && isBlank(*m_at))
            ++m_at;
    }
    void finishField() {
        if (m_separator == ' ')
            skipBlanks();
        m_rowEnded = m_at == m_end || *m_at == '\n' || *m_at == '\r';
        if (m_at == m_end)
            return;
        if (m_rowEnded) {
            m_at += *m_at == '\r' && m_at + 1 != m_end && m_at[1] == '\n' ? 2 : 1;
            ++m_line;
        } else if (m_separator != ' ') {
            ++m_at;
        }
    }
    void takeQuoted();

    const char* m_at;
    const char* m_end;
    char m_separator;
    int m_line;
    bool m_rowEnded = true;
    bool m_openQuote = false;
    std::string m_unquoted;
};

} // namespace hebb
