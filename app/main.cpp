#include "app/command.h"
#include "app/console.h"
#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/version.h"
#include "core/data/splits.h"
#include "core/math/parallel.h"

#include <CLI/CLI.hpp>
#include <QString>

#include <csignal>
#include <set>

#ifdef __GLIBC__
#include <malloc.h>
#include <sched.h>
#endif

namespace hebb {
namespace {

#ifdef __GLIBC__
// As it is loaded, OpenBLAS starts a thread with a buffer of 128 MB for every further core. We never use them, and
// under a memory limit they would try for ever. The environment cannot be changed that early, but the affinity can:
// until main begins, the process has one core.
cpu_set_t allowedCores;

void hideCores() {
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowedCores, &allowedCores) != 0)
        return;
    cpu_set_t one{};
    CPU_SET(current, &one);
    sched_setaffinity(0, sizeof one, &one);
}

[[gnu::used, gnu::section(".preinit_array")]] void (*const beforeLibraries)() = hideCores;
#endif

enum ExitStatus { Success = 0, BadInput = 1, BadUsage = 2, Interrupted = 130 };

std::string valueName(const OptionInfo& info) {
    const std::string one = info.kind == OptionKind::Choice    ? joinList(info.choices, "|")
                            : info.kind == OptionKind::Integer ? "N"
                            : info.kind == OptionKind::Real    ? "X"
                            : info.kind == OptionKind::Flag    ? "true|false"
                                                               : "TEXT";
    return info.list ? one + ",..." : one;
}

void declare(CLI::App& parser, const Command& command) {
    for (const Flag& flag : command.flags) {
        const OptionInfo& info = flag.info;
        const std::string names =
            flag.positional ? info.name : (flag.alias.empty() ? "" : flag.alias + ",") + "--" + info.name;
        const auto set = [&flag, &command](const std::string& text) {
            flag.set(text);
            if (!flag.positional)
                (*command.given)[flag.info.name] = text;
        };
        const std::string help = withFlags(info.help);
        CLI::Option* option = nullptr;
        if (info.kind == OptionKind::Flag && !info.automatic) {
            option =
                parser.add_flag_function(names, [set](std::int64_t count) { set(count > 0 ? "true" : "false"); }, help);
        } else if (flag.repeats && flag.positional) {
            option = parser.add_option(names)->description(help)->expected(1, -1)->allow_extra_args()->each(set);
        } else {
            option = parser.add_option_function<std::string>(names, set, help);
            option->type_name(flag.positional ? "" : valueName(info))->default_str(flag.defaultValue);
            if (info.list)
                option->join(',');
            option->trigger_on_parse(flag.repeats);
        }
        option->required(flag.required);
        if (!flag.positional && !info.group.empty())
            option->group(info.group);
    }
}

/// The arguments as CLI11 takes them, last first. A bare --time-order is true. CLI11's optional values
/// would take the name of the data for its value.
std::vector<std::string> argumentsOf(int argc, char** argv) {
    static const std::set<std::string> values{"true", "false", "yes", "no", "auto"};
    std::vector<std::string> arguments(std::reverse_iterator(argv + argc), std::reverse_iterator(argv + 1));
    for (const Option<Protocol>& each : protocolOptionTable())
        for (size_t index = 0; index < arguments.size() && each.kind == OptionKind::Flag; ++index)
            if (arguments[index] == "--" + each.name && (index == 0 || !values.contains(arguments[index - 1])))
                arguments[index] += "=true";
    return arguments;
}

ExitStatus runProgram(int argc, char** argv) {
    const std::vector<Command> commands{
        infoCommand(),   trainCommand(),  sweepCommand(), pruneCommand(),   studyCommand(), predictCommand(),
        exportCommand(), updateCommand(), runCommand(),   lessonsCommand(), markCommand(),
    };
    const Command workbench = workbenchCommand();

    for (const Command& command : commands)
        for (const Flag& flag : command.flags)
            addFlagName(flag.info.name);

    CLI::App parser(workbench.summary, workbench.name);
    parser.set_version_flag("--version", "hebbench " + programVersion());
    const CLI::Option* reference =
        parser.add_flag("--reference")->description("Print every command and option as Markdown");
    const CLI::Option* man = parser.add_flag("--man")->description("Print them as a man page");
    parser.require_subcommand(0, 1);
    declare(parser, workbench);
    for (const Command& command : commands)
        declare(*parser.add_subcommand(command.name, command.summary), command);
    try {
        parser.parse(argumentsOf(argc, argv));
    } catch (const CLI::ParseError& error) {
        return parser.exit(error) == 0 ? Success : BadUsage;
    }
    if (reference->count() > 0) {
        printReference(commands);
        return Success;
    }
    if (man->count() > 0) {
        printManPage(workbench, commands);
        return Success;
    }
    const auto named = std::ranges::find_if(
        commands, [&parser](const Command& command) { return parser.got_subcommand(command.name); });
    if (named != commands.end())
        for (const Flag& flag : workbench.flags)
            if (parser.count(flag.positional ? flag.info.name : "--" + flag.info.name) > 0)
                throw UsageError(concat(flag.positional ? flag.info.name : mention(flag.info.name),
                                        " before the command is for the window; put the command first."));
    if (named != commands.end()) // Qt's own warnings mean nothing to the user of a command.
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
            if (type == QtFatalMsg)
                printMessage(message.toStdString());
        });
    allowStreaming(named != commands.end());
    (void)threadCount(); // The threads take their memory before any data does.
    (named == commands.end() ? workbench : *named).run();
    return Success;
}

ExitStatus runReportingErrors(int argc, char** argv) {
    const auto fail = [](std::string_view message, ExitStatus status) {
        printMessage(concat("hebbench: ", message));
        return status;
    };
    try {
        return runProgram(argc, argv);
    } catch (const UsageError& error) {
        return fail(error.what(), BadUsage);
    } catch (const std::bad_alloc&) {
        return fail("There is not enough memory for this.", BadInput);
    } catch (const std::exception& error) {
        return fail(error.what(), BadInput);
    }
}

} // namespace
} // namespace hebb

int main(int argc, char** argv) {
    // Files are replaced atomically, so there is nothing to tidy up first.
    std::signal(SIGINT, [](int) { std::_Exit(hebb::Interrupted); });
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN); // A write past the limit on a file's size then fails as on a full disk.
#endif
#ifdef __GLIBC__
    sched_setaffinity(0, sizeof hebb::allowedCores, &hebb::allowedCores);
    // Left alone, glibc hands each block's matrices back to the system, and taking them again can double a fit's time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 96 << 20);
#endif
    const int status = hebb::runReportingErrors(argc, argv);
    // A stopped job may still be inside a factorisation: do not wait for it, or take BLAS from under it.
    std::fflush(nullptr);
    std::_Exit(status);
}
