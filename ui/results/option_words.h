#pragma once

#include "core/base/option.h"

#include <QString>

// Options in the words of the window and its reports, where the terminal has flags.
namespace hebb {

/// The message with each option that it mentions given as the label of its control: “Task: Regression”.
[[nodiscard]] QString withLabels(const QString& message);

/// An option's value as its control shows it: "ReLU" for relu, "Automatic" for auto.
[[nodiscard]] QString valueLabel(const OptionInfo& option, const std::string& value);

/// "Activation: ReLU · Rank: 18", in the order of the table of settings.
[[nodiscard]] QString describeSettings(const OptionValues& values);

} // namespace hebb
