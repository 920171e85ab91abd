#pragma once

#include "core/study/assessment.h"

#include <QJsonObject>

// What train and prune say beyond the score. Both give nothing for an assessment without scored rows.
namespace hebb {

/// A figure that the rows do not define is null.
void addEvaluation(QJsonObject& object, const Assessment& assessment, const Schema& schema, bool perClass);
void printEvaluation(const Assessment& assessment, const Schema& schema, bool perClass);

} // namespace hebb
