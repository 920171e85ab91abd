#include "ui/results/addition_text.h"

#include "core/io/files/names.h"
#include "core/model/update.h"

namespace hebb {

std::string describeAddition(const Schema& before, const Dataset& data) {
    const std::vector<std::string> classes(data.schema.classes.begin() + std::ssize(before.classes),
                                           data.schema.classes.end());
    const auto added = std::ssize(rowsToAdd(data));
    return concat("Added ", counted(added, "row"), added < data.rows() ? concat(" of ", data.rows()) : "",
                  classes.empty() ? "." : ". New classes: " + shortList(classes) + ".");
}

} // namespace hebb
