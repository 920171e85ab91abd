#pragma once

#include "core/data/dataset.h"

namespace hebb {

class RowFile;
class SparseRows;

/// Puts the inputs of a data set together from pieces, in the widest of their types. They move to a temporary file
/// once shouldStream says so, unless they are to stay sparse.
class ValueCollector {
public:
    /// `expectedRows` spares large data a start in memory.
    explicit ValueCollector(std::string source, double expectedRows = 0, bool sparse = false)
        : m_source(std::move(source)), m_expectedRows(expectedRows), m_staysSparse(sparse) {}

    void append(Values piece);
    /// The first rows of a data set, whose inputs are used up.
    void appendRowsOf(Dataset& data, int count);
    /// Replaces each category code c of a column by codes[c], once all the pieces are in.
    void recode(int column, std::vector<int> codes);
    /// Makes them the data set's inputs.
    void finish(Dataset& data);

private:
    std::string m_source;
    double m_expectedRows;
    bool m_staysSparse;
    Values m_values;
    std::shared_ptr<SparseRows> m_sparse;
    std::shared_ptr<RowFile> m_file;
};

} // namespace hebb
