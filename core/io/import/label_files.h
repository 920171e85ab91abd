#pragma once

#include "core/io/import/tables/table.h"

class QString;

// Finding the file that holds a source's labels.
namespace hebb {

/// The file of this name in the same folder as another, if there is one.
[[nodiscard]] std::optional<File> neighbour(const File& file, const QString& name);

/// The labels that go with a file of inputs: X.npy has y.npy, and train-images-idx3-ubyte has train-labels-idx1-ubyte.
[[nodiscard]] std::optional<File> labelsBeside(const File& file);

/// The file that the option `labels` names, by its path or beside the source. None if it may name an array.
[[nodiscard]] std::optional<File> askedLabels(const File& source, const ReadOptions& options);
/// What was found, for a source that has no arrays to name. Throws InputError if the option names no file.
[[nodiscard]] std::optional<File> requiredLabels(const std::optional<File>& found, const ReadOptions& options);

/// Reads a source, with the labels of another file if there is one.
[[nodiscard]] Table withLabels(const std::optional<File>& file, const ReadRequest& request,
                               const std::function<Table(const ReadRequest&)>& read);

/// The name that a file's array goes by.
[[nodiscard]] std::string arrayName(const File& file);

} // namespace hebb
