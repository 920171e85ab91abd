#include "core/io/import/tables/value_collector.h"

#include "core/base/memory.h"
#include "core/data/sparse_rows.h"
#include "core/io/files/scratch_file.h"
#include "core/io/import/tables/table.h"

#include <algorithm>
#include <utility>

namespace hebb {
namespace {

Index rowsOf(const Values& values) {
    return std::visit([](const auto& matrix) { return matrix.rows(); }, values);
}

Index columnsOf(const Values& values) {
    return std::visit([](const auto& matrix) { return matrix.cols(); }, values);
}

std::size_t valueBytes(const Values& values) {
    return std::visit([](const auto& matrix) { return sizeof(*matrix.data()); }, values);
}

/// No rows, of the same type and width.
Values kindOf(const Values& values) {
    return std::visit([]<class Kind>(const Kind& matrix) -> Values { return Kind(0, matrix.cols()); }, values);
}

void widen(Values& values, const Values& like) {
    if (values.index() < like.index())
        values = std::visit(
            []<class Wide>(const auto& matrix, const Wide&) -> Values {
                return Wide(matrix.template cast<typename Wide::Scalar>());
            },
            values, like);
}

/// Counts and flags take an eighth of the disk, and of the time to read them back.
void narrowIfExact(Values& values) {
    const auto* doubles = std::get_if<MatrixD>(&values);
    if (doubles && std::all_of(doubles->data(), doubles->data() + doubles->size(), [](double value) {
            return !std::signbit(value) && value <= 255 && value == int(value);
        }))
        values = MatrixU8(doubles->cast<std::uint8_t>());
}

void applyCodes(Values& values, int column, const std::vector<int>& codes) {
    std::visit(
        [&]<class Scalar>(Matrix<Scalar>& matrix) {
            for (Scalar& code : matrix.col(column))
                code = std::isnan(double(code)) ? code : Scalar(codes[std::size_t(code)]);
        },
        values);
}

} // namespace

/// Pieces of rows, one after another in a temporary file, each in a type of its own.
class RowFile final : public RowStore {
public:
    void append(Values values) {
        if (m_pieces.empty() || m_kind.index() < values.index())
            m_kind = kindOf(values);
        narrowIfExact(values);
        m_pieces.push_back({rows() + int(rowsOf(values)), rows(), m_file.size(), kindOf(values)});
        std::visit(
            [this](const auto& matrix) {
                m_file.append({reinterpret_cast<const char*>(matrix.data()), matrix.size() * sizeof(*matrix.data())});
            },
            values);
    }

    void recode(int column, std::vector<int> codes) { m_codes.emplace_back(column, std::move(codes)); }

    [[nodiscard]] const Values& kind() const { return m_kind; }
    [[nodiscard]] int rows() const override { return m_pieces.empty() ? 0 : m_pieces.back().end; }

    [[nodiscard]] Values read(RowSpan wanted) const override {
        Values result = m_kind;
        std::visit([&](auto& matrix) { matrix.resize(std::ssize(wanted), matrix.cols()); }, result);
        for (std::size_t done = 0; done < wanted.size();) {
            const Piece& piece = *std::ranges::upper_bound(m_pieces, wanted[done], {}, &Piece::end);
            const RowSpan run = runAt(wanted.subspan(done), piece);
            std::visit(
                [&]<class Out, class Stored>(Out& out, const Stored&) {
                    Stored span(run.back() - run.front() + 1, out.cols());
                    const std::size_t rowBytes = out.cols() * sizeof(*span.data());
                    m_file.read(piece.offset + (run.front() - piece.first) * rowBytes, span.rows() * rowBytes,
                                span.data());
                    for (const int row : run)
                        out.row(Index(done++)) = span.row(row - run.front()).template cast<typename Out::Scalar>();
                },
                result, piece.kind);
        }
        for (const auto& [column, codes] : m_codes)
            applyCodes(result, column, codes);
        return result;
    }

private:
    struct Piece {
        int end = 0;
        int first = 0;
        std::size_t offset = 0;
        Values kind;
    };

    /// The first rows that lie near enough to be read at once.
    static RowSpan runAt(RowSpan rows, const Piece& piece) {
        constexpr std::size_t widestGap = 1 << 14;
        constexpr std::size_t longestRun = 1 << 20;
        const std::size_t rowBytes = columnsOf(piece.kind) * valueBytes(piece.kind);
        std::size_t count = 1;
        while (count < rows.size() && rows[count] >= rows[count - 1] && rows[count] < piece.end &&
               (rows[count] - rows[count - 1]) * rowBytes <= widestGap &&
               (rows[count] - rows[0]) * rowBytes < longestRun)
            ++count;
        return rows.first(count);
    }

    ScratchFile m_file;
    std::vector<Piece> m_pieces;
    Values m_kind;
    std::vector<std::pair<int, std::vector<int>>> m_codes;
};

void ValueCollector::append(Values piece) {
    if (m_staysSparse) {
        if (!m_sparse)
            m_sparse = std::make_shared<SparseRows>(columnsOf(piece));
        m_sparse->append(piece);
        return;
    }
    const Index before = rowsOf(m_values);
    const auto rows = double(before + rowsOf(piece));
    const auto columns = double(columnsOf(piece));
    const auto bytes = double(std::max(valueBytes(piece), valueBytes(m_values)));
    if (!m_file && shouldStream(std::max(rows, m_expectedRows) * columns * bytes)) {
        m_file = std::make_shared<RowFile>();
        if (before > 0)
            m_file->append(std::exchange(m_values, {}));
    }
    if (m_file) {
        m_file->append(std::move(piece));
        return;
    }
    requireSize(m_source, std::max(rows, m_expectedRows), columns, bytes);
    if (before == 0) {
        m_values = std::move(piece);
        return;
    }
    widen(m_values, piece);
    widen(piece, m_values);
    std::visit(
        [&piece]<class Kind>(Kind& top) {
            const Kind& bottom = std::get<Kind>(piece);
            top.conservativeResize(top.rows() + bottom.rows(), top.cols());
            top.bottomRows(bottom.rows()) = bottom;
        },
        m_values);
}

void ValueCollector::appendRowsOf(Dataset& data, int count) {
    if (data.stored) {
        for (int first = 0; first < count; first += data.blockRows())
            append(data.stored->read(rowRange(first, std::min(count, first + data.blockRows()))));
        return;
    }
    std::visit([count](auto& matrix) { matrix.conservativeResize(count, matrix.cols()); }, data.values);
    append(std::move(data.values));
}

void ValueCollector::recode(int column, std::vector<int> codes) {
    if (m_sparse)
        m_sparse->recode(column, codes);
    else if (m_file)
        m_file->recode(column, std::move(codes));
    else
        applyCodes(m_values, column, codes);
}

void ValueCollector::finish(Dataset& data) {
    if (m_file)
        m_values = m_file->kind();
    else if (m_sparse)
        m_values = MatrixD(0, m_sparse->columns());
    data.values = std::move(m_values);
    data.stored = m_file ? std::shared_ptr<const RowStore>(m_file) : m_sparse;
}

} // namespace hebb
