#include "app/command.h"
#include "app/console.h"
#include "core/base/version.h"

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
    std::string defaults; ///< The first command's, then those that differ. A study has none of its own.
    std::vector<std::string> commands;
};

struct Group {
    std::string name;
    std::vector<Entry> entries;
};

std::vector<Group> groupsOf(const std::vector<Command>& commands) {
    std::vector<Group> groups;
    for (const Command& command : commands) {
        for (const Flag& flag : command.flags) {
            if (flag.positional)
                continue;
            const auto group = std::ranges::find(groups, flag.info.group, &Group::name);
            auto& entries = (group == groups.end() ? groups.emplace_back(Group{flag.info.group}) : *group).entries;
            auto entry = std::ranges::find_if(entries, [&flag](const Entry& each) {
                return each.flag->info.name == flag.info.name && each.flag->info.help == flag.info.help &&
                       each.flag->info.list == flag.info.list;
            });
            if (entry == entries.end())
                entry = entries.insert(entry, Entry{&flag, flag.defaultValue});
            else if (!flag.defaultValue.empty() && flag.defaultValue != entry->flag->defaultValue)
                entry->defaults += concat("; in ", command.name, ", ", flag.defaultValue);
            entry->commands.push_back(command.name);
        }
    }
    return groups;
}

/// The list of commands that at least half of the entries share, or none.
std::vector<std::string> usualCommands(const std::vector<Entry>& entries) {
    const auto sharers = [&entries](const Entry& entry) {
        return std::ranges::count(entries, entry.commands, &Entry::commands);
    };
    const Entry& commonest = *std::ranges::max_element(entries, {}, sharers);
    return 2 * sharers(commonest) >= std::ssize(entries) ? commonest.commands : std::vector<std::string>();
}

std::string usageOf(const Command& command) {
    std::string arguments;
    for (const Flag& flag : command.flags)
        if (flag.positional)
            arguments += flag.required ? " " + flag.info.name : " [" + flag.info.name + "]";
    return arguments;
}

std::string roff(const std::string& text) {
    std::string escaped = text.starts_with('.') ? "\\&" : "";
    for (const char letter : withFlags(text))
        escaped += letter == '-'    ? "\\-"
                   : letter == '\\' ? "\\e"
                   : letter == '\'' ? "\\(aq"
                   : letter == '`'  ? "\\(ga"
                                    : std::string{letter};
    return escaped;
}

std::string bold(const std::string& text) {
    return concat("\\fB", roff(text), "\\fR");
}

void printManEntry(const Entry& entry) {
    const Flag& flag = *entry.flag;
    const std::string values = valuesOf(flag.info);
    printResult(concat(".TP\n", bold("--" + flag.info.name), flag.alias.empty() ? "" : ", " + bold(flag.alias),
                       values.empty() ? "" : concat(" \\fI", roff(values), "\\fR"), "\n", roff(flag.info.help)));
    if (!entry.defaults.empty())
        printResult(concat("Default: ", roff(entry.defaults), "."));
    printResult(concat("For ", joinList(entry.commands), "."));
}

} // namespace

void printReference(const std::vector<Command>& commands) {
    printResult(
        "# Options\n\n`hebbench --reference` prints this page. The window's forms have the same options, and project "
        "files use the same names. An option is for the commands above its table, unless its row names others. A "
        "study brings its own defaults.\n\n| Command | What it does |\n|---|---|");
    for (const Command& command : commands)
        printResult(concat("| `", command.name, usageOf(command), "` | ", cell(command.summary), " |"));
    for (const auto& [group, entries] : groupsOf(commands)) {
        const std::vector<std::string> usual = usualCommands(entries);
        printResult(concat("\n## ", group, usual.empty() ? "" : concat("\n\nThese are for ", joinList(usual), "."),
                           "\n\n| Option and values | Default | Meaning |\n|---|---|---|"));
        for (const auto& [flag, defaults, names] : entries)
            printResult(concat("| `--", flag->info.name, flag->alias.empty() ? "" : "`, `" + flag->alias, "` ",
                               valuesOf(flag->info), " | ", cell(defaults), " | ", cell(flag->info.help),
                               names == usual ? "" : concat(" For ", joinList(names), "."), " |"));
    }
}

void printManPage(const Command& workbench, std::vector<Command> commands) {
    printResult(concat(".TH HEBBENCH 1 \"\" \"Hebbench ", programVersion(),
                       "\" \"User Commands\"\n.nh\n.ad l\n"
                       ".SH NAME\nhebbench \\- workbench for extreme learning machines\n.SH SYNOPSIS\n",
                       bold(workbench.name), usageOf(workbench), " [OPTIONS]\n.br\n", bold(workbench.name),
                       " COMMAND ARGUMENTS [OPTIONS]\n.SH DESCRIPTION\n", roff(workbench.summary)));
    for (const Flag& flag : workbench.flags)
        if (flag.positional)
            printResult(concat(".TP\n", flag.info.name, "\n", roff(flag.info.help)));
    printResult(".SH COMMANDS");
    for (const Command& command : commands)
        printResult(concat(".TP\n", bold(command.name), usageOf(command), "\n", roff(command.summary)));
    printResult(".SH OPTIONS");
    commands.push_back({.name = "the window", .flags = workbench.flags});
    for (const auto& [group, entries] : groupsOf(commands)) {
        printResult(concat(".SS ", roff(group)));
        std::ranges::for_each(entries, printManEntry);
    }
    printResult(concat(".SH EXIT STATUS\n0 when done, 1 on bad input, 2 on bad usage, 130 when interrupted.\n"
                       ".SH SEE ALSO\n",
                       bold("hebbench COMMAND --help"),
                       " lists one command's options. The manual is under Help in the window, and in\n"
                       ".I share/doc/hebbench\nunder the prefix of the installation, such as /usr."));
}

} // namespace hebb
