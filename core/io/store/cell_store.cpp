#include "core/io/store/cell_store.h"

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "core/base/version.h"
#include "core/io/files/atomic_file.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <libdeflate.h>

namespace hebb {
namespace {

constexpr double secondsWorthKeeping = 5;
constexpr qint64 mostCellBytes = 1 << 20;

/// Every sweep pays for this, so it is a CRC: a cryptographic hash of large data would take as long as a fit.
template <class Items>
std::string checksumOf(const Items& values) {
    const size_t bytes = values.size() * sizeof(*values.data());
    return concat(bytes, ":", libdeflate_crc32(0, values.data(), bytes), " ");
}

std::string keyOf(const Dataset& data) {
    const Schema& schema = data.schema;
    const ImageShape image = schema.image.value_or(ImageShape());
    std::string inputs;
    data.forBlocks(0, data.rows(), [&inputs](const auto& block) { inputs += checksumOf(block); });
    std::string key = concat(buildFingerprint(), " ", data.values.index(), " ", inputs, checksumOf(data.labels),
                             checksumOf(data.targets), checksumOf(data.groups), image.width, "x", image.height, " ",
                             joinList(schema.classes));
    for (const Column& column : schema.inputs)
        key += concat(" ", column.categories.size());
    return key;
}

template <class Owner>
std::string keyOf(const Options<Owner>& table, const Owner& owner) {
    std::string key;
    for (const Option<Owner>& each : table)
        key += concat(each.name, "=", each.get(owner), "\n");
    return key;
}

QByteArray hashOf(const std::string& key) {
    return QCryptographicHash::hash(key, QCryptographicHash::Sha256).toHex().left(32);
}

class CellFiles : public CellStore {
public:
    CellFiles(std::string folder, bool temporary, const Dataset& data, const std::vector<PackedSplit>& splits,
              const Sweep& sweep);

    [[nodiscard]] std::optional<Cell> find(size_t index) const override;
    void keep(size_t index, const Cell& cell) const override;
    void finish() const override;

private:
    std::string m_folder;
    bool m_temporary;
    size_t m_sizes;
    std::vector<std::string> m_paths; ///< Per cell.
    Stopwatch m_age;
};

CellFiles::CellFiles(std::string folder, bool temporary, const Dataset& data, const std::vector<PackedSplit>& splits,
                     const Sweep& sweep)
    : m_folder(std::move(folder)), m_temporary(temporary), m_sizes(sweep.sizes.size()) {
    if (!m_temporary && !QDir().mkpath(QString::fromStdString(m_folder)))
        throw InputError(concat("Cannot make the folder ", m_folder, "."));
    std::string common = keyOf(data);
    for (const int size : sweep.sizes)
        common += concat(",", size);
    common = hashOf(common).toStdString();
    std::vector<std::string> options;
    options.reserve(sweep.variants.size());
    for (const Variant& variant : sweep.variants)
        options.push_back(keyOf(modelOptionTable(), variant.model) + (variant.calibrated ? "calibrated\n" : "") +
                          (variant.pruning ? keyOf(pruneOptionTable(), *variant.pruning) : ""));
    for (const PackedSplit& packed : splits) {
        const Split split = packed.unpacked();
        const std::string rows = concat(checksumOf(split.train), checksumOf(split.test), split.repeat, " ", split.fold,
                                        split.timeOrder ? " in order " : " ");
        for (const std::string& variant : options)
            m_paths.push_back(concat(m_folder, "/", hashOf(concat(common, rows, variant)).data(), ".json"));
    }
}

std::optional<Cell> CellFiles::find(size_t index) const {
    QFile file(QString::fromStdString(m_paths[index]));
    if (!file.open(QIODevice::ReadOnly))
        return std::nullopt;
    const QJsonObject object = QJsonDocument::fromJson(file.read(mostCellBytes)).object();
    Cell cell{.seconds = {object["fit"].toDouble(), object["predict"].toDouble()}};
    for (const QJsonValue score : object["scores"].toArray())
        if (score.isDouble())
            cell.scores.push_back(score.toDouble());
    for (const QJsonValue term : object["balanced_terms"].toArray())
        cell.balancedTerms.push_back(term.toDouble());
    const QJsonObject metrics = object["metrics"].toObject();
    for (const QString& name : metrics.keys())
        for (const QJsonValue value : metrics[name].toArray())
            cell.metrics[name.toStdString()].push_back(value.toDouble(NAN));
    return cell.scores.size() == m_sizes ? std::optional(cell) : std::nullopt;
}

void CellFiles::keep(size_t index, const Cell& cell) const {
    if (m_temporary && m_age.seconds() < secondsWorthKeeping)
        return;
    const auto arrayOf = [](const std::vector<double>& values) {
        QJsonArray array;
        std::ranges::copy(values, std::back_inserter(array));
        return array;
    };
    QJsonObject metrics;
    for (const auto& [name, values] : cell.metrics)
        metrics[QString::fromStdString(name)] = arrayOf(values);
    const QJsonObject object{{"scores", arrayOf(cell.scores)},
                             {"balanced_terms", arrayOf(cell.balancedTerms)},
                             {"metrics", metrics},
                             {"fit", cell.seconds.fit},
                             {"predict", cell.seconds.predict}};
    try {
        QDir().mkpath(QString::fromStdString(m_folder));
        writeFileAtomically(QString::fromStdString(m_paths[index]), QJsonDocument(object).toJson());
    } catch (const InputError&) {
        if (!m_temporary) // Nobody asked for the cache, so a full or read-only one must not end the sweep.
            throw;
    }
}

void CellFiles::finish() const {
    if (m_temporary)
        for (const std::string& path : m_paths)
            QFile::remove(QString::fromStdString(path));
}

CellStorage storageIn(const std::string& folder, bool temporary) {
    return {[=](const Dataset& data, const std::vector<PackedSplit>& splits, const Sweep& sweep) {
        return std::make_unique<CellFiles>(folder, temporary, data, splits, sweep);
    }};
}

} // namespace

CellStorage cellFolder(const std::string& path) {
    return storageIn(path, false);
}

CellStorage temporaryCellFolder() {
    const QString cache = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
    return storageIn(cache.toStdString() + "/hebbench/cells", true);
}

} // namespace hebb
