#include "core/io/import/images/image_decoder.h"

#include "core/io/import/images/png_file.h"
#include "core/io/import/images/tiff.h"
#include "core/io/import/tables/readers.h"

#include <QBuffer>
#include <QImageReader>
#include <QRegularExpression>
#include <QtEndian>

#include <array>
#include <atomic>
#include <span>

namespace hebb {
namespace {

using namespace std::string_view_literals;

/// Qt's name for the format that a file starts as, or null. Only raster formats count, whatever plugins there are.
const char* rasterFormat(std::string_view head) {
    constexpr std::array<std::pair<std::string_view, const char*>, 6> signatures{{{"\x89PNG", "png"},
                                                                                  {"\xff\xd8\xff", "jpeg"},
                                                                                  {"GIF87a", "gif"},
                                                                                  {"GIF89a", "gif"},
                                                                                  {"II*\0"sv, "tiff"},
                                                                                  {"MM\0*"sv, "tiff"}}};
    for (const auto& [signature, format] : signatures)
        if (head.starts_with(signature))
            return format;
    if (head.size() >= 12 && head.starts_with("RIFF") && head.substr(8, 4) == "WEBP")
        return "webp";
    if (head.size() >= 18 && head.starts_with("BM") && head.substr(15, 3) == "\0\0\0"sv)
        return "bmp";
    const std::size_t next = head.find_first_not_of(" \t\r\n", 2);
    if (next > 2 && next < head.size() && head[0] == 'P' && head[1] >= '1' && head[1] <= '6' &&
        "#0123456789"sv.find(head[next]) != std::string_view::npos)
        return std::array{"pbm", "pgm", "ppm"}[(head[1] - '1') % 3];
    return nullptr;
}

/// Whether the end marker follows the scan. Segments before it are stepped over, since a thumbnail has its own.
bool isWholeJpeg(std::string_view bytes) {
    std::size_t at = 2;
    while (at + 4 <= bytes.size() && bytes[at] == '\xff' && bytes[at + 1] != '\xda')
        at += bytes[at + 1] == '\xff' ? 1 : 2 + qFromBigEndian<quint16>(&bytes[at + 2]);
    return bytes.find("\xff\xd9", at) != std::string_view::npos;
}

/// Qt's decoders fill in what a file that is cut short lacks.
bool isWhole(std::string_view bytes, std::string_view format) {
    if (format == "jpeg")
        return isWholeJpeg(bytes);
    if (format == "gif") // The trailer, perhaps before padding.
        return bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 512)).find("\0;"sv) !=
               std::string_view::npos;
    if (format == "bmp")
        return qFromLittleEndian<quint32>(&bytes[2]) <= bytes.size();
    return format != "webp" || qFromLittleEndian<quint32>(&bytes[4]) <= bytes.size() - 8;
}

thread_local QString* decoderLog = nullptr; ///< Where this thread's messages go while it decodes.
std::atomic<QtMessageHandler> earlierHandler = nullptr;

void routeMessage(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (decoderLog)
        *decoderLog += message;
    else if (const QtMessageHandler handler = earlierHandler)
        handler(type, context, message);
}

/// Qt's decoder over a file that is in memory.
class Decoder {
public:
    explicit Decoder(const File& file)
        : m_bytes(QByteArray::fromRawData(QByteArrayView(file.bytes()).data(), qsizetype(file.size()))),
          m_buffer(&m_bytes), m_reader(&m_buffer, rasterFormat(file.bytes())) {
        [[maybe_unused]] static const QtMessageHandler installed = earlierHandler =
            qInstallMessageHandler(routeMessage);
        decoderLog = &m_log;
        m_reader.setAutoDetectImageFormat(false);
        m_reader.setAutoTransform(true);
    }
    ~Decoder() { decoderLog = nullptr; }

    [[nodiscard]] ImageInfo info() const {
        const QSize stored = m_reader.size();
        if (stored.isEmpty())
            return {};
        const QImage::Format format = m_reader.imageFormat();
        const bool words = format == QImage::Format_Grayscale16 || QImage::toPixelFormat(format).bitsPerPixel() == 64;
        return {m_reader.transformation() & QImageIOHandler::TransformationRotate90 ? stored.transposed() : stored,
                format == QImage::Format_Grayscale8 || format == QImage::Format_Grayscale16,
                words ? PixelType::Word : PixelType::Byte, m_reader.imageCount()};
    }
    [[nodiscard]] QImage read() {
        const QImage image = m_reader.read();
        // libjpeg only warns of a damaged scan, and leaves the rest of the image grey.
        return m_log.contains(u"premature end") || m_log.contains(u"bad Huffman") ? QImage() : image;
    }

private:
    QString m_log;
    QByteArray m_bytes;
    QBuffer m_buffer;
    QImageReader m_reader;
};

/// The header of a binary PGM or PPM of 16 bits, which Qt would cut to 8: its kind, width, height and white.
QRegularExpressionMatch wideNetpbm(const File& file) {
    static const QRegularExpression header(
        QStringLiteral(R"(^P([56])(?:\s|#.*\n)+(\d{1,5})(?:\s|#.*\n)+(\d{1,5})(?:\s|#.*\n)+(\d{3,5})\s)"));
    if (!file.bytes().starts_with('P'))
        return {};
    const QRegularExpressionMatch match =
        header.match(QString::fromLatin1(QByteArrayView(file.bytes().substr(0, 1024))));
    return match.captured(4).toInt() > 255 ? match : QRegularExpressionMatch();
}

Raster decodeWideNetpbm(const File& file, const QRegularExpressionMatch& header) {
    const ImageShape shape{header.captured(2).toInt(), header.captured(3).toInt(), header.captured(1) == u"5" ? 1 : 3};
    const std::string_view words = file.bytes().substr(header.capturedEnd());
    if (!isDecodable(shape) || words.size() < 2 * std::size_t(shape.values()))
        return {};
    Raster raster{shape, std::vector<float>(shape.values())};
    const float white = header.captured(4).toFloat();
    for (std::size_t k = 0; k < raster.values.size(); ++k)
        raster.values[k] = 255 * float(qFromBigEndian<quint16>(&words[2 * k])) / white;
    return raster;
}

} // namespace

bool isImageFile(const File& file) {
    return rasterFormat(file.head(32)) != nullptr;
}

ImageInfo inspectImage(const File& file) {
    const File loaded = file.loaded();
    const std::string_view format = rasterFormat(loaded.bytes());
    if (format == "png")
        return inspectPng(loaded.bytes());
    if (!isWhole(loaded.bytes(), format))
        return {};
    if (format == "tiff")
        if (const Tiff tiff(loaded); tiff.holdsReals())
            return {
                {tiff.shape().width, tiff.shape().height}, tiff.shape().channels == 1, PixelType::Real, tiff.pages()};
    ImageInfo info = Decoder(loaded).info();
    if (wideNetpbm(loaded).hasMatch())
        info.type = PixelType::Word;
    return info;
}

QImage decodeImage(const File& file) {
    const File loaded = file.loaded();
    return rasterFormat(loaded.bytes()) == "png"sv ? decodePng(loaded.bytes()) : Decoder(loaded).read();
}

Raster decodeRaster(const File& file) {
    const File loaded = file.loaded();
    if (rasterFormat(loaded.bytes()) == "tiff"sv)
        if (const Tiff tiff(loaded); tiff.holdsReals())
            return tiff.read();
    if (const QRegularExpressionMatch header = wideNetpbm(loaded); header.hasMatch())
        return decodeWideNetpbm(loaded, header);
    const QImage image = decodeImage(loaded).convertToFormat(QImage::Format_RGBA64);
    Raster raster{{image.width(), image.height(), 3}};
    raster.values.reserve(raster.shape.values());
    for (int y = 0; y < image.height(); ++y)
        for (const QRgba64 pixel : std::span(reinterpret_cast<const QRgba64*>(image.constScanLine(y)), image.width())) {
            const float opacity = float(pixel.alpha()) / 65535;
            for (const quint16 value : {pixel.red(), pixel.green(), pixel.blue()})
                raster.values.push_back(opacity * float(value) / 257 + (1 - opacity) * 255);
        }
    return raster;
}

} // namespace hebb
