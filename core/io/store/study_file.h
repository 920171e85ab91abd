#pragma once

#include "core/study/study.h"

namespace hebb {

/// The papers' experiments, which are built in.
[[nodiscard]] const std::vector<Study>& readyStudies();

/// A ready study by its name, or a user's from a .json file of the same form. Throws UsageError or InputError.
[[nodiscard]] Study findStudy(const std::string& name);

/// Sets each part's source, from the folder itself and three levels below it. Throws InputError if it is no folder.
[[nodiscard]] Study locateData(Study study, const std::string& folder, const Control& control = {});

} // namespace hebb
