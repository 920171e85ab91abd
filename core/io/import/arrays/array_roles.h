#pragma once

#include "core/data/read_options.h"
#include "core/io/files/array.h"

namespace hebb {

/// The arrays of one split. The labels may be null.
struct ArrayPair {
    const Array* inputs = nullptr;
    const Array* labels = nullptr;
};

struct ArrayRoles {
    ArrayPair train;
    ArrayPair test;
    bool samplesFirst = true;           ///< Samples lie along the first axis of the inputs, or else the last.
    const Array* testNumbers = nullptr; ///< A list of the rows that are a test split.
    const Array* trainNumbers = nullptr;

    [[nodiscard]] Index samples(const Array& inputs) const {
        return samplesFirst ? inputs.shape.front() : inputs.shape.back();
    }
};

/// Whether a name has a word such as "y", "label" or "gnd" in it.
[[nodiscard]] bool isLabelName(const std::string& name);

/// Finds the inputs, the labels and any test split among named arrays, by their sizes and then their names.
[[nodiscard]] ArrayRoles findArrayRoles(const std::string& source, const std::vector<Array>& arrays,
                                        const ReadOptions& options, const Schema* schema);

} // namespace hebb
