#pragma once

#include "core/data/dataset.h"
#include "core/io/import/tables/table.h"

namespace hebb {

class StepRunner;

/// The columns that a file needs for a model's steps to make those of its schema.
[[nodiscard]] Schema schemaBeforeSteps(Schema schema);

/// Takes a table through steps (see steps.h) before it is decided what its columns mean, so every kind of source has
/// them. Training and test data get those of the request. New rows get those too, and then the model's.
class Preparation {
public:
    /// Changes the table and, for as long as this lives, its pieces as they are read. Throws ExpressionError for a step
    /// that does not fit the table, and InputError for values that a step cannot use or if no row is left.
    Preparation(Table& table, const ReadRequest& request);
    ~Preparation();

    /// Writes into the data set that was built from the table what the steps did, and what a model must repeat.
    void record(Dataset& data) const;

private:
    std::unique_ptr<StepRunner> m_runner;
    bool m_training;
    bool m_test;
    std::vector<std::string> m_fileColumns;
};

} // namespace hebb
