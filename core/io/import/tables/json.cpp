#include "core/base/memory.h"
#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/sheet.h"

#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_set>

// JSON as a table: a list of records, one record a line, or any of the shapes that pandas writes.
namespace hebb {
namespace {

constexpr int deepest = 32;
constexpr qsizetype longestName = 1000;

/// What Qt's parser does not give: the order of the keys, several values in a file, and Python's NaN and Infinity.
class JsonText {
public:
    struct Value {
        std::size_t begin = 0;
        int line = 0;
    };

    explicit JsonText(const File& file) : m_file(file) {
        std::string_view rest = file.bytes().substr(markLength(file));
        m_text.reserve(rest.size());
        for (int depth = 0, line = 1; !rest.empty();) {
            const char first = rest[0];
            if (depth == 0 && (first == '{' || first == '['))
                values.push_back({m_text.size(), line});
            else if (depth == 0 && !trimmed(rest.substr(0, 1)).empty())
                file.failAt(line, "expected { or [, but found ",
                            inQuotes(cleanText(rest.substr(0, rest.find('\n'))).value_or("?")), ".");
            depth += (first == '{' || first == '[') - (first == '}' || first == ']');
            if (depth > deepest)
                file.failAt(line, "its values lie over ", deepest, " deep, one inside another.");
            line += first == '\n' || (first == '\r' && !rest.starts_with("\r\n"));
            rest.remove_prefix(first == '"' ? copyString(rest, depth) : copyWord(rest));
        }
    }

    [[nodiscard]] QJsonValue parse(std::size_t index) const {
        const std::size_t end = index + 1 < values.size() ? values[index + 1].begin : m_text.size();
        const std::string_view text = std::string_view(m_text).substr(values[index].begin, end - values[index].begin);
        QJsonParseError error;
        const auto document =
            QJsonDocument::fromJson(QByteArray::fromRawData(std::data(text), std::ssize(text)), &error);
        if (error.error != QJsonParseError::NoError)
            m_file.failAt(values[index].line + int(std::ranges::count(trimmed(text.substr(0, error.offset)), '\n')),
                          "is not valid JSON: ", error.errorString().toStdString(), ".");
        return document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
    }

    /// Keys at one depth are numbered in the order in which they first appear.
    [[nodiscard]] int rankOf(const QString& key, int depth) const { return m_ranks.value({depth, key}); }

    std::vector<Value> values;

private:
    std::size_t copyWord(std::string_view rest) {
        static constexpr std::array<std::string_view, 3> words{"NaN", "Infinity", "-Infinity"};
        for (const std::string_view word : words)
            if (rest[0] == word[0] && rest.starts_with(word)) {
                m_text += "null";
                return word.size();
            }
        m_text += rest[0];
        return 1;
    }

    std::size_t copyString(std::string_view rest, int depth) {
        std::size_t end = 1;
        while (end < rest.size() && rest[end] != '"')
            end += rest[end] == '\\' ? 2 : 1;
        const std::string_view quoted = rest.substr(0, end + 1);
        m_text += quoted;
        const std::size_t next = rest.find_first_not_of(" \t\r\n", quoted.size());
        if (next < rest.size() && rest[next] == ':' && m_seen[std::max(0, depth)].insert(quoted).second) {
            const std::pair key(
                depth, QJsonDocument::fromJson(QByteArray::fromStdString(concat("[", quoted, "]")))[0].toString());
            if (!m_ranks.contains(key))
                m_ranks.insert(key, int(m_ranks.size()));
        }
        return quoted.size();
    }

    const File& m_file;
    std::string m_text;
    std::array<std::unordered_set<std::string_view>, deepest + 1> m_seen; ///< The keys at each depth.
    QHash<std::pair<int, QString>, int> m_ranks;
};

bool isNumbering(const QJsonObject& object) {
    const QStringList keys = object.keys();
    return std::ranges::all_of(keys, [](const QString& key) { return !key.isEmpty() && key[0].isDigit(); });
}

/// The depth of a value is that of the brackets round it, which is how its key is ranked.
class JsonReader {
public:
    JsonReader(const File& file, const Control& control) : m_file(file), m_control(control), m_text(file) {}

    Table read(const ReadRequest& request) {
        const bool lines = m_text.values.size() > 1 || isOneOf(m_file.suffix(), {"jsonl", "ndjson"});
        for (std::size_t index = 0; index < m_text.values.size(); ++index)
            if (const QJsonValue value = m_text.parse(index); lines && (m_text.values.size() > 1 || value.isObject()))
                addRow(value, 0, m_text.values[index].line);
            else
                findRows(value, 0);
        if (m_columns.empty())
            m_file.fail("holds no data.");

        // Columns take the order of the file.
        std::vector<int> order(m_columns.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {},
                                 [this](int column) -> const std::vector<int>& { return m_columns[column].ranks; });
        Table table{.source = m_file.name(), .texts = std::move(m_book.texts), .notes = std::move(m_notes)};
        std::vector<int> places(order.size());
        for (const int column : order) {
            places[column] = table.columns();
            table.fields.push_back({m_columns[column].name.toStdString()});
        }
        for (SheetRow& row : m_sheet.rows)
            for (SheetCell& cell : row.cells)
                cell.column = places[cell.column];
        if (m_lists && m_sheet.cells > 0) { // The first may hold the names.
            std::erase_if(m_sheet.rows, [](const SheetRow& row) { return row.cells.empty(); });
            findTable(m_sheet, request, table);
        } else {
            takeRows(m_sheet, request, table);
        }
        if (!lines)
            table.lines.clear();
        table.record(&ReadOptions::encoding, request.options.encoding);
        return table;
    }

private:
    struct Path {
        QString name;
        std::vector<int> ranks; ///< Of its keys, or its places in lists.
    };

    [[nodiscard]] QStringList keysInOrder(const QJsonObject& object, int depth) const {
        QStringList keys = object.keys();
        std::ranges::sort(keys, {}, [&](const QString& key) { return m_text.rankOf(key, depth + 1); });
        return keys;
    }

    std::optional<SheetCell> cellOf(int column, const QJsonValue& value) {
        if (value.isDouble())
            return m_book.numberCell(column, value.toDouble(), {});
        const std::string text = value.isBool() ? (value.toBool() ? "true" : "false") : value.toString().toStdString();
        // As in a CSV file, quotes do not keep a number from being one, but a code such as 007 is none.
        const bool code =
            text.size() > 15 || text.starts_with('+') || (text.size() > 1 && text[0] == '0' && text[1] != '.');
        const double number = code ? missingCell : parseNumber(text).value_or(missingCell);
        return std::isfinite(number) ? m_book.numberCell(column, number, {}) : m_book.textCell(column, text);
    }

    /// The members of an object become columns such as "size.width", and those of a list "scores 1".
    void put(std::size_t row, const QString& name, const QJsonValue& value, int depth) {
        if (name.size() > longestName)
            m_file.fail("has a column whose name is over ", longestName, " letters long.");
        if (value.isObject()) {
            const QJsonObject object = value.toObject();
            for (auto member = object.begin(); member != object.end(); ++member) {
                const QString key = member.key();
                putBelow(row, name.isEmpty() ? key : name + u'.' + key, m_text.rankOf(key, depth + 1), member.value(),
                         depth + 1);
            }
        } else if (value.isArray()) {
            const QJsonArray list = value.toArray();
            for (int place = 0; place < list.size(); ++place)
                putBelow(row, (name.isEmpty() ? "column" : name) + u' ' + QString::number(place + 1), place,
                         list[place], depth + 1);
        } else {
            const int column = m_columnOf.value(name, int(m_columns.size()));
            if (column == std::ssize(m_columns)) {
                m_columnOf.insert(name, column);
                m_columns.push_back({name, m_ranks});
                if (column % 1024 == 1023)
                    requireSize(m_file.name(), double(m_sheet.rows.size()), column, sizeof(double));
            }
            if (const std::optional<SheetCell> cell = cellOf(column, value)) {
                m_sheet.rows[row].cells.push_back(*cell);
                ++m_sheet.cells;
            }
        }
    }

    void putBelow(std::size_t row, const QString& name, int rank, const QJsonValue& value, int depth) {
        m_ranks.push_back(rank);
        put(row, name, value, depth);
        m_ranks.pop_back();
    }

    std::size_t newRow(int line = 0) {
        if (m_sheet.rows.size() % 1024 == 0)
            m_control.poll();
        m_sheet.rows.push_back({.number = line > 0 ? line : int(m_sheet.rows.size()) + 1});
        return m_sheet.rows.size() - 1;
    }

    void addRow(const QJsonValue& value, int depth, int line = 0) {
        m_lists = value.isArray() && (m_lists || m_sheet.rows.empty());
        put(newRow(line), {}, value, depth);
    }

    /// {"a": [1, 2], "b": [3, 4]}, or {"a": {"0": 1, "1": 2}, ...} with a key for each row.
    void addColumns(const QJsonObject& object, int depth) {
        QHash<QString, std::size_t> rowOf;
        for (int rank = 0; const QString& name : keysInOrder(object, depth)) {
            const QJsonObject cells = object[name].toObject();
            for (const QString& key : keysInOrder(cells, depth + 1)) {
                if (!rowOf.contains(key))
                    rowOf.insert(key, newRow());
                putBelow(rowOf[key], name, rank, cells[key], depth + 2);
            }
            const QJsonArray list = object[name].toArray();
            for (qsizetype row = 0; row < list.size(); ++row)
                putBelow(row < std::ssize(m_sheet.rows) ? row : newRow(), name, rank, list[row], depth + 2);
            ++rank;
        }
    }

    /// {"columns": ["a", "b"], "data": [[1, 3], [2, 4]]}.
    void addNamedLists(const QJsonArray& names, const QJsonArray& rows, int depth) {
        for (const auto& entry : rows) {
            const QJsonArray cells = entry.toArray();
            const std::size_t row = newRow();
            if (cells.size() != names.size())
                m_file.fail("row ", row + 1, " has ", counted(cells.size(), "value"), ", but there are ", names.size(),
                            " columns.");
            for (int place = 0; place < cells.size(); ++place)
                putBelow(row, names[place].toVariant().toString(), place, cells[place], depth + 3);
        }
    }

    /// The longest list of records or of lists at any depth among the objects, with its key and depth.
    struct Rows {
        QJsonArray list;
        QString key;
        int depth = 0;
    };
    static void findLongestList(const QJsonObject& object, int depth, Rows& longest) {
        for (auto member = object.begin(); member != object.end(); ++member) {
            const QJsonArray list = member.value().toArray();
            if (list.size() > longest.list.size() && (list[0].isObject() || list[0].isArray()))
                longest = {list, member.key(), depth + 1};
            findLongestList(member.value().toObject(), depth + 1, longest);
        }
    }

    void findRows(const QJsonValue& value, int depth) {
        const QJsonArray list = value.toArray();
        for (const auto& entry : list)
            addRow(entry, depth + 1);
        const QJsonObject object = value.toObject();
        if (object.isEmpty())
            return;
        const QJsonValue first = object.begin().value();
        const auto all = [&object](const auto& holds) {
            return std::all_of(object.begin(), object.end(),
                               [&](const auto& member) { return holds(QJsonValue(member)); });
        };
        const auto isColumn = [&first](const QJsonValue& member) {
            return member.isArray() && member.toArray().size() == first.toArray().size() && !member[0].isObject();
        };
        Rows longest;
        findLongestList(object, depth, longest);
        if (object[u"columns"].isArray() && object[u"data"][0].isArray()) {
            addNamedLists(object[u"columns"].toArray(), object[u"data"].toArray(), depth);
        } else if (all(isColumn) && (object.size() > 1 || longest.list.isEmpty())) { // NOLINT(bugprone-branch-clone)
            addColumns(object, depth);
        } else if (!longest.list.isEmpty()) {
            if (object.size() > 1)
                m_notes.push_back(
                    concat("Read the rows under ", inQuotes(longest.key.toStdString()), ", and nothing else."));
            findRows(longest.list, longest.depth);
        } else if (!all([](const QJsonValue& member) { return member.isObject(); })) {
            addRow(object, depth);
        } else if (isNumbering(object) == isNumbering(first.toObject()) ? object.size() <= first.toObject().size()
                                                                        : !isNumbering(object)) {
            addColumns(object, depth); // The keys that are numbers or dates, or else the more numerous, name the rows.
        } else {
            for (const QString& key : keysInOrder(object, depth))
                addRow(object[key], depth + 1);
        }
    }

    const File& m_file;
    const Control& m_control;
    JsonText m_text;
    Workbook m_book;
    Sheet m_sheet;
    bool m_lists = false; ///< Each row is a list, with no names.
    std::vector<Path> m_columns;
    QHash<QString, int> m_columnOf;
    std::vector<int> m_ranks; ///< Of the value that is being read.
    std::vector<std::string> m_notes;
};

} // namespace

bool looksLikeJson(const File& file) {
    static const QRegularExpression start(QStringLiteral(R"(^\x{feff}?\s*(\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:)"));
    return start.match(QString::fromStdString(file.head(1024))).hasMatch();
}

Table readJson(const File& file, const ReadRequest& request) {
    if (file.size() > 1'000'000'000)
        file.fail("is past the limit of 1 GB for JSON. CSV may be of any size.");
    requireMemory(16 * double(file.size()), "Reading " + file.name());
    const File text = asUtf8(file, request.options.encoding).loaded();
    return JsonReader(text, request.control).read(request);
}

} // namespace hebb
