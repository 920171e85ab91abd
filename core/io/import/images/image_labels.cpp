#include "core/io/import/images/image_labels.h"

#include "core/io/files/names.h"
#include "core/io/files/text_file.h"

#include <algorithm>
#include <set>

namespace hebb {
namespace {

using Names = std::vector<std::string>;

std::string folderOf(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? std::string() : path.substr(0, slash);
}

void removeCommonFolders(Names& paths) {
    while (!paths.empty()) {
        const std::string top = paths[0].substr(0, paths[0].find('/') + 1);
        if (top.empty() ||
            !std::ranges::all_of(paths, [&top](const std::string& path) { return path.starts_with(top); }))
            return;
        for (std::string& path : paths)
            path.erase(0, top.size());
    }
}

/// Where the parts of a file's name end. Dots, dashes, underscores and spaces part it; so do closing digits, in a name
/// such as cat12.png that has nothing else.
std::vector<std::size_t> partEnds(std::string_view name) {
    if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos && isImageSuffix(name.substr(dot + 1)))
        name = name.substr(0, dot);
    std::vector<std::size_t> ends;
    constexpr std::string_view marks = "._- ";
    for (std::size_t k = 1; k < name.size(); ++k)
        if (marks.find(name[k]) != std::string_view::npos && marks.find(name[k - 1]) == std::string_view::npos)
            ends.push_back(k);
    if (const std::size_t digits = name.find_last_not_of("0123456789") + 1;
        ends.empty() && digits > 0 && digits < name.size())
        ends.push_back(digits);
    return ends;
}

/// The first so many parts of each name. Zero parts stands for all but the last, which suits names of any length.
Names leadingParts(const Names& names, std::size_t parts) {
    Names classes;
    for (const std::string& name : names) {
        const std::vector<std::size_t> ends = partEnds(name);
        classes.push_back(ends.empty()
                              ? std::string()
                              : name.substr(0, ends[parts == 0 ? ends.size() - 1 : std::min(parts, ends.size()) - 1]));
    }
    return classes;
}

Names classesFromNames(const Names& names, const ReadRequest& request, Table& table) {
    const auto plausible = [&](const Names& classes) {
        std::set<std::string> distinct(classes.begin(), classes.end());
        distinct.erase("");
        if (request.schema)
            return std::ranges::any_of(request.schema->classes,
                                       [&](const std::string& name) { return distinct.contains(name); });
        return distinct.size() > 1 && 2 * distinct.size() <= classes.size();
    };
    const std::optional<int> asked = request.options.classParts;
    for (const int parts : asked ? std::vector{*asked} : std::vector{0, 4, 3, 2, 1}) {
        Names classes = leadingParts(names, parts);
        if (!asked && !plausible(classes))
            continue;
        const auto example =
            std::ranges::max_element(classes, {}, [](const std::string& name) { return !name.empty(); });
        const std::string& name = names[example - classes.begin()];
        const auto partsUsed =
            std::ranges::count_if(partEnds(name), [&](std::size_t end) { return end <= example->size(); });
        table.record(&ReadOptions::classParts, int(partsUsed));
        table.notes.push_back(concat("Classes come from the file names, such as ", inQuotes(*example), " from ",
                                     inQuotes(name), "; ", mention("class-parts"), " corrects that."));
        return classes;
    }
    return Names(names.size());
}

} // namespace

std::vector<bool> takeSplitFolders(Names& paths) {
    removeCommonFolders(paths);
    std::set<std::string> tops;
    for (const std::string& path : paths)
        tops.insert(folded(path.substr(0, path.find('/'))));
    const auto isTrain = [](std::string_view name) { return isOneOf(name, {"train", "training"}); };
    const auto isTest = [](std::string_view name) { return isOneOf(name, {"test", "testing"}); };
    const auto isValidation = [](std::string_view name) { return isOneOf(name, {"val", "valid", "validation"}); };
    if (std::ranges::none_of(tops, isTrain) || !std::ranges::all_of(tops, [&](const std::string& top) {
            return isTrain(top) || isTest(top) || isValidation(top);
        }))
        return {};
    const bool hasTest = std::ranges::any_of(tops, isTest);
    std::vector<bool> test;
    for (std::string& path : paths) {
        const std::string top = path.substr(0, path.find('/'));
        test.push_back(hasTest ? isTest(top) : isValidation(top));
        path.erase(0, top.size() + 1);
    }
    return test;
}

Names classesFromPaths(Names paths, const ReadRequest& request, Table& table) {
    removeCommonFolders(paths);
    for (std::string& path : paths)
        path = cleanText(path).value_or(path);
    Names folders(paths.size());
    std::ranges::transform(paths, folders.begin(), folderOf);
    if (std::ranges::all_of(folders, &std::string::empty))
        return classesFromNames(paths, request, table);
    return folders;
}

} // namespace hebb
