#include "core/study/study.h"

#include "core/base/error.h"
#include "core/study/setting_rules.h"
#include "core/study/sweep_plan.h"

#include <algorithm>
#include <filesystem>

namespace hebb {

namespace {

Settings withGiven(Settings settings, const OptionValues& given) {
    settings = withOptions(settingsOptionTable(), given, std::move(settings));
    for (const auto& [option, value] : given)
        giveWayTo(option, settings, given);
    return settings;
}

} // namespace

Settings settingsOf(const StudyPart& part, OptionValues changes) {
    Settings settings = withGiven({.source = part.source}, part.options);
    if (!part.testFile.empty())
        settings.read.test = std::filesystem::path(part.source).replace_filename(part.testFile).string();
    if (!settings.protocol.folds) {
        changes.erase("folds");
        changes.erase("holdout");
    }
    return withGiven(std::move(settings), changes);
}

Study withOnly(Study study, const std::vector<std::string>& names) {
    std::vector<std::string> known;
    known.reserve(study.parts.size());
    for (const StudyPart& part : study.parts)
        known.push_back(part.name);
    for (const std::string& name : names)
        if (std::ranges::count(known, name) == 0)
            throw UsageError(concat(mention("only"), " takes ", joinList(known), "; not \"", name, "\"."));
    if (!names.empty())
        std::erase_if(study.parts,
                      [&names](const StudyPart& part) { return std::ranges::count(names, part.name) == 0; });
    return study;
}

std::string describeMissing(const StudyPart& part) {
    return concat(part.name, " was not found, and is skipped: looked for ", joinList(part.files),
                  part.testFile.empty() ? "" : concat(" with ", part.testFile, " beside it"), ".");
}

StudyProgress::StudyProgress(Study study, OptionValues changes)
    : m_study(std::move(study)), m_changes(std::move(changes)) {
    for (const StudyPart& each : m_study.parts) {
        (void)planSweep(settingsOf(each, m_changes), true);
        if (each.source.empty())
            m_skipped.push_back({each.name, describeMissing(each)});
    }
    std::erase_if(m_study.parts, [](const StudyPart& each) { return each.source.empty(); });
}

std::string StudyProgress::position() const {
    return concat(m_study.title, ": ", part().name, ", ", m_next + 1, " of ", m_study.parts.size(), ".");
}

void StudyProgress::finishPart(RunResult run) {
    m_results.push_back({part(), std::move(run)});
    ++m_next;
}

void StudyProgress::failPart(std::string_view cause) {
    m_skipped.push_back({part().name, concat(part().name, " failed: ", cause), true});
    ++m_next;
}

void requireUsed(const Study& study, const OptionValues& changes) {
    for (const auto& change : changes) {
        const std::string& option = change.first;
        std::string reason;
        const auto uses = [&](const StudyPart& part) {
            const bool keepsItsSplit =
                (option == "folds" || option == "holdout") && !settingsOf(part, {}).protocol.folds;
            reason = keepsItsSplit ? concat(mention(option), " has no effect: it replaces only a study's own folds.")
                                   : whyUnused(option, settingsOf(part, changes), study.stages);
            return reason.empty();
        };
        if (std::ranges::none_of(study.parts, uses))
            throw UsageError(reason);
    }
}

} // namespace hebb
