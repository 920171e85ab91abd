#pragma once

#include <stdexcept>

namespace hebb {

/// The data, a file or the machine cannot do what was asked. The message names the cause, for the user to read.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// An option has a value that it does not take.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Unwinds work that was asked to stop. It is an outcome, not a failure.
struct Stopped : std::exception {};

} // namespace hebb
