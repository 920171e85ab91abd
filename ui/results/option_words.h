#pragma once

#include "core/base/option.h"

#include <QString>

// Options in the words of the window and its reports, where the terminal has flags.
namespace hebb {

/// The message with each option that it mentions given as the label of its control: “Task: Regression”.
[[nodiscard]] QString withLabels(const QString& message);

} // namespace hebb
