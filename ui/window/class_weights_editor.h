#pragma once

#include "ui/widgets/option_editor.h"

namespace hebb {

/// A menu of the ways to weigh classes. Its last entry opens a dialog with a weight for each of `classes()`.
[[nodiscard]] OptionEditor makeClassWeightsEditor(OptionInfo info,
                                                  const std::function<std::vector<std::string>()>& classes,
                                                  const std::function<void(const std::string&)>& edited);

} // namespace hebb
