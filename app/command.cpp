#include "app/command.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/math/parallel.h"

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

void Command::addMachineFlags() {
    const OptionInfo info{.name = "memory",
                          .help = "Gigabytes of memory to plan for, if less than there is. Data that would take over a "
                                  "quarter of it is streamed.",
                          .group = "Data",
                          .least = 0.01,
                          .most = 1e6,
                          .kind = OptionKind::Real};
    flags.push_back({info, [info](std::string_view text) { setMemoryCap(1e9 * info.number(text)); }});
    const OptionInfo threads{.name = "threads",
                             .help = "How many threads to use; 0 is one for each core that the program may run on.",
                             .group = "Model",
                             .most = 1024,
                             .kind = OptionKind::Integer};
    flags.push_back({threads, [threads](std::string_view text) { setThreadCount(int(threads.number(text))); }, "0"});
}

Flag& Command::flag(std::string_view flagName) {
    return *std::ranges::find(flags, flagName, [](const Flag& each) { return each.info.name; });
}

void refuseFlag(const OptionValues& given, const std::string& name, std::string_view reason) {
    if (given.contains(name))
        throw UsageError(concat(mention(name), " ", reason, "."));
}

} // namespace hebb
