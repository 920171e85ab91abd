#include "core/io/files/npy.h"

#include "core/base/memory.h"
#include "core/io/files/names.h"
#include "core/io/files/text_file.h"

#include <QRegularExpression>
#include <QtEndian>

#include <bit>

// https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
namespace hebb {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

std::string headerFor(const std::string& type, const std::vector<Index>& shape) {
    std::string header = concat("{'descr': '", std::endian::native == std::endian::big ? '>' : '<', type,
                                "', 'fortran_order': False, 'shape': (");
    for (const Index size : shape)
        header += concat(size, ", ");
    header += "), }";
    header.append(63 - (header.size() + 10) % 64, ' ') += '\n'; // The values start at a multiple of 64.
    return concat(magic, '\1', '\0', char(header.size() % 256), char(header.size() / 256), header);
}

void decodeTexts(Array& array, bool unicode) {
    requireMemory(array.count() * (sizeof(std::string) + array.elementSize), array.storage.name());
    array.storage = array.storage.loaded();
    for (Index k = 0; k < Index(array.count()); ++k) {
        std::string text(array.data() + k * array.elementSize, array.elementSize);
        if (unicode) {
            std::u32string points(text.size() / 4, 0);
            (array.bigEndian ? qFromBigEndian<quint32>(text.data(), qsizetype(points.size()), points.data())
                             : qFromLittleEndian<quint32>(text.data(), qsizetype(points.size()), points.data()));
            text = QString::fromStdU32String(points).toStdString();
        }
        const std::optional<std::string> clean = cleanText(text);
        if (!clean)
            array.storage.fail("holds text that is not UTF-8.");
        array.texts.push_back(*clean);
    }
}

} // namespace

Array decodeNpy(const File& file) {
    const std::string start = file.head(12);
    if (start.size() < 12 || !start.starts_with(magic) || start[6] < 1 || start[6] > 3)
        file.fail("is not a .npy file of version 1 to 3.");
    const std::size_t first = start[6] == 1 ? 10 : 12;
    const std::size_t length =
        start[6] == 1 ? qFromLittleEndian<quint16>(&start[8]) : qFromLittleEndian<quint32>(&start[8]);
    std::string buffer;
    const std::string_view bytes = file.read(first, std::min<std::size_t>(length, 1 << 16), buffer);
    const QString header = QString::fromLatin1(bytes.data(), qsizetype(bytes.size()));

    static const QRegularExpression typePattern(
        QStringLiteral(R"(['"]descr['"]\s*:\s*(?:\[|['"]([<>|=]?)(\w)(\d{0,7})))"));
    static const QRegularExpression orderPattern(QStringLiteral(R"(['"]fortran_order['"]\s*:\s*(True|False))"));
    static const QRegularExpression shapePattern(QStringLiteral(R"(['"]shape['"]\s*:\s*\(([\d\sL,]{0,400})\))"));
    const QRegularExpressionMatch type = typePattern.match(header);
    const QRegularExpressionMatch order = orderPattern.match(header);
    const QRegularExpressionMatch shape = shapePattern.match(header);
    if (!type.hasMatch() || !order.hasMatch() || !shape.hasMatch())
        file.fail("its header is damaged or cut short.");

    Array array{.elementSize = type.captured(3).toInt(),
                .bigEndian = type.captured(1) == u">",
                .columnMajor = order.captured(1) == u"True",
                .storage = file,
                .offset = first + length};
    for (const std::string& text : splitList(shape.captured(1).remove(u'L').toStdString())) {
        const double size = parseNumber(text).value_or(-1);
        if (size < 0 || size > 1e15)
            file.fail("its header gives the impossible size ", inQuotes(text), ".");
        array.shape.push_back(Index(size));
    }
    const std::string letter = type.captured(2).toStdString();
    const bool text = letter == "U" || letter == "S";
    const bool number = letter == "i" || letter == "u" || letter == "b" || (letter == "f" && array.elementSize > 1);
    if (letter == "O")
        throw UnreadableType(file, "pickled Python objects are not opened; astype() makes numbers or strings of them");
    if (text ? array.elementSize == 0
             : !number || array.elementSize > 8 || !std::has_single_bit(unsigned(array.elementSize)))
        throw UnreadableType(file, "records, complex numbers and times cannot be read");
    array.kind = text            ? ElementKind::Text
                 : letter == "f" ? ElementKind::Float
                 : letter == "i" ? ElementKind::Signed
                                 : ElementKind::Unsigned;
    array.elementSize *= letter == "U" ? 4 : 1;
    array.requireComplete();
    if (text)
        decodeTexts(array, letter == "U");
    return array;
}

std::string encodeNpy(const void* values, ElementKind kind, int elementSize, const std::vector<Index>& shape) {
    const auto size = std::size_t(Array{.shape = shape}.count()) * elementSize;
    return headerFor(concat("iuf"[int(kind)], elementSize), shape).append(static_cast<const char*>(values), size);
}

std::string encodeNpy(const std::vector<std::string>& texts) {
    std::vector<std::u32string> points;
    std::size_t longest = 1;
    for (const std::string& text : texts)
        longest = std::max(longest, points.emplace_back(QString::fromStdString(text).toStdU32String()).size());
    std::string bytes = headerFor(concat('U', longest), {std::ssize(texts)});
    for (std::u32string& text : points) {
        text.resize(longest);
        bytes.append(reinterpret_cast<const char*>(text.data()), 4 * longest);
    }
    return bytes;
}

} // namespace hebb
