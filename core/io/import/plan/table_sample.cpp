#include "core/io/import/plan/table_sample.h"

#include "core/io/import/plan/guess_target.h"
#include "core/io/import/tables/columns.h"
#include "core/math/random.h"

#include <algorithm>
#include <unordered_set>

namespace hebb {
namespace {

constexpr int fewOfAKind = 3; // One stray word is dirt, but a few may be a category.

class Sampler {
public:
    explicit Sampler(Table& table)
        : m_table(table), m_firstRows(table.sparse ? std::min(50, 10 + 100'000 / table.columns()) : 50),
          m_wanted(std::max<Index>(m_firstRows, pieceValues() / std::max(1, table.columns()))),
          m_columns(table.columns()) {}

    void add(const Table& piece) {
        std::vector<bool> keep(piece.rows());
        for (int row = 0; row < piece.rows(); ++row)
            keep[row] = m_rows + row < m_firstRows || m_random.uniform() * m_table.rowsInPieces < double(m_wanted);
        const std::vector<ColumnCounts> counts = countCells(piece);
        for (int c = 0; c < piece.columns(); ++c)
            if (mayBeNews(m_columns[c], counts[c]))
                markNews(piece, c, keep);
        for (int row = 0; row < piece.rows(); ++row) {
            if (!keep[row])
                continue;
            ++m_rows;
            if (!piece.lines.empty())
                m_table.lines.push_back(piece.lines[row]);
            for (const double cell : piece.cells.row(row))
                m_cells.push_back(isText(cell) ? m_table.texts.cell(piece.texts.text(cell)) : cell);
        }
    }

    void finish() { m_table.cells = Eigen::Map<const MatrixD>(m_cells.data(), m_rows, m_table.columns()); }

private:
    struct Seen {
        int wholes = 0;
        int fractions = 0;
        int texts = 0;
        std::unordered_set<std::string> words;
    };

    /// More would make a column's stray words look too common to be dirt.
    [[nodiscard]] bool wantsWords(const Seen& seen) const {
        return std::ssize(seen.words) <= std::min<Index>(mostCategories, m_wanted / 25);
    }

    /// A whole number says nothing new of a column that has fractions.
    [[nodiscard]] bool mayBeNews(const Seen& seen, const ColumnCounts& counts) const {
        return (counts.numbers > 0 && seen.wholes + seen.fractions < fewOfAKind) ||
               (counts.fractions && seen.fractions < fewOfAKind) ||
               (counts.texts > 0 && (seen.texts < fewOfAKind || wantsWords(seen)));
    }

    void markNews(const Table& piece, int column, std::vector<bool>& keep) {
        Seen& seen = m_columns[column];
        for (int row = 0; row < piece.rows() && m_news < m_wanted; ++row) {
            const double cell = piece.cells(row, column);
            if (isMissing(cell))
                continue;
            int& ofKind = isText(cell) ? seen.texts : cell == std::floor(cell) ? seen.wholes : seen.fractions;
            const bool newWord = isText(cell) && wantsWords(seen) && seen.words.insert(piece.texts.text(cell)).second;
            if (ofKind++ < fewOfAKind || newWord) {
                m_news += !keep[row];
                keep[row] = true;
            }
        }
    }

    Table& m_table;
    Index m_firstRows; ///< Fewer of a sparse table, whose sample would outweigh it.
    Index m_wanted;    ///< Rows: so many at random, and at most so many again for their news.
    std::vector<Seen> m_columns;
    Random m_random{1};
    std::vector<double> m_cells;
    Index m_rows = 0;
    Index m_news = 0;
};

} // namespace

void takeSample(Table& table, const Control& control) {
    Sampler sampler(table);
    // Of a sparse table the sample is too short to tell classes from quantities, so its labels are all looked at.
    const auto target = std::ranges::find(table.fields, ColumnRole::Target, &Field::role);
    const bool open = table.sparse && target != table.fields.end() && !target->type;
    std::vector<double> labels;
    table.readPieces(control, [&](const Table& piece) {
        if (piece.testRows > 0)
            return;
        sampler.add(piece);
        for (int row = 0; open && row < piece.rows(); ++row) {
            const double cell = piece.cells(row, target - table.fields.begin());
            labels.push_back(isText(cell) ? parseNumber(piece.texts.text(cell)).value_or(0.5) : cell);
        }
    });
    sampler.finish();
    const Table all{.fields = {{}}, .cells = Eigen::Map<const MatrixD>(labels.data(), std::ssize(labels), 1)};
    if (open && isClassLike(all, {.columns = {{}}, .counts = countCells(all)}, 0))
        target->type = ColumnType::Category;
}

} // namespace hebb
