#include "ui/results/project_edits.h"

#include "core/base/error.h"
#include "core/io/store/project_file.h"
#include "ui/charts/spec/chart_edits.h"

namespace hebb {

Project loadProjectWithEdits(const std::string& path, const Control& control) {
    Project project = loadProject(path, control);
    try {
        for (const RunPointer& run : project.runs)
            (void)editsFromText(run->chartEdits);
        for (const Figure& figure : project.report.figures)
            (void)withOptions(chartEditOptionTable(), figure.edits);
    } catch (const UsageError& fault) {
        throw InputError(concat(path, ": cannot be opened: a chart edit is wrong. ", fault.what()));
    }
    return project;
}

} // namespace hebb
