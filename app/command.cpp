#include "app/command.h"

#include "core/base/memory.h"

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

void Command::addMemoryCap() {
    const OptionInfo info{.name = "memory",
                          .help = "Gigabytes of memory to plan for, if less than there is. Data that would take over a "
                                  "quarter of it is streamed.",
                          .group = "Data",
                          .least = 0.01,
                          .most = 1e6,
                          .kind = OptionKind::Real};
    flags.push_back({info, [info](std::string_view text) { setMemoryCap(1e9 * info.number(text)); }});
}

Flag& Command::flag(std::string_view flagName) {
    return *std::ranges::find(flags, flagName, [](const Flag& each) { return each.info.name; });
}

} // namespace hebb
