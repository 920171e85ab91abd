#include "app/command.h"

namespace hebb {

Flag& Command::add(const std::string& flagName, const std::string& help, std::string& value) {
    return flags.emplace_back(
        Flag{{.name = flagName, .help = help, .group = "Output"}, [&value](std::string_view text) { value = text; }});
}

Flag& Command::add(const std::string& flagName, const std::string& help, bool& value) {
    const OptionInfo info{.name = flagName, .help = help, .group = "Output", .kind = OptionKind::Flag};
    return flags.emplace_back(Flag{info, [&value, info](std::string_view text) { value = info.flag(text); }});
}

void Command::addPositional(const std::string& flagName, const std::string& help, std::string& value) {
    Flag& added = add(flagName, help, value);
    added.positional = added.required = true;
}

Flag& Command::addOutput(const std::string& help, std::string& path) {
    Flag& added = add("output", help, path);
    added.alias = "-o";
    return added;
}

Flag& Command::flag(std::string_view flagName) {
    return *std::ranges::find(flags, flagName, [](const Flag& each) { return each.info.name; });
}

} // namespace hebb
