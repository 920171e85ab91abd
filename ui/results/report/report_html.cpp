#include "ui/charts/export/chart_export.h"
#include "ui/results/report/report.h"

#include <array>

namespace hebb {
namespace {

constexpr auto pageStart = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%1</title>
<style>
body { font: 15px/1.5 "DejaVu Sans", sans-serif; color: #1a1a1a; background: white; max-width: 54em; margin: 2em auto; padding: 0 1em; }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ccc; }
p, pre { white-space: pre-wrap; overflow-wrap: anywhere; }
pre { background: #f3f3f3; padding: 0.6em; font-size: 0.85em; }
figure { margin: 1.8em 0; break-inside: avoid; }
figure svg { display: block; margin: auto; max-width: 100%; height: auto; zoom: 1.25; }
figcaption, caption { font-size: 0.9em; color: #444; text-align: left; padding: 0.4em 0; }
.table { overflow-x: auto; margin: 1.4em 0; }
table { border-collapse: collapse; border-bottom: 1.5px solid; font-size: 0.9em; min-width: 50%; }
thead tr { border-top: 1.5px solid; border-bottom: 1px solid; }
th, td { padding: 0.15em 0.7em; }
</style>
</head>
<body>
<h1>%1</h1>
)";

QString htmlOf(const Passage& passage, const ExportOptions&) {
    constexpr std::array tags{"h2", "h3", "p", "p", "pre"};
    return QString("<%1>%2</%1>\n").arg(tags[size_t(passage.kind)], passage.text.toHtmlEscaped());
}

QString htmlOf(const ChartSpec& chart, const ExportOptions& options) {
    const QString svg = QString::fromUtf8(chartSvg(chart, options));
    return "<figure>\n" + svg.mid(svg.indexOf("<svg")) + "<figcaption>" + chart.caption.toHtmlEscaped() +
           "</figcaption>\n</figure>\n";
}

QString htmlOf(const TableSpec& table, const ExportOptions&) {
    return "<div class=\"table\">\n" + tableHtml(table) + "</div>\n";
}

} // namespace

QByteArray reportHtml(const Report& report, const ExportOptions& options, const Control& control) {
    QString page = QString(pageStart).arg(report.title.toHtmlEscaped());
    for (size_t index = 0; index < report.blocks.size(); ++index) {
        control.report("Writing the report", double(index) / double(report.blocks.size()));
        page += std::visit([&options](const auto& block) { return htmlOf(block, options); }, report.blocks[index]);
    }
    return (page + "</body>\n</html>\n").toUtf8();
}

} // namespace hebb
