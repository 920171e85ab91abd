#include "app/command.h"
#include "app/console.h"

#include <map>

namespace hebb {
namespace {

std::string cell(const std::string& text) {
    std::string escaped;
    for (const char letter : text)
        escaped += letter == '|' || letter == '<' || letter == '*' ? std::string{'\\', letter} : std::string{letter};
    return escaped;
}

std::string valuesOf(const OptionInfo& info) {
    const bool number = info.kind == OptionKind::Integer || info.kind == OptionKind::Real;
    const std::string one =
        number ? concat(info.least, info.most == OptionInfo().most ? " or more" : " to " + exactNumber(info.most))
        : info.kind == OptionKind::Choice ? joinList(info.choices)
        : info.kind == OptionKind::Flag   ? (info.automatic ? "true, false" : "")
                                          : "text";
    return info.list ? "list of " + one : one;
}

/// An option, and the commands that take it.
struct Entry {
    const Flag* flag = nullptr;
    std::vector<std::string> commands;
};

} // namespace

void printReference(const std::vector<Command>& commands) {
    std::vector<std::string> groups;
    std::map<std::string, std::vector<Entry>> entries;
    printResult(
        "# Options\n\n`hebbench --reference` prints this page. The window's forms have the same options, and project "
        "files use the same names.\n\n| Command | What it does |\n|---|---|");
    for (const Command& command : commands) {
        std::string usage = command.name;
        for (const Flag& flag : command.flags) {
            if (flag.positional) {
                usage += flag.required ? " " + flag.info.name : " [" + flag.info.name + "]";
                continue;
            }
            std::vector<Entry>& group = entries[flag.info.group];
            if (group.empty())
                groups.push_back(flag.info.group);
            auto entry = std::ranges::find_if(group, [&flag](const Entry& each) {
                return each.flag->info.name == flag.info.name && each.flag->info.help == flag.info.help &&
                       each.flag->defaultValue == flag.defaultValue;
            });
            (entry == group.end() ? group.emplace_back(Entry{&flag}) : *entry).commands.push_back(command.name);
        }
        printResult(concat("| `", usage, "` | ", cell(command.summary), " |"));
    }
    for (const std::string& group : groups) {
        printResult(
            concat("\n## ", group, "\n\n| Option | Values | Default | Meaning | Commands |\n|---|---|---|---|---|"));
        for (const auto& [flag, names] : entries[group])
            printResult(concat("| `--", flag->info.name, flag->alias.empty() ? "" : "`, `" + flag->alias, "` | ",
                               valuesOf(flag->info), " | ", cell(flag->defaultValue), " | ", cell(flag->info.help),
                               " | ", joinList(names), " |"));
    }
}

} // namespace hebb
