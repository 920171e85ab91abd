#include "core/io/files/names.h"
#include "core/io/import/images/image_rows.h"
#include "core/io/import/plan/number_reader.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/value_collector.h"
#include "core/math/parallel.h"

#include <QRegularExpression>

#include <algorithm>
#include <cstring>
#include <utility>

namespace hebb {
namespace {

std::vector<std::vector<std::string>> firstRows(const Table& table) {
    std::vector<std::vector<std::string>> rows(std::min({table.rows(), 50, 1 + 100'000 / (1 + table.columns())}));
    for (std::size_t r = 0; r < rows.size(); ++r)
        for (int c = 0; c < table.columns(); ++c) {
            const double cell = table.cells(Index(r), c);
            const bool date = table.fields[c].type == ColumnType::Date && !std::isnan(cell);
            rows[r].push_back(date ? dateText(cell) : table.texts.spell(cell));
        }
    return rows;
}

std::vector<int> codesIn(const Table& table, int column) {
    std::vector<int> codes;
    codes.reserve(table.rows());
    for (const double code : table.cells.col(column))
        codes.push_back(std::isnan(code) ? -1 : int(code));
    return codes;
}

template <class Scalar>
Matrix<Scalar> gathered(const MatrixD& cells, const std::vector<int>& columns) {
    Matrix<Scalar> values(cells.rows(), std::ssize(columns));
    parallelBlocks(cells.rows(), 256, [&](Index first, Index size) {
        for (Index row = first; row < first + size; ++row)
            for (Index k = 0; k < values.cols(); ++k)
                values(row, k) = Scalar(cells(row, columns[k]));
    });
    return values;
}

/// The inputs are packed to the front of the table's own storage, which the data set then takes over.
MatrixD gatheredInPlace(MatrixD cells, const std::vector<int>& columns) {
    const Index width = std::ssize(columns);
    const bool adjacent = width > 0 && columns == rowRange(columns.front(), columns.front() + int(width));
    VectorD buffer(width);
    for (Index row = 0; row < cells.rows() && width > 0; ++row) {
        for (Index k = 0; k < width && !adjacent; ++k)
            buffer[k] = cells(row, columns[k]);
        std::memmove(cells.data() + row * width, adjacent ? &cells(row, columns.front()) : buffer.data(),
                     width * sizeof(double));
    }
    shrinkInPlace(cells, cells.rows(), width);
    return cells;
}

bool areBytes(const MatrixD& cells, const std::vector<int>& columns) {
    for (Index row = 0; row < cells.rows(); ++row)
        for (const int c : columns)
            if (const double value = cells(row, c);
                std::isnan(value) || value < 0 || value > 255 || value != int(value))
                return false;
    return true;
}

/// Carries out a plan on a table, or on its pieces in turn.
class Builder {
public:
    Builder(const Table& table, const Plan& plan, const ReadRequest& request)
        : m_plan(plan), m_known(request.schema), m_forecast(request.options.horizon), m_groupCodes(*request.groups),
          m_numbers(plan, request.options, m_known),
          m_values(table.source, table.rowsInPieces, table.sparse && !plan.image),
          m_data{.schema = m_known ? *m_known : Schema{.image = plan.image, .task = plan.task}} {
        Schema& schema = m_data.schema;
        if (!m_known) {
            for (const int c : plan.inputs)
                schema.inputs.push_back({table.fields[c].name});
            for (const int c : plan.targets)
                schema.targets.push_back(table.fields[c].name);
            for (int c = 0; c < table.columns() && !table.hasPixels(); ++c)
                schema.fileColumns.push_back(table.fields[c].name);
        }
        if (table.hasPixels())
            schema.inputs = pixelColumns(*table.image);
    }

    /// Learns from a sample the commonest spelling of each category, and how numbers and dates are written.
    void prime(Table& sample) {
        const std::vector<std::string> notes = sample.notes;
        convert(sample, m_plan.counts);
        sample.notes = notes;
    }

    /// Uses up the table's cells.
    void add(Table& table, const std::vector<ColumnCounts>& counts) {
        if (!m_plan.groups.empty())
            takeGroups(table);
        for (const int c : m_plan.targets)
            table.cells.col(c).tail(table.totalsRows).setConstant(missingCell);
        convert(table, counts);
        takeTargets(table);
        m_data.testRows += table.testRows;
        if (table.hasPixels())
            m_values.append(std::move(table.pixels));
        else if (m_plan.image && areBytes(table.cells, m_plan.inputs))
            m_values.append(gathered<std::uint8_t>(table.cells, m_plan.inputs));
        else if (table.singlePrecision)
            m_values.append(gathered<float>(table.cells, m_plan.inputs));
        else
            m_values.append(gatheredInPlace(std::move(table.cells), m_plan.inputs));
    }

    [[nodiscard]] Dataset finish(std::vector<std::string> notes) {
        if (!m_known) {
            sortCategories();
            m_data.schema.reading = StoredReading{.columns = m_numbers.columns()};
        }
        m_data.findings = m_plan.findings;
        m_data.findings.insert(m_data.findings.end(), m_numbers.findings().begin(), m_numbers.findings().end());
        m_values.finish(m_data);
        m_data.labels.shrink_to_fit();
        m_data.notes = std::move(notes);
        if (m_known) {
            for (std::size_t k = 0; k < m_known->inputs.size(); ++k)
                noteUnseen(m_known->inputs[k].name, m_known->inputs[k].categories, m_data.schema.inputs[k].categories);
            if (!m_plan.targets.empty())
                noteUnseen(m_plan.columns[m_plan.targets[0]].name, m_known->classes, m_data.schema.classes);
        }
        int without = 0;
        for (int row = 0; row < m_data.rows() && !m_plan.targets.empty(); ++row)
            without += !m_data.hasTarget(row);
        if (without > 0 && !m_forecast)
            m_data.notes.push_back(concat(counted(without, "row"), without == 1 ? " has" : " have",
                                          " no target, and cannot be trained on or scored."));
        return std::move(m_data);
    }

private:
    void convert(Table& table, const std::vector<ColumnCounts>& counts) {
        m_numbers.convert(table, counts);
        std::vector<CodedColumn> coded;
        // A model does not mind how many values it has not seen.
        for (std::size_t k = 0; k < m_plan.inputs.size(); ++k)
            if (m_plan.columns[m_plan.inputs[k]].type == ColumnType::Category)
                coded.push_back(
                    {m_plan.inputs[k], &m_data.schema.inputs[k].categories, m_known ? mostRows : mostCategories});
        if (m_plan.task == Task::Classification && !m_plan.targets.empty())
            coded.push_back({m_plan.targets[0], &m_data.schema.classes, m_known ? mostRows : mostClasses});
        convertToCodes(table, coded);
    }

    void takeTargets(const Table& table) {
        if (m_plan.task == Task::Classification) {
            const std::vector<int> labels =
                m_plan.targets.empty() ? std::vector(table.rows(), -1) : codesIn(table, m_plan.targets[0]);
            m_data.labels.insert(m_data.labels.end(), labels.begin(), labels.end());
        } else if (m_plan.task == Task::Regression) {
            m_data.targets.conservativeResize(m_data.targets.rows() + table.rows(), std::ssize(m_data.schema.targets));
            auto added = m_data.targets.bottomRows(table.rows());
            if (m_plan.targets.empty())
                added.setConstant(missingCell);
            else
                added = table.cells(Eigen::indexing::all, m_plan.targets);
        }
    }

    /// Rows that agree in every group column share a code. A row with none of them filled in is a group of its own.
    void takeGroups(const Table& table) {
        std::unordered_map<std::uint64_t, std::string> keys;
        for (int row = 0; row < table.rows(); ++row) {
            std::string name;
            for (const int c : m_plan.groups) {
                const double cell = table.cells(row, c);
                const auto [key, isNew] = keys.try_emplace(std::bit_cast<std::uint64_t>(cell));
                if (isNew)
                    key->second = looseKey(table.texts.spell(cell));
                name.append(key->second).push_back('\0');
            }
            const int next = int(m_groupCodes.names.size());
            const int code =
                name.size() == m_plan.groups.size() ? next : m_groupCodes.byName.try_emplace(name, next).first->second;
            if (code == next) {
                std::vector<std::string> parts;
                parts.reserve(m_plan.groups.size());
                for (const int c : m_plan.groups)
                    parts.push_back(table.texts.spell(table.cells(row, c)));
                m_groupCodes.names.push_back(joinList(parts));
            }
            m_data.groups.push_back(code);
        }
    }

    void noteUnseen(const std::string& name, const std::vector<std::string>& known,
                    const std::vector<std::string>& all) {
        if (!known.empty() && all.size() > known.size())
            m_data.notes.push_back(concat(inQuotes(name), " has values that the training data did not: ",
                                          shortList({all.begin() + std::ssize(known), all.end()}), "."));
    }

    /// Rare categories and classes may first appear in a late piece.
    void sortCategories() {
        const auto sort = [](std::vector<std::string>& names) {
            const std::vector<std::string> found = names;
            std::ranges::sort(names, labelLess);
            return names == found ? std::vector<int>() : codesOf(found, names);
        };
        for (int column = 0; column < m_data.columns(); ++column)
            if (std::vector<int> codes = sort(m_data.schema.inputs[column].categories); !codes.empty())
                m_values.recode(column, std::move(codes));
        if (const std::vector<int> codes = sort(m_data.schema.classes); !codes.empty())
            for (int& label : m_data.labels)
                label = label < 0 ? label : codes[label];
    }

    const Plan& m_plan;
    const Schema* m_known;
    bool m_forecast; ///< Rows without a target are then expected: they are the future.
    GroupCodes& m_groupCodes;
    NumberReader m_numbers;
    ValueCollector m_values;
    Dataset m_data;
};

/// What a note is about: its first words, with the column that they name, and without counts.
std::string subjectOf(const std::string& note) {
    static const QRegularExpression subject(QStringLiteral(R"re(^(.*?"), (?:\d+ )?(\w{4})|^(\D*)(?:\d+(.{6}))?)re"));
    return subject.match(QString::fromStdString(note)).capturedTexts().mid(1).join(u' ').toStdString();
}

/// Adds every piece, and the first of their notes on each subject to the table's.
void addPieces(Builder& builder, Table& table, const ReadRequest& request) {
    struct Subject {
        std::string place;
        std::string note;
        int laterParts = 0;
    };
    std::map<std::string, Subject> subjects;
    builder.prime(table);
    table.readPieces(request.control, [&](Table piece) {
        if (piece.rows() == 0)
            return;
        const std::string place = piece.place(0);
        piece.fields = table.fields;
        piece.reading.settings = table.reading.settings;
        builder.add(piece, countCells(piece));
        for (const std::string& note : piece.notes)
            ++subjects.try_emplace(subjectOf(note), Subject{place, note, -1}).first->second.laterParts;
    });
    for (const auto& [key, subject] : subjects)
        table.notes.push_back(concat("In the part from ", subject.place, ": ", subject.note,
                                     subject.laterParts > 0
                                         ? concat(" The like holds of ", counted(subject.laterParts, "later part"), ".")
                                         : ""));
}

} // namespace

Dataset buildDataset(Table table, Plan plan, const ReadRequest& request) {
    table.reading.firstRows = firstRows(table);
    Builder builder(table, plan, request);
    if (table.readPieces)
        addPieces(builder, table, request);
    else
        builder.add(table, plan.counts);
    Dataset data = builder.finish(std::move(table.notes));
    data.rowNames = std::move(table.rowNames);
    data.reading = std::move(table.reading);
    data.reading.columns = std::move(plan.columns);
    return data;
}

} // namespace hebb
