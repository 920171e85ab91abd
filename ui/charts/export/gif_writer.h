#pragma once

#include <QImage>

#include <memory>

struct GifFileType;

namespace hebb {

/// The pixels of `now` that differ from those of `before`, which may be null, in a palette of at most 255 colours
/// chosen for them. The others have the index 0, which is transparent. Both images have Format_RGB32.
[[nodiscard]] QImage changedPixels(const QImage& now, const QImage& before, int mostColours = 255);

/// Builds a looping GIF in memory. Each frame holds only the pixels that changed, with a palette chosen for them.
class GifWriter {
public:
    explicit GifWriter(QSize size);

    /// The image has the writer's size, and Format_RGB32.
    void add(const QImage& image, double seconds);
    [[nodiscard]] QByteArray finish();

private:
    std::unique_ptr<QByteArray> m_bytes; ///< giflib holds its address.
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> m_file;
    QImage m_previous;
};

} // namespace hebb
