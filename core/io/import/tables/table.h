#pragma once

#include "core/base/control.h"
#include "core/data/read_options.h"
#include "core/data/reading.h"
#include "core/io/files/file.h"
#include "core/math/matrix.h"

#include <bit>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

namespace hebb {

// A cell is a double: a finite number, the plain NaN when missing, or a NaN whose low bits index a TextPool. So a table
// of numbers is parsed straight into the matrix that the data set keeps.
inline constexpr double missingCell = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::uint64_t textTag = 0x7ffc0000;

[[nodiscard]] inline bool isText(double cell) {
    return std::bit_cast<std::uint64_t>(cell) >> 32 == textTag;
}
[[nodiscard]] inline bool isMissing(double cell) {
    return std::isnan(cell) && !isText(cell);
}
[[nodiscard]] inline double finiteOrMissing(double value) {
    return std::isfinite(value) ? value : missingCell;
}
[[nodiscard]] inline std::uint32_t textIndex(double cell) {
    return std::uint32_t(std::bit_cast<std::uint64_t>(cell));
}

/// Each distinct text of a table, once.
class TextPool {
public:
    TextPool() = default;
    TextPool(TextPool&&) noexcept = default;
    TextPool& operator=(TextPool&&) noexcept = default;

    /// The cell that stands for this text.
    [[nodiscard]] double cell(std::string_view text);
    [[nodiscard]] const std::string& text(double cell) const { return m_texts[textIndex(cell)]; }
    [[nodiscard]] const std::deque<std::string>& all() const { return m_texts; }
    /// Any cell as text; empty if it is missing.
    [[nodiscard]] std::string spell(double cell) const;

private:
    std::deque<std::string> m_texts;
    std::unordered_map<std::string_view, double> m_cells;
};

/// A column, with whatever its file declares about it.
struct Field {
    std::string name; ///< Empty if it has none.
    std::optional<ColumnType> type;
    std::optional<ColumnRole> role;
    bool verbatim = false; ///< Its cells are text as typed, even those that spell a number or "null".
    bool keepsNA = false;  ///< NA is one of its categories.
};

/// What steps did to a column, or found out about it.
struct PreparedColumn {
    std::string fileName;                            ///< If it was renamed.
    bool added = false;                              ///< The file does not have it.
    bool computed = false;                           ///< Its cells are a step's results.
    std::set<int> sources;                           ///< The columns that went into those, directly or not.
    bool counter = false;                            ///< It numbered the rows, before any were left out.
    std::optional<std::vector<double>> missingCodes; ///< Of the file's own cells, if a step looked for them.
};

/// What every reader returns: a file's contents, before it is decided what they mean.
struct Table {
    std::string source; ///< For messages.
    std::vector<Field> fields;
    MatrixD cells; ///< N x fields.
    TextPool texts;
    std::vector<int> lines;             ///< Empty, or the line of each row in its file.
    std::optional<DecimalMark> decimal; ///< What the file as a whole suggests.
    bool positional = false;            ///< The file does not name its input columns.
    bool singlePrecision = false;       ///< The inputs were float32.
    bool unitRows = false;              ///< Rows of units or types stood under the names.
    int totalsRows = 0;                 ///< So many last rows look like totals. Their targets are not to be used.

    std::optional<ImageShape> image; ///< The shape of the inputs, where the file tells it.
    MatrixU8 pixels;                 ///< Images of 8 bits come apart from the cells, which then hold only targets.
    Along usualPixelOrder = Along::EachRow;

    std::vector<std::string> rowNames;
    int testRows = 0;
    std::vector<std::string> notes;
    Reading reading;
    std::map<int, PreparedColumn> prepared; ///< By column.

    /// Set if the file is not read at once. It hands over every row in order, in tables of the same fields. The cells
    /// of this one are then at most a sample: see takeSample.
    std::function<void(const Control&, const std::function<void(Table piece)>&)> readPieces;
    int rowsInPieces = 0; ///< At most.
    bool sparse = false;  ///< The pieces are mostly zeros, which the data set is not to store.

    [[nodiscard]] int rows() const { return int(cells.rows()); }
    [[nodiscard]] int columns() const { return int(fields.size()); }
    [[nodiscard]] bool hasPixels() const { return pixels.cols() > 0; }
    [[nodiscard]] const PreparedColumn& preparedColumn(int column) const;
    /// Makes room for so many rows of the fields, or throws InputError if they are past the limits.
    void allocate(double rowCount);
    /// Keeps the rows for which `keep` is true, in place.
    void keepRows(const std::function<bool(int row)>& keep);
    /// "line 12" or "row 11".
    [[nodiscard]] std::string place(int row) const;
    /// Records the value that an option took, as readOptionTable spells it.
    template <class Value, class Given>
    void record(Value ReadOptions::* field, const Given& value) {
        ReadOptions options;
        options.*field = value;
        reading.settings.merge(changedOptions(readOptionTable(), options));
    }
};

inline constexpr int mostColumns = 2'000'000;
inline constexpr int mostRows = 500'000'000;

/// About so many values make a piece, or the sample, of a table that is read in pieces.
[[nodiscard]] Index pieceValues();

/// Throws InputError if a matrix of this size, as a file claims it, is past the limits or the memory.
void requireSize(const std::string& source, double rows, double columns, double bytesPerValue);

/// Gives a matrix the first rows x columns of its values as they lie in memory, without a second copy.
void shrinkInPlace(MatrixD& matrix, Index rows, Index columns);

/// Numbers the groups of a source and of its test data alike.
struct GroupCodes {
    std::unordered_map<std::string, int> byName;
    std::vector<std::string> names; ///< Of each code, as first spelt. A row with no name is a group of its own.
};

/// What a reader is asked for.
struct ReadRequest {
    ReadOptions options;
    Control control;
    const Schema* schema = nullptr; ///< Of the model that the data is for, if any.
    int depth = 0;                  ///< How many archives deep the file lies.
    bool everyRow = false;          ///< Blank rows and totals are rows too, since each is owed a prediction.
    bool testSplit = false; ///< The rows are test data, which has the steps of the options and not the schema's.
    std::shared_ptr<GroupCodes> groups = std::make_shared<GroupCodes>();
};

} // namespace hebb
