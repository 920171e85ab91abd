#pragma once

#include "core/io/read_dataset.h"
#include "tests/core/io/fixtures.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

namespace hebb {

/// A temporary folder to write files in and read them from.
class Scratch {
public:
    [[nodiscard]] std::string path(const std::string& name = {}) const {
        return m_folder.filePath(QString::fromStdString(name)).toStdString();
    }

    std::string write(const std::string& name, std::string_view bytes) const {
        QFile file(QString::fromStdString(path(name)));
        QFileInfo(file).dir().mkpath(QStringLiteral("."));
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), qint64(bytes.size())) != qint64(bytes.size()))
            qFatal("A scratch file could not be written.");
        return path(name);
    }

private:
    QTemporaryDir m_folder;
};

/// Options from "name=value;name=value".
inline ReadOptions flags(std::string_view text) {
    ReadOptions options;
    for (const std::string& flag : splitList(text, ';'))
        findOption(readOptionTable(), flag.substr(0, flag.find('='))).set(options, flag.substr(flag.find('=') + 1));
    return options;
}

inline Dataset readBytes(const std::string& name, std::string_view bytes, std::string_view options = {}) {
    return readDataset(Scratch().write(name, bytes), flags(options));
}

/// A small data set as text: "a: 1 2 | b: x y > class: p q". Categories are in brackets, and ? is missing.
inline QString spelt(const Dataset& data) {
    const auto number = [](double value) { return std::isnan(value) ? "?" : exactNumber(value); };
    std::string text;
    for (int c = 0; c < data.columns(); ++c) {
        const Column& column = data.schema.inputs[c];
        text += concat(c > 0 ? " | " : "", column.name, ":");
        for (int row = 0; row < data.rows(); ++row) {
            const double value = data.value(row, c);
            text += column.categorical() && !std::isnan(value) ? concat(" [", column.categories[int(value)], "]")
                                                               : " " + number(value);
        }
    }
    for (std::size_t t = 0; t < data.schema.targets.size(); ++t) {
        text += concat(" > ", data.schema.targets[t], ":");
        for (int row = 0; row < data.rows(); ++row)
            text += data.schema.task == Task::Regression ? " " + number(data.targets(row, Index(t)))
                    : data.labels[row] < 0               ? " ?"
                                                         : concat(" [", data.schema.classes[data.labels[row]], "]");
    }
    return QString::fromStdString(text);
}

inline QString notesOf(const Dataset& data) {
    return QString::fromStdString(withFlags(joinList(data.notes, "\n")));
}

/// The message with which some reading is refused.
template <class Read>
QString refusal(const Read& read) {
    try {
        (void)read();
    } catch (const InputError& error) {
        return QString::fromStdString(withFlags(error.what()));
    }
    return QStringLiteral("(not refused)");
}

} // namespace hebb

#define VERIFY_HAS(text, part)                                                                                         \
    do {                                                                                                               \
        const QString& whole = (text);                                                                                 \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                             \
    } while (false)
