#include "app/command.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/data/steps.h"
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

void Command::addSteps(std::vector<std::string>& steps) {
    const auto appending = [&](const OptionInfo& info, const std::string& verb) {
        const auto append = [&steps, verb, values = given](std::string_view text) {
            std::string line = concat(verb, trimmed(text));
            std::ranges::replace(line, '\n', ' ');
            steps.push_back(DataStep(std::move(line)).text);
            (*values)["step"] = joinList(steps, "\n");
        };
        return Flag{.info = info, .set = append, .repeats = true};
    };
    flag("step") = appending(flag("step").info, "");
    flags.push_back(appending({.name = "filter",
                               .help = "Keep the rows for which this holds, such as \"age >= 18 and sex == 'F'\". A "
                                       "name with spaces goes in square brackets.",
                               .group = "Data"},
                              "filter "));
    flags.push_back(appending(
        {.name = "derive", .help = "Add or replace a column, such as \"bmi = weight / height^2\".", .group = "Data"},
        "derive "));
}

Flag& Command::flag(std::string_view flagName) {
    return *std::ranges::find(flags, flagName, [](const Flag& each) { return each.info.name; });
}

void refuseFlag(const OptionValues& given, const std::string& name, std::string_view reason) {
    if (given.contains(name))
        throw UsageError(concat(mention(name), " ", reason, "."));
}

} // namespace hebb
