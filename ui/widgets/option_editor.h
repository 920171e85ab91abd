#pragma once

#include "core/base/option.h"

class QWidget;

namespace hebb {

/// The control that suits an option, made from its declaration. Values travel as text.
struct OptionEditor {
    QWidget* widget = nullptr;
    std::function<void(const std::string&)> show; ///< Does not count as an edit.
};

/// `edited` is called when the user has finished changing the value.
[[nodiscard]] OptionEditor makeOptionEditor(const OptionInfo& info,
                                            const std::function<void(const std::string&)>& edited);

} // namespace hebb
