#pragma once

#include "ui/lessons/material/lesson_state.h"

// A user's files, cut down to what a lesson can show.
namespace hebb {

/// An image file in grey, upright, and reduced to at most mostPictureSide each way. Throws InputError.
[[nodiscard]] Picture readPicture(const std::string& path);

} // namespace hebb
