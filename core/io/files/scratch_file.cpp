#include "core/io/files/scratch_file.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/text.h"

#include <QDir>

namespace hebb {

ScratchFile::ScratchFile() {
    if (!static_cast<QFile&>(m_file).open(QIODevice::ReadWrite | QIODevice::Unbuffered))
        fail();
}

void ScratchFile::append(std::string_view bytes) {
    const QByteArrayView view(bytes);
    if (!m_file.seek(qint64(m_size)) || m_file.write(view.data(), view.size()) != view.size())
        fail();
    m_size += bytes.size();
}

void ScratchFile::read(std::size_t offset, std::size_t count, void* out) const {
    const std::scoped_lock lock(m_mutex);
    if (!m_file.seek(qint64(offset)) || m_file.read(static_cast<char*>(out), qint64(count)) != qint64(count))
        fail();
}

void ScratchFile::fail() const {
    throw InputError(concat("The data is too large for memory, and its temporary file in ",
                            QDir::tempPath().toStdString(), " failed: ", m_file.errorString().toStdString(),
                            ". Set TMPDIR to a folder with room for it."));
}

void Spool::append(std::string_view block) {
    // The string grows by doubling, and holds the old bytes and the new while it does.
    const auto size = double(m_bytes.size() + block.size());
    if (!m_scratch && shouldStream(4 * size)) {
        m_scratch = std::make_shared<ScratchFile>();
        m_scratch->append(m_bytes);
        std::string().swap(m_bytes);
    }
    if (m_scratch) {
        m_scratch->append(block);
        return;
    }
    requireMemory((size > double(m_bytes.capacity()) ? 3.5 : 2) * size, "Reading " + m_name);
    m_bytes.append(block);
}

File Spool::finish(const File& origin) {
    return m_scratch ? origin.replaced(m_name, m_scratch) : origin.replaced(m_name, std::move(m_bytes));
}

} // namespace hebb
