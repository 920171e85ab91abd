#include "core/study/study.h"

#include "core/base/error.h"

#include <algorithm>
#include <filesystem>

namespace hebb {

Settings settingsOf(const StudyPart& part, OptionValues changes) {
    Settings settings = withOptions(settingsOptionTable(), part.options, {.source = part.source});
    if (!part.testFile.empty())
        settings.read.test = std::filesystem::path(part.source).replace_filename(part.testFile).string();
    if (!settings.protocol.folds) {
        changes.erase("folds");
        changes.erase("holdout");
    } else if (changes.contains("holdout")) {
        settings.protocol.folds.reset();
    }
    return withOptions(settingsOptionTable(), changes, settings);
}

Study withOnly(Study study, const std::vector<std::string>& names) {
    std::vector<std::string> known;
    known.reserve(study.parts.size());
    for (const StudyPart& part : study.parts)
        known.push_back(part.name);
    for (const std::string& name : names)
        if (std::ranges::count(known, name) == 0)
            throw UsageError(concat("--only takes ", joinList(known), "; not \"", name, "\"."));
    if (!names.empty())
        std::erase_if(study.parts,
                      [&names](const StudyPart& part) { return std::ranges::count(names, part.name) == 0; });
    return study;
}

std::string describeMissing(const StudyPart& part) {
    return concat(part.name, " was not found, and is skipped: looked for ", joinList(part.files),
                  part.testFile.empty() ? "" : concat(" with ", part.testFile, " beside it"), ".");
}

} // namespace hebb
