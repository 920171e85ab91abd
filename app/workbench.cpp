#include "app/command.h"
#include "core/io/model_file.h"
#include "core/io/store/project_file.h"
#include "ui/lessons/material/lesson_file.h"
#include "ui/window/open_window.h"

namespace hebb {

Command workbenchCommand() {
    struct Arguments {
        std::string source;
        ReadOptions read;
        std::string lesson;
    };
    const auto arguments = std::make_shared<Arguments>();
    Command command{"hebbench", "A workbench for extreme learning machines. Without a command it opens its window."};
    command.addPositional("DATA",
                          "A file, a folder, sample:NAME, a project, a model or a lesson file to open in the window.",
                          arguments->source);
    command.flag("DATA").required = false;
    command.addOptions(readOptionTable(), arguments->read);
    command.addSteps(arguments->read.steps);
    command.add("lesson", "Open on this lesson: a name that `hebbench lessons` lists, or a lesson file.",
                arguments->lesson);
    command.run = [arguments, given = command.given] {
        const auto& [source, read, lesson] = *arguments;
        if (isProjectFile(source) || isModelFile(source) || isLessonFile(source))
            for (const OptionInfo& each : readOptionTable())
                refuseFlag(*given, each.name, concat("is for data, which ", source, " is not"));
        openWindow(source, read, lesson);
    };
    return command;
}

} // namespace hebb
