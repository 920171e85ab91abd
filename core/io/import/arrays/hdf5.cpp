#include "core/base/memory.h"
#include "core/io/files/isolated.h"
#include "core/io/files/scratch_file.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/readers.h"

#include <QTemporaryFile>

#include <hdf5.h>

#include <algorithm>
#include <cstring>

// Each data set of an HDF5 file becomes a .npy file, in a process of its own: the library trusts what it reads.
namespace hebb {
namespace {

constexpr char nameMessage = 'n';  // Starts an array.
constexpr char bytesMessage = 'b'; // Of its .npy file.
constexpr char faultMessage = 'f'; // Why it cannot be read.
constexpr std::size_t mostObjects = 10'000;

class Converter {
public:
    Converter(const File& file, const MessageSink& send) : m_file(file), m_send(send) {}

    void convert(const std::string& path) {
        H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
        H5PLset_loading_state(0);
        const Handle access = held(H5Pcreate(H5P_FILE_ACCESS));
        H5Pset_file_locking(access, false, true);
        const Handle top = held(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
        std::vector<std::string> names;
        const auto list = [](hid_t, const char* name, const H5L_info_t* link, void* listed) -> herr_t {
            auto& all = *static_cast<std::vector<std::string>*>(listed);
            if (link->type == H5L_TYPE_HARD) // Other links may lead to other files.
                all.emplace_back(name);
            return all.size() > mostObjects ? 1 : 0;
        };
        require(H5Lvisit(top, H5_INDEX_NAME, H5_ITER_INC, list, &names) >= 0);
        if (names.size() > mostObjects)
            m_file.fail("is past the limit of ", mostObjects, " arrays and groups.");
        for (const std::string& name : names) {
            const Handle object = held(H5Oopen(top, name.c_str(), H5P_DEFAULT));
            if (H5Aexists(object, "pandas_type") > 0)
                m_file.fail("holds a pandas data frame in pandas' own layout. to_csv() or to_json() saves one that can "
                            "be read.");
            if (H5Iget_type(object) != H5I_DATASET)
                continue;
            m_send(nameMessage, std::string_view(name).substr(0, 1000));
            if (const char* fault = sendArray(object, name))
                m_send(faultMessage, fault);
        }
    }

private:
    struct Handle {
        hid_t id;

        explicit Handle(hid_t opened) : id(opened) {}
        Handle(const Handle&) = delete;
        Handle& operator=(const Handle&) = delete;
        ~Handle() { H5Idec_ref(id); }
        operator hid_t() const { return id; }
    };

    void require(bool sound) const {
        if (!sound)
            m_file.fail("is damaged or cut short.");
    }
    [[nodiscard]] Handle held(hid_t id) const {
        require(id >= 0);
        return Handle(id);
    }

    void sendHeader(char letter, std::size_t size, const std::vector<hsize_t>& shape) const {
        std::string header = concat("{'descr': '", Q_BYTE_ORDER == Q_BIG_ENDIAN ? '>' : '<', letter, size,
                                    "', 'fortran_order': False, 'shape': (");
        for (const hsize_t length : shape)
            header += concat(length, ",");
        header += ")}\n";
        m_send(bytesMessage, concat("\x93NUMPY\1", '\0', char(header.size() % 256), char(header.size() / 256), header));
    }

    /// As with archives, a small file may not claim a vast array.
    void claim(double bytes) {
        m_claimed += bytes;
        if (m_claimed > std::max(64e6, 500 * double(m_file.size())))
            m_file.fail("claims ", byteCount(m_claimed), " of values, over 500 times its own size.");
    }

    void sendTexts(hid_t array, hid_t type, const std::vector<hsize_t>& shape, double count) {
        claim(count * sizeof(char*));
        requireMemory(count * 64, "Reading " + m_file.name());
        std::vector<char*> texts(static_cast<std::size_t>(count));
        require(H5Dread(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<void*>(texts.data())) >= 0);
        std::size_t longest = 1;
        for (const char* text : texts)
            longest = std::max(longest, text ? std::strlen(text) : 0);
        claim(count * double(longest));
        sendHeader('S', longest, shape);
        std::string bytes;
        for (char* text : texts) {
            const std::string_view letters = text ? text : "";
            bytes.append(letters).append(longest - letters.size(), '\0');
            H5free_memory(text);
        }
        m_send(bytesMessage, bytes);
    }

    /// In slabs of whole chunks along the first axis, so that each is unpacked once.
    void sendValues(hid_t array, hid_t space, hid_t type, const std::vector<hsize_t>& shape, double bytes,
                    hsize_t chunkRows) const {
        const double rowBytes = bytes / double(shape[0]);
        const hsize_t slabRows = chunkRows * hsize_t(std::max(1.0, 4e6 / rowBytes / double(chunkRows)));
        requireMemory(2 * std::min(bytes, rowBytes * double(slabRows)), "Reading " + m_file.name());
        std::string slab;
        std::vector<hsize_t> size = shape;
        for (std::vector<hsize_t> start(shape.size()); start[0] < shape[0]; start[0] += slabRows) {
            size[0] = std::min(slabRows, shape[0] - start[0]);
            slab.assign(size[0] * std::size_t(rowBytes), '\0');
            const Handle memory = held(H5Screate_simple(int(size.size()), size.data(), nullptr));
            require(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr) >= 0 &&
                    H5Dread(array, type, memory, space, H5P_DEFAULT, slab.data()) >= 0);
            m_send(bytesMessage, slab);
        }
    }

    /// Returns why it cannot, or null.
    const char* sendArray(hid_t array, const std::string& name) {
        const Handle space = held(H5Dget_space(array));
        const Handle stored = held(H5Dget_type(array));
        const Handle creation = held(H5Dget_create_plist(array));
        std::vector<hsize_t> shape(H5S_MAX_RANK);
        shape.resize(std::max(0, H5Sget_simple_extent_dims(space, shape.data(), nullptr)));
        double count = shape.empty() ? 0 : 1;
        for (const hsize_t length : shape)
            count *= double(length);
        const H5T_class_t kind = H5Tget_class(stored);
        if (count == 0 || shape.size() > 8 || name.size() > 1000)
            return "it is empty, a single value, or of over eight dimensions";
        if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM && kind != H5T_STRING)
            return "only arrays of numbers or texts can be read, and not records";
        if (H5Pget_external_count(creation) != 0 || H5Pget_layout(creation) == H5D_VIRTUAL)
            return "its values lie in other files";
        if (H5Pall_filters_avail(creation) <= 0)
            return "it is compressed in a way that cannot be read; gzip can";

        const bool real = kind == H5T_FLOAT;
        const Handle type = held(!real ? H5Tget_native_type(stored, H5T_DIR_ASCEND)
                                       : H5Tcopy(H5Tget_size(stored) <= 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE));
        if (H5Tis_variable_str(type) > 0) {
            sendTexts(array, type, shape, count);
            return nullptr;
        }
        const std::size_t size = H5Tget_size(type);
        require(size > 0);
        claim(count * double(size));
        sendHeader(real ? 'f' : kind == H5T_STRING ? 'S' : H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i', size, shape);
        std::vector<hsize_t> chunk(H5S_MAX_RANK, 1);
        if (H5Pget_layout(creation) == H5D_CHUNKED)
            H5Pget_chunk(creation, H5S_MAX_RANK, chunk.data());
        sendValues(array, space, type, shape, count * double(size), std::max<hsize_t>(1, chunk[0]));
        return nullptr;
    }

    const File& m_file;
    const MessageSink& m_send;
    double m_claimed = 0;
};

} // namespace

bool isHdf5(const File& file) {
    return file.head(4) == "\x89HDF";
}

ArrayFiles unpackHdf5(const File& file, const Control& control) {
    QTemporaryFile copy; // The library opens only paths.
    std::string buffer;
    for (std::size_t offset = 0, step = 1 << 24; !file.atPath() && offset < file.size(); offset += step)
        if (const QByteArrayView bytes(file.read(offset, step, buffer));
            (!copy.isOpen() && !copy.open()) || copy.write(bytes.data(), bytes.size()) != bytes.size() || !copy.flush())
            file.fail("could not be unpacked to a temporary file. Set TMPDIR to a folder with room for it.");
    const std::string path = copy.isOpen() ? copy.fileName().toStdString() : file.path();

    ArrayFiles arrays;
    std::string name;
    std::optional<Spool> spool;
    const auto finishArray = [&] {
        if (spool)
            arrays.files.push_back(std::exchange(spool, {})->finish(file));
    };
    double received = 0;
    runIsolated(
        file, [&](const MessageSink& send) { Converter(file, send).convert(path); },
        [&](char kind, std::string_view bytes) {
            received += double(bytes.size());
            control.report("Reading", std::min(1.0, received / double(file.size())));
            if (kind == nameMessage) {
                finishArray();
                name = cleanText(bytes).value_or("?");
                std::ranges::replace(name, '/', '.');
            } else if (kind == faultMessage) {
                arrays.unreadable[name] = bytes;
            } else {
                (spool ? *spool : spool.emplace(name + ".npy")).append(bytes);
            }
        },
        control);
    finishArray();
    return arrays;
}

} // namespace hebb
