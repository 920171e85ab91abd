#include "core/io/import/tables/field_cursor.h"

namespace hebb {

void FieldCursor::takeQuoted() {
    m_unquoted.clear();
    for (++m_at; m_at != m_end; ++m_at) {
        const bool more = m_at + 1 != m_end;
        if (*m_at == '"') {
            ++m_at;
            if (!more || *m_at != '"')
                return;
        } else if (*m_at == '\r' && more && m_at[1] == '\n') {
            continue;
        }
        const bool lineEnd = *m_at == '\n' || *m_at == '\r';
        m_line += lineEnd;
        m_unquoted += lineEnd ? '\n' : *m_at;
    }
    m_openQuote = true;
}

std::string_view FieldCursor::takeText() {
    skipBlanks();
    const bool inQuotes = m_at != m_end && *m_at == '"';
    const int firstLine = m_line;
    if (inQuotes)
        takeQuoted();
    const char* const first = m_at;
    while (!atFieldEnd())
        ++m_at;
    std::string_view text(first, m_at);
    if (inQuotes) {
        // A stray quote pairs up with one some rows later, and would swallow the rows between.
        m_openQuote |= m_line != firstLine && !trimmed(text).empty();
        text = m_unquoted.append(text);
    }
    finishField();
    // A spreadsheet that expects commas pads the lines of any other file with them when it saves it.
    if (m_rowEnded && !inQuotes && (m_separator == ';' || m_separator == '\t'))
        text = text.substr(0, text.find_last_not_of(", ") + 1);
    return trimmed(text);
}

} // namespace hebb
