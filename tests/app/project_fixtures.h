#pragma once

#include "core/io/read_dataset.h"
#include "core/study/settings.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

namespace hebb {

inline QStringList awkwardClasses() {
    return {"<=50K", "<img src=x>", "a_b & 50%", "=1+1"};
}

inline QByteArray awkwardTable(int seed) {
    Random random(seed);
    QString text = "a,b,c,class\n";
    for (int row = 0; row < 80; ++row)
        text +=
            QString("%1,%2,%3,").arg(row % 4 + random.normal()).arg(row % 2 + random.normal()).arg(random.normal()) +
            awkwardClasses()[row % 4] + '\n';
    return text.toUtf8();
}

/// From "nodes=5 seed=2".
inline OptionValues optionsOf(const QString& text) {
    OptionValues values;
    for (const QString& entry : text.split(' ', Qt::SkipEmptyParts))
        values[entry.section('=', 0, 0).toStdString()] = entry.section('=', 1).toStdString();
    return values;
}

inline Settings smallSettings(const QString& source, const OptionValues& values = {}) {
    return withOptions(settingsOptionTable(), values,
                       {.source = source.toStdString(), .model = {.nodes = 12}, .protocol = {.folds = 3}});
}

inline void writeBytes(const QString& path, const QByteArray& bytes) {
    QFile file(path);
    QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
}

inline QByteArray readBytes(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

struct Outcome {
    int status = 0;
    QByteArray output;
    QString messages;

    [[nodiscard]] QJsonObject json() const { return QJsonDocument::fromJson(output).object(); }
};

inline Outcome runProcess(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    process.waitForFinished(-1);
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

/// In the script, hebbench is the program under test.
inline Outcome runShell(const QString& script, const QStringList& arguments = {}) {
    return runProcess("sh",
                      QStringList{"-c", R"(hebbench() { "$HEBBENCH_PROGRAM" "$@"; }; )" + script, "sh"} + arguments);
}

inline Outcome runProgram(const QStringList& arguments) {
    return runProcess(qEnvironmentVariable("HEBBENCH_PROGRAM"), arguments);
}

} // namespace hebb
