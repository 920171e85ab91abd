#include "ui/results/report/report.h"

#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "core/io/import/samples.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/store/project_data.h"
#include "ui/charts/spec/chart_edits.h"
#include "ui/results/compare_charts.h"
#include "ui/results/data_text.h"
#include "ui/results/option_words.h"
#include "ui/results/report/figures.h"
#include "ui/results/report/methods_text.h"
#include "ui/results/report/references.h"
#include "ui/results/report/run_commands.h"
#include "ui/results/run_charts.h"
#include "ui/results/run_tables.h"
#include "ui/results/score_text.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace hebb {
namespace {

using Kind = Passage::Kind;

constexpr size_t mostListed = 40; // Classes or columns.

QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

QString nameOf(const Run& run) {
    const RunResult& result = run.result;
    return qt(
        concat("Run ", run.number, ": ", run.name.empty() ? "" : run.name + ". ",
               result.stages.fit || result.stages.prune ? infoOf(result.settings.model.method).title : "comparison",
               " on ", result.dataName, run.finished ? "" : " (stopped before its end)"));
}

TableSpec scoreTable(const std::vector<RunPointer>& runs) {
    TableSpec table{.title = "Scores on rows that were not trained on, with the standard deviation between splits",
                    .header = {"Run", "Data", "Model", "Nodes", "Score", "Protocol"}};
    for (const RunPointer& run : runs) {
        const RunResult& result = run->result;
        for (const auto& assessment : {result.fitted, result.pruned})
            if (assessment && !assessment->scores.empty()) {
                const Model& model = *assessment->model();
                table.rows.push_back(
                    {run->number, qt(result.dataName),
                     qt(infoOf(model.options.method).title) + (assessment == result.pruned ? ", pruned" : ""),
                     model.layers.empty() ? TableCell() : TableCell(scoredNodes(*assessment)),
                     scoreWithBaseline(result.schema->task, *assessment), qt(result.protocol)});
            }
    }
    return table;
}

TableSpec classTable(const Dataset& data, const Summary& summary) {
    TableSpec table{.title = "Classes of " + qt(data.name), .header = {"Class", "Rows"}};
    for (size_t label = 0; label < summary.classCounts.size(); ++label)
        table.rows.push_back({qt(data.schema.classes[label]), summary.classCounts[label]});
    return table;
}

TableSpec columnTable(const Dataset& data, const Summary& summary) {
    TableSpec table{.title = "Columns of " + qt(data.name),
                    .header = {"Column", "Categories", "Mean", "SD", "Least", "Most", "Missing"}};
    const std::vector<bool> dates = dateVariables(data);
    for (int variable = 0; variable < variableCount(data); ++variable) {
        const ColumnSummary& column = summary.of(variable);
        const size_t categories = variableCategories(data, variable).size();
        std::vector<TableCell>& row = table.rows.emplace_back(1, qt(variableName(data, variable)));
        row.push_back(categories > 0 ? TableCell(categories) : TableCell());
        // Columns have scales of their own, so they do not share their decimals.
        for (const double value : {column.mean, column.deviation, column.least, column.most})
            row.emplace_back(categories > 0 || std::isnan(value) ? QString() : qt(roundedNumber(value)));
        if (dates[variable] && !std::isnan(column.mean))
            for (const auto& [cell, days] :
                 {std::pair(2, std::round(column.mean)), {4, column.least}, {5, column.most}})
                row[cell] = qt(dateText(days));
        row.emplace_back(column.missing);
    }
    return table;
}

class Builder {
public:
    Builder(const Project& project, const Control& control) : m_project(project), m_control(control) {}

    Report build() {
        const std::vector<RunPointer>& runs = m_project.runs;
        m_report.title =
            qt(m_project.report.title.empty() ? "Extreme learning machines on " + runs.back()->result.dataName
                                              : m_project.report.title);
        if (!trimmed(m_project.report.notes).empty()) {
            add(Kind::Heading, "Notes");
            add(Kind::Paragraph, qt(m_project.report.notes).trimmed());
        }
        add(Kind::Heading, "Data");
        for (const RunPointer& run : runs)
            addData(*run);
        if (const TableSpec scores = scoreTable(runs); !scores.rows.empty()) {
            add(Kind::Heading, "Scores");
            add(scores);
        }
        addRanking();
        if (std::vector<ChartSpec> figures = savedFigures(m_project, m_control); !figures.empty()) {
            add(Kind::Heading, "Figures from several runs");
            for (ChartSpec& figure : figures)
                add(std::move(figure));
        }
        for (const RunPointer& run : runs)
            addRun(*run);
        add(Kind::Heading, "References");
        for (const QString& reference : references(runs))
            add(Kind::Paragraph, reference);
        return std::move(m_report);
    }

private:
    void add(Kind kind, const QString& text) {
        if (!text.isEmpty())
            m_report.blocks.emplace_back(Passage{kind, text});
    }

    void add(TableSpec table) {
        table.title.prepend(QString("Table %1. ").arg(++m_tables));
        m_report.blocks.emplace_back(std::move(table));
    }

    void add(ChartSpec chart) {
        chart.caption =
            QString("Figure %1. ").arg(++m_figures) + (chart.caption.isEmpty() ? chart.title : chart.caption);
        m_report.blocks.emplace_back(std::move(chart));
    }

    /// That of the latest comparison which was made on other data too.
    void addRanking() {
        for (const RunPointer& run : std::views::reverse(m_project.runs))
            if (const std::optional<Ranking> ranking = rankMethods(comparisonsLike(*run, m_project.runs))) {
                add(Kind::Heading, "Across the data sets");
                add(rankTable(*ranking));
                return add(applyEdits(rankChart(*ranking), editsFromText(run->chartEdits)["ranks"]));
            }
    }

    void addData(const Run& run) {
        const Checksum checksum = run.data ? checksumOf(*run.data, m_control) : run.checksum;
        if (!m_described.insert(run.result.dataName + checksum.rows + checksum.testRows).second)
            return;
        add(Kind::Subheading, qt(run.result.dataName));
        const Schema& schema = *run.result.schema;
        if (!run.data)
            return add(Kind::Paragraph, qt(concat("This data, of ", schema.inputs.size(),
                                                  " inputs, was not at hand when the report was made.")));
        const Summary summary = summarise(*run.data, m_control);
        QStringList lines{describeShape(*run.data) + ' ' + describeFlaws(summary),
                          describeNotes(*run.data, run.result.settings.protocol)};
        for (const Sample& sample : samples())
            if (run.result.settings.source == "sample:" + sample.name)
                lines.append("Source: " + qt(sample.credit));
        lines.removeAll(QString());
        add(Kind::Paragraph, lines.join('\n'));
        if (!schema.classes.empty() && schema.classes.size() <= mostListed)
            add(classTable(*run.data, summary));
        if (!schema.image && schema.inputs.size() <= mostListed)
            add(columnTable(*run.data, summary));
    }

    void addRun(const Run& run) {
        add(Kind::Heading, nameOf(run));
        add(Kind::Subheading, "Methods");
        add(Kind::Paragraph, withLabels(methodsText(run)));
        add(Kind::Code, runCommands(run.result).join('\n'));
        add(Kind::Subheading, "Results");
        for (const auto& assessment : {run.result.fitted, run.result.pruned})
            if (const QStringList remarks =
                    assessment ? scoreRemarks(run.result.schema->task, *assessment) : QStringList();
                !remarks.isEmpty())
                add(Kind::Paragraph, (assessment == run.result.pruned ? "After pruning. " : "") + remarks.join(' '));
        for (ChartSpec& chart : editedCharts(run))
            if (!chart.panels.empty() &&
                std::ranges::count(m_project.report.figuresLeftOut, chart.id.toStdString()) == 0)
                add(std::move(chart));
        for (TableSpec& table : runTables(run.result))
            add(std::move(table));
    }

    const Project& m_project;
    const Control& m_control;
    Report m_report;
    std::set<std::string> m_described;
    int m_figures = 0;
    int m_tables = 0;
};

bool isBibtex(const QString& path) {
    return path.endsWith(".bib", Qt::CaseInsensitive);
}

bool isPdf(const QString& path) {
    return path.endsWith(".pdf", Qt::CaseInsensitive);
}

} // namespace

std::vector<ChartSpec> editedCharts(const Run& run) {
    EditsById edits = editsFromText(run.chartEdits);
    std::vector<ChartSpec> charts = runCharts(run.result);
    for (ChartSpec& chart : charts)
        chart = applyEdits(chart, edits[chart.id]);
    return charts;
}

Report buildReport(const Project& project, const Control& control) {
    if (project.runs.empty())
        throw InputError("There is no run to report on.");
    return Builder(project, control).build();
}

void requireReportSuffix(const QString& path) {
    if (!isPdf(path) && !isBibtex(path) && !path.endsWith(".html", Qt::CaseInsensitive))
        throw InputError(concat("Cannot write ", path.toStdString(),
                                ": a report's name must end in .pdf or .html, or in .bib for its references."));
}

void writeReport(const Project& project, const QString& path, const ExportOptions& options, const Control& control) {
    requireReportSuffix(path);
    if (isBibtex(path))
        return writeFileAtomically(path, referencesBibtex(project.runs).toUtf8());
    const Report report = buildReport(project, control);
    writeFileAtomically(path, (isPdf(path) ? reportPdf : reportHtml)(report, options, control));
}

} // namespace hebb
