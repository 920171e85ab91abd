#include "core/base/version.h"
#include "ui/charts/export/chart_export.h"
#include "ui/results/report/report.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextLayout>

#include <algorithm>
#include <array>
#include <numeric>

namespace hebb {
namespace {

using Kind = Passage::Kind;

constexpr int unitsPerInch = 288;
constexpr double millimetre = unitsPerInch / millimetresPerInch;
constexpr double margin = 20 * millimetre;
constexpr double textWidth = 170 * millimetre;
constexpr double pageBottom = 277 * millimetre;
constexpr double cellGap = 4 * millimetre;

/// Plain text, wrapped to a width.
class Wrapped {
public:
    Wrapped(QString text, const QFont& font, double width, Qt::Alignment alignment = Qt::AlignLeft)
        : m_layout(std::make_unique<QTextLayout>(text.replace('\n', QChar::LineSeparator), font)) {
        QTextOption option(alignment);
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        option.setUseDesignMetrics(true);
        m_layout->setTextOption(option);
        m_layout->setCacheEnabled(true);
        m_layout->beginLayout();
        for (QTextLine line = m_layout->createLine(); line.isValid(); line = m_layout->createLine())
            line.setLineWidth(width);
        m_layout->endLayout();
    }

    [[nodiscard]] int lines() const { return m_layout->lineCount(); }
    [[nodiscard]] double lineHeight() const { return 1.4 * m_layout->font().pixelSize(); }
    [[nodiscard]] double height() const { return lines() * lineHeight(); }
    void draw(QPainter& painter, int line, QPointF at) const { m_layout->lineAt(line).draw(&painter, at); }

private:
    std::unique_ptr<QTextLayout> m_layout;
};

/// Sets blocks one below the other, and starts a page where the next would not fit.
class Pages {
public:
    Pages(QPdfWriter& writer, const ExportOptions& options)
        : m_writer(writer), m_painter(&writer), m_options(options),
          m_family(figureStyle(options, Medium::Vector, unitsPerInch).fontFamily) {
        numberPage();
    }

    void addTitle(const QString& title) { flow(Wrapped(title, font(17, true), textWidth)); }

    /// `following` is the height that has to fit below it on the same page.
    void add(const Passage& passage, double following = 0) {
        const bool heading = passage.kind == Kind::Heading || passage.kind == Kind::Subheading;
        const Wrapped text(passage.text, fontOf(passage.kind), textWidth);
        m_y += (passage.kind == Kind::Heading ? 4 : heading ? 1.5 : 0) * millimetre;
        if (following > 0)
            reserve(text.height() + following);
        flow(text);
    }

    void add(const ChartSpec& chart) {
        const QSizeF size = sizeOf(chart);
        const Wrapped caption(chart.caption, fontOf(Kind::Caption), textWidth);
        reserve(size.height() + caption.height());
        paintChart(m_painter, {margin, m_y, textWidth, size.height()}, chart, m_options);
        m_y += size.height();
        flow(caption);
        m_y += 3 * millimetre;
    }

    /// Columns that do not fit across the page continue below, with the first repeated.
    void add(const TableSpec& table) {
        std::vector<QStringList> rows = cellTexts(table);
        rows.insert(rows.begin(), table.header);
        const std::vector<double> widths = columnWidths(table, rows);
        add({Kind::Caption, table.title}, leadOf(table));
        for (size_t next = 1; next == 1 || next < widths.size();) {
            std::vector<size_t> columns{0};
            for (double used = widths[0];
                 next < widths.size() && (columns.size() < 2 || used + widths[next] <= textWidth + 1); ++next) {
                used += widths[next];
                columns.push_back(next);
            }
            if (columns.size() > 1 && columns[1] > 1)
                add({Kind::Caption, "Further columns of the table above."}, leadOf(table));
            addColumns(table, rows, columns, widths);
            next = std::max<size_t>(next, 2);
        }
    }

    /// How much of a block has to be on the page of the heading above it.
    [[nodiscard]] double leadOf(const Passage&) const { return 25 * millimetre; }
    [[nodiscard]] double leadOf(const TableSpec& table) const {
        return double(std::min<size_t>(table.rows.size(), 12) + 2) * 5 * millimetre;
    }
    [[nodiscard]] double leadOf(const ChartSpec& chart) const { return sizeOf(chart).height() + 20 * millimetre; }

private:
    [[nodiscard]] QFont font(double points, bool bold = false) const {
        QFont made(m_family);
        made.setPixelSize(qRound(points * unitsPerInch / 72));
        made.setBold(bold);
        made.setHintingPreference(QFont::PreferNoHinting);
        made.setStyleStrategy(QFont::PreferNoShaping); // Ligatures would not be found by a search.
        return made;
    }

    [[nodiscard]] QFont fontOf(Kind kind) const {
        QFont made = kind == Kind::Heading      ? font(13, true)
                     : kind == Kind::Subheading ? font(10, true)
                                                : font(kind == Kind::Paragraph ? 9.5 : 8);
        if (kind == Kind::Code)
            made.setFamily("DejaVu Sans Mono");
        return made;
    }

    [[nodiscard]] QSizeF sizeOf(const ChartSpec& chart) const {
        const QSizeF size = figureSize(chart, m_options) * millimetre;
        return size * std::min({1.0, textWidth / size.width(), 0.8 * (pageBottom - margin) / size.height()});
    }

    void numberPage() {
        Wrapped(QString::number(++m_page), font(8), textWidth, Qt::AlignHCenter)
            .draw(m_painter, 0, {margin, pageBottom + 6 * millimetre});
    }

    bool reserve(double height) {
        if (m_y + height <= pageBottom || m_y == margin)
            return false;
        m_writer.newPage();
        numberPage();
        m_y = margin;
        return true;
    }

    void flow(const Wrapped& text) {
        for (int line = 0; line < text.lines(); ++line) {
            reserve(text.lineHeight());
            text.draw(m_painter, line, {margin, m_y});
            m_y += text.lineHeight();
        }
        m_y += 2 * millimetre;
    }

    /// As wide as their text if that fits; otherwise the widest wrap, down to a width that can still be read.
    [[nodiscard]] std::vector<double> columnWidths(const TableSpec& table, const std::vector<QStringList>& rows) const {
        std::vector<double> widths(std::max<size_t>(1, rows.front().size()), cellGap);
        const std::array metrics{QFontMetricsF(font(8)), QFontMetricsF(font(8, true))};
        for (size_t row = 0; row < rows.size(); ++row)
            for (size_t column = 0; column < widths.size(); ++column) {
                const QFontMetricsF& own = metrics[size_t(row == 0 || table.cell(row - 1, column).best)];
                widths[column] = std::max(widths[column], own.horizontalAdvance(rows[row].value(column)) + cellGap + 4);
            }
        for (int most = 170; most >= 18 && std::reduce(widths.begin(), widths.end()) > textWidth; --most)
            for (double& width : widths)
                width = std::min(width, most * millimetre);
        return widths;
    }

    void addColumns(const TableSpec& table, const std::vector<QStringList>& rows, const std::vector<size_t>& columns,
                    const std::vector<double>& widths) {
        double width = 0;
        std::vector<Qt::Alignment> alignments;
        for (const size_t column : columns) {
            width += widths[column];
            alignments.emplace_back(table.isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft);
        }
        const auto rule = [&](double thickness) {
            m_painter.fillRect(QRectF(margin, m_y, width, thickness), Qt::black);
            m_y += millimetre;
        };
        const auto cellsOf = [&](size_t row) {
            std::vector<Wrapped> cells;
            cells.reserve(columns.size());
            for (const size_t column : columns)
                cells.emplace_back(rows[row].value(column), font(8, row == 0 || table.cell(row - 1, column).best),
                                   widths[column] - cellGap, alignments[cells.size()]);
            return cells;
        };
        const auto heightOf = [](const std::vector<Wrapped>& cells) {
            return std::ranges::max_element(cells, {}, &Wrapped::height)->height() + 0.5 * millimetre;
        };
        const auto draw = [&](const std::vector<Wrapped>& cells) {
            double x = margin + cellGap / 2;
            for (size_t index = 0; index < cells.size(); x += widths[columns[index++]])
                for (int line = 0; line < cells[index].lines(); ++line)
                    cells[index].draw(m_painter, line, {x, m_y + line * cells[index].lineHeight()});
            m_y += heightOf(cells);
        };
        reserve(20 * millimetre);
        for (size_t row = 1; row < rows.size(); ++row) {
            const std::vector<Wrapped> cells = cellsOf(row);
            if (reserve(heightOf(cells)) || row == 1) {
                rule(3);
                draw(cellsOf(0));
                rule(1.5);
            }
            draw(cells);
        }
        rule(3);
        m_y += 4 * millimetre;
    }

    QPdfWriter& m_writer;
    QPainter m_painter;
    const ExportOptions& m_options;
    QString m_family;
    double m_y = margin;
    int m_page = 0;
};

void setPages(QPdfWriter& writer, const Report& report, const ExportOptions& options, const Control& control) {
    Pages pages(writer, options);
    pages.addTitle(report.title);
    for (size_t index = 0; index < report.blocks.size(); ++index) {
        control.report("Writing the report", double(index) / double(report.blocks.size()));
        const auto* passage = std::get_if<Passage>(&report.blocks[index]);
        if (passage != nullptr && passage->kind <= Kind::Subheading && index + 1 < report.blocks.size())
            pages.add(*passage,
                      std::visit([&pages](const auto& next) { return pages.leadOf(next); }, report.blocks[index + 1]) +
                          (passage->kind == Kind::Heading ? 12 * millimetre : 0));
        else
            std::visit([&pages](const auto& block) { pages.add(block); }, report.blocks[index]);
    }
}

} // namespace

QByteArray reportPdf(const Report& report, const ExportOptions& options, const Control& control) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {}});
    writer.setResolution(unitsPerInch);
    writer.setTitle(report.title);
    writer.setCreator(QString::fromStdString(programName()));
    setPages(writer, report, options, control);
    return buffer.data();
}

} // namespace hebb
