#pragma once

#include "core/study/project.h"
#include "ui/charts/export/export_options.h"
#include "ui/results/table_spec.h"

namespace hebb {

struct Passage {
    enum class Kind { Heading, Subheading, Paragraph, Caption, Code };
    Kind kind = Kind::Paragraph;
    QString text;
};

/// A report is a value, as a chart is. All text is plain text.
struct Report {
    QString title;
    std::vector<std::variant<Passage, ChartSpec, TableSpec>> blocks; ///< Captions and table titles are numbered.
};

/// Of all the project's runs, with its notes and chart edits, and without the figures that it leaves out.
[[nodiscard]] Report buildReport(const Project& project, const Control& control = {});

/// Every figure of a run, with its edits.
[[nodiscard]] std::vector<ChartSpec> editedCharts(const Run& run);

// These work on any thread, given a QApplication that handles events.
/// One file that needs no other, with the figures as SVG.
[[nodiscard]] QByteArray reportHtml(const Report& report, const ExportOptions& options = {},
                                    const Control& control = {});
/// A4 pages, with vector figures and embedded fonts.
[[nodiscard]] QByteArray reportPdf(const Report& report, const ExportOptions& options = {},
                                   const Control& control = {});

/// Throws InputError unless the path ends in .pdf, .html or .bib.
void requireReportSuffix(const QString& path);
/// Builds it, and writes it atomically as PDF or HTML, by the path's suffix; or its references alone as BibTeX.
void writeReport(const Project& project, const QString& path, const ExportOptions& options = {},
                 const Control& control = {});

} // namespace hebb
