#pragma once

#include "core/data/read_options.h"

#include <QString>

#include <functional>
#include <vector>

namespace hebb {

/// What the user has filled in.
struct StepEntry {
    std::string column; ///< Empty for all.
    std::string first;
    std::string second;
    std::vector<std::string> values; ///< The categories that are ticked.
};

/// How the window asks for one kind of step.
struct StepForm {
    enum class Columns { None, ToInsert, Any, Numbers, InputNumbers, NumbersOrAll, Categories };
    struct Field {
        QString label; ///< Empty if there is no such field.
        QString example;
        QString initial;
        bool optional = false;
    };

    QString name;
    QString title; ///< In menus, with its accelerator.
    QString help;
    Columns columns = Columns::None;
    Field first;
    Field second;
    /// May throw UsageError.
    std::function<void(ReadOptions&, const StepEntry&)> apply;
};

[[nodiscard]] const std::vector<StepForm>& stepForms();

/// A form with the text of one of the steps, or with the value of a read option, to change it.
[[nodiscard]] StepForm editingForm(const ReadOptions& options, size_t step);
[[nodiscard]] StepForm editingForm(const ReadOptions& options, const Option<ReadOptions>& option);

} // namespace hebb
