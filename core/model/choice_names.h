#pragma once

#include "core/model/model_options.h"

// The names of the model's choices in options, files and messages, each in the order of its enum.
namespace hebb {

inline const std::vector<std::string>& presetNames() {
    static const std::vector<std::string> names{"tuned", "paper"};
    return names;
}

inline const std::vector<std::string>& activationNames() {
    static const std::vector<std::string> names{"relu", "sigmoid", "tanh", "sine", "rbf"};
    return names;
}

[[nodiscard]] inline const std::string& nameOf(Preset preset) {
    return presetNames().at(size_t(preset));
}

[[nodiscard]] inline const std::string& nameOf(Activation activation) {
    return activationNames().at(size_t(activation));
}

} // namespace hebb
