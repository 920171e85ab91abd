#pragma once

#include "core/io/import/tables/layout.h"

#include <span>

namespace hebb {

/// The names of a header of two rows, in which the upper names groups of columns and the lower repeats itself from
/// group to group: "Inlet temp", "Outlet temp". Nothing if the rows are not such a pair.
[[nodiscard]] std::optional<std::vector<std::string>> joinedNames(const TextRow& upper, const TextRow& lower);

/// The fields of a table with these names, whose rows of data are `width` cells wide.
[[nodiscard]] std::vector<Field> namedFields(std::vector<std::string> names, std::size_t width,
                                             std::span<const TextRow> body, const Schema* schema);

/// Marks the fields whose text is to be kept: those asked for as categories, and those in which NA is a category.
void markTextFields(std::vector<Field>& fields, std::span<const TextRow> body, const ReadRequest& request);

} // namespace hebb
