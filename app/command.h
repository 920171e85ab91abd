#pragma once

#include "core/base/option.h"

#include <algorithm>
#include <memory>

namespace hebb {

/// One argument of a command.
struct Flag {
    OptionInfo info;
    std::function<void(std::string_view)> set;
    std::string defaultValue;
    std::string alias; ///< Another spelling, with its dashes.
    bool positional = false;
    bool required = false;
    bool repeats = false; ///< `set` is called for each value, in the order of the command line.
};

/// A command as a value, so that only main.cpp sees the parser. `run` owns what the flags write to.
struct Command {
    std::string name;
    std::string summary;
    std::vector<Flag> flags;
    std::function<void()> run;
    /// The flags that the user gave, by name. They are here by the time of `run`.
    std::shared_ptr<OptionValues> given = std::make_shared<OptionValues>();

    Flag& add(const std::string& flagName, const std::string& help, std::string& value);
    Flag& add(const std::string& flagName, const std::string& help, bool& value);
    void addPositional(const std::string& flagName, const std::string& help, std::string& value);
    /// -o FILE.
    Flag& addOutput(const std::string& help, std::string& path);
    /// --memory and --threads, for a command that reads data.
    void addMachineFlags();

    /// Lets --step, which the read options have, be repeated, and adds --filter and --derive to the same list.
    void addSteps(std::vector<std::string>& steps);

    template <class Owner>
    void addOptions(const Options<Owner>& table, Owner& owner, std::initializer_list<std::string_view> except = {}) {
        for (const Option<Owner>& each : table)
            if (std::ranges::find(except, each.name) == except.end())
                flags.push_back(
                    {each, [&each, &owner](std::string_view text) { each.set(owner, text); }, each.get(owner)});
    }

    [[nodiscard]] Flag& flag(std::string_view flagName);
};

/// Throws UsageError, with the reason after the flag's name, if the user gave it.
void refuseFlag(const OptionValues& given, const std::string& name, std::string_view reason);

// A file each.
[[nodiscard]] Command infoCommand();
[[nodiscard]] Command trainCommand();
[[nodiscard]] Command sweepCommand();
[[nodiscard]] Command pruneCommand();
[[nodiscard]] Command studyCommand();
[[nodiscard]] Command predictCommand();
[[nodiscard]] Command exportCommand();
[[nodiscard]] Command updateCommand();
[[nodiscard]] Command runCommand();
[[nodiscard]] Command lessonsCommand();
[[nodiscard]] Command markCommand();

/// Prints every command and option as a Markdown page.
void printReference(const std::vector<Command>& commands);
/// The same as a man page.
void printManPage(const Command& workbench, std::vector<Command> commands);

/// What runs when no command is named.
[[nodiscard]] Command workbenchCommand();

} // namespace hebb
