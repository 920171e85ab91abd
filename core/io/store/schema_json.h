#pragma once

#include "core/data/schema.h"

#include <QJsonObject>

namespace hebb {

[[nodiscard]] QJsonObject schemaToJson(const Schema& schema);
/// Throws InputError, naming the field, unless it is a schema that a reader could have made.
[[nodiscard]] Schema schemaFromJson(const QJsonObject& json);

} // namespace hebb
