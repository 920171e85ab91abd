#include "core/io/files/text_file.h"

#include "core/base/memory.h"
#include "core/base/option.h"
#include "core/io/files/names.h"

#include <QByteArrayList>
#include <QStringDecoder>

#include <algorithm>

namespace hebb {
namespace {

QStringDecoder decoderFor(const std::string& encoding) {
    QStringDecoder decoder(encoding.c_str(), QStringConverter::Flag::Stateless);
    if (!decoder.isValid())
        throw UsageError(concat(mention("encoding"), " takes a name such as windows-1252 or UTF-16LE; found ",
                                inQuotes(encoding), "."));
    return decoder;
}

} // namespace

File asUtf8(const File& file, const std::string& encoding) {
    const std::string head = file.head(4);
    const auto marked = QStringConverter::encodingForData(QByteArrayView(head));
    if (marked ? marked == QStringConverter::Utf8 : encoding.empty())
        return file;
    QStringDecoder decoder = marked ? QStringDecoder(*marked, QStringConverter::Flag::Stateless) : decoderFor(encoding);
    requireMemory(5.0 * double(file.size()), "Decoding " + file.name() + ", which is not UTF-8,");
    const File loaded = file.loaded();
    const QString text = decoder(QByteArrayView(loaded.bytes()));
    if (decoder.hasError())
        file.fail("is not ", decoder.name(), " text. Name its encoding with ", mention("encoding"), ".");
    return {file.name(), text.toStdString()};
}

std::string pathAsUtf8(const std::string& path, const std::string& encoding) {
    if (cleanText(path))
        return path;
    QByteArrayList parts = QByteArray::fromStdString(path).split('/');
    for (QByteArray& part : parts)
        if (!cleanText(part.toStdString()))
            part = encoding.empty() ? part.toPercentEncoding(" ") : QString(decoderFor(encoding)(part)).toUtf8();
    return parts.join('/').toStdString();
}

std::size_t markLength(const File& file) {
    return file.head(3) == "\xef\xbb\xbf" ? 3 : 0;
}

std::optional<std::string> cleanText(std::string_view text) {
    if (std::ranges::all_of(text, [](unsigned char c) { return c > 0 && c < 128; }))
        return std::string(trimmed(text));
    QStringDecoder decoder(QStringConverter::Utf8, QStringConverter::Flag::Stateless);
    QString decoded = decoder(QByteArrayView(text));
    if (decoder.hasError())
        return std::nullopt;
    return decoded.remove(QChar(0)).normalized(QString::NormalizationForm_C).trimmed().toStdString();
}

std::string cleanText(std::string_view text, const File& file, int line) {
    std::optional<std::string> clean = cleanText(text);
    if (!clean)
        file.failAt(line, "the text is not UTF-8. Name its encoding, such as ", mention("encoding", "windows-1252"),
                    ".");
    return std::move(*clean);
}

std::optional<std::string_view> Lines::next() {
    if (m_rest.empty())
        return std::nullopt;
    constexpr std::size_t lookAhead = 256;
    // Two calls of memchr beat one loop. They look a short way ahead, since a file may have only one kind of end.
    std::size_t end = 0;
    for (std::size_t found = lookAhead; found == lookAhead; end += found) {
        const std::string_view ahead = m_rest.substr(end, lookAhead);
        found = std::min({ahead.find('\n'), ahead.find('\r'), ahead.size()});
    }
    const std::string_view line = m_rest.substr(0, end);
    m_rest.remove_prefix(line.size());
    m_rest.remove_prefix(m_rest.starts_with("\r\n") ? 2 : !m_rest.empty());
    ++m_number;
    return trimmed(line);
}

} // namespace hebb
