#pragma once

#include "core/data/read_options.h"
#include "core/io/files/array.h"

namespace hebb {

/// The arrays of one split. The labels may be null.
struct ArrayPair {
    const Array* inputs = nullptr;
    const Array* labels = nullptr;
};

/// The arrays of a source.
struct ArraySet {
    std::string source;
    std::vector<Array> arrays;
    std::map<std::string, std::string> unreadable; ///< By name, why each cannot be read.
    bool matlab = false; ///< MATLAB stacks images along the last axis, and counts rows from 1.
};

struct ArrayRoles {
    ArrayPair train;
    ArrayPair validation; ///< Only beside a test split. Without one, the validation arrays are the test split.
    ArrayPair test;
    bool samplesFirst = true;           ///< Samples lie along the first axis of the inputs, or else the last.
    const Array* testNumbers = nullptr; ///< A list of the rows that are a test split.
    const Array* trainNumbers = nullptr;

    [[nodiscard]] Index samples(const Array& inputs) const {
        return samplesFirst ? inputs.shape.front() : inputs.shape.back();
    }
};

/// Finds the inputs, the labels and any test split among named arrays, by their sizes and then their names.
[[nodiscard]] ArrayRoles findArrayRoles(const ArraySet& set, const ReadOptions& options, const Schema* schema);

/// The array of a source that is opened for its labels alone.
[[nodiscard]] const Array& findLabels(const ArraySet& set);

} // namespace hebb
