#pragma once

#include "core/base/error.h"

#include <string>

namespace hebb {

/// A read option was given that has no effect on the source.
struct UnusedOption : InputError {
    UnusedOption(const std::string& message, std::string name) : InputError(message), option(std::move(name)) {}

    std::string option;
};

} // namespace hebb
