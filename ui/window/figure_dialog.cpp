#include "ui/window/figure_dialog.h"

#include "ui/document/document.h"
#include "ui/theme/parts.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/dialog_buttons.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>
#include <ranges>

namespace hebb {

FigureDialog::FigureDialog(Document& document, QWidget* parent)
    : QDialog(parent), m_document(document), m_runs(document.runs()), m_figures(document.reportText().figures),
      m_choice(new QComboBox), m_name(new QLineEdit), m_list(new QListWidget), m_preview(new ChartView) {
    setWindowTitle(tr("Figures from several runs"));
    auto* side = new QWidget;
    side->setFixedWidth(fontMetrics().averageCharWidth() * 48);
    auto* form = new QFormLayout(side);
    form->setContentsMargins({});
    const auto describe = [](QWidget* control, const char* name, const QString& tip) {
        control->setObjectName(name);
        control->setToolTip(tip);
        return control;
    };
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    form->addRow(tr("&Figure"), describe(m_choice, "figure", tr("The project's figures")));
    form->addRow(tr("N&ame"), describe(m_name, "figureName", tr("It also names the figure's file")));
    form->addRow(
        makeParagraph(TextRole::Note, "figureHint", tr("Tick charts in the order of their parts (a), (b) and so on.")));
    form->addRow(describe(m_list, "figureParts", tr("The charts of every run")));
    m_list->setAccessibleName(m_list->toolTip());
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_preview->setObjectName("figurePreview");

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    const auto addButton = [&](const char* name, const QString& text, const QString& tip,
                               const std::function<void()>& act) {
        QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
        connect(button, &QPushButton::clicked, describe(button, name, tip), act);
        return button;
    };
    addButton("newFigure", tr("&New figure"), tr("Begin another figure"), [this] { addFigure(); });
    addButton("removeFigure", tr("&Delete figure"), tr("Remove this figure from the project"),
              [this] { removeFigure(); });
    m_export = addButton("exportFigure", tr("&Edit and export…"),
                         tr("Change its text, axes and colours, and write it to a file"),
                         [this] { m_preview->openExportDialog(); });
    for (QPushButton* button : buttons->findChildren<QPushButton*>())
        button->setAutoDefault(false);
    auto* layout = new QGridLayout(this);
    layout->addWidget(side, 0, 0);
    layout->addWidget(m_preview, 0, 1);
    layout->addWidget(withEveryTabStop(buttons), 1, 0, 1, 2);

    for (const Figure& figure : m_figures)
        m_choice->addItem(QString::fromStdString(figure.name));
    if (m_figures.empty())
        addFigure();
    showFigure();
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_choice, &QComboBox::activated, this, &FigureDialog::showFigure);
    connect(m_list, &QListWidget::itemChanged, this, &FigureDialog::takeTick);
    connect(m_name, &QLineEdit::textEdited, this, [this](const QString& name) {
        current().name = name.toStdString();
        m_choice->setItemText(m_choice->currentIndex(), name);
        showPreview();
        keep();
    });
    connect(m_preview, &ChartView::edited, this, [this](const QString&, const ChartEdits& edits) {
        current().edits = changedOptions(chartEditOptionTable(), edits);
        keep();
    });
    m_lister.start([this, runs = m_runs](const Job& job) -> Delivery {
        return [this, charts = chartsByRun(runs, job.control)] { listCharts(charts); };
    });
    resizeWithinScreen(*this, {1120, 620});
}

Figure& FigureDialog::current() {
    return m_figures[m_choice->currentIndex()];
}

void FigureDialog::listCharts(ChartsByRun charts) {
    m_charts = std::move(charts);
    const QSignalBlocker blocker(m_list);
    for (const RunPointer& run : std::views::reverse(m_runs))
        for (const ChartSpec& chart : m_charts[run->number]) {
            m_offered.push_back({run->number, chart.id.toStdString()});
            const QString text = tr("Run %1: %3 · %2")
                                     .arg(QString::number(run->number),
                                          QString::fromStdString(run->name.empty() ? run->result.dataName : run->name),
                                          chart.title.isEmpty() ? chart.id : chart.title);
            (new QListWidgetItem(text, m_list))->setToolTip(plainToolTip(text));
        }
    showFigure();
}

void FigureDialog::addFigure() {
    int number = 1;
    while (m_choice->findText(tr("Figure %1").arg(number)) >= 0)
        ++number;
    m_figures.push_back({tr("Figure %1").arg(number).toStdString()});
    m_choice->addItem(QString::fromStdString(m_figures.back().name));
    m_choice->setCurrentIndex(m_choice->count() - 1);
    showFigure();
}

void FigureDialog::removeFigure() {
    m_figures.erase(m_figures.begin() + m_choice->currentIndex());
    m_choice->removeItem(m_choice->currentIndex());
    if (m_figures.empty())
        addFigure();
    showFigure();
    keep();
}

void FigureDialog::takeTick(const QListWidgetItem* item) {
    const Figure::Part& part = m_offered[m_list->row(item)];
    std::erase(current().parts, part);
    if (item->checkState() == Qt::Checked)
        current().parts.push_back(part);
    showPreview();
    keep();
}

void FigureDialog::showFigure() {
    m_name->setText(QString::fromStdString(current().name));
    const QSignalBlocker blocker(m_list);
    for (int row = 0; row < m_list->count(); ++row)
        m_list->item(row)->setCheckState(std::ranges::count(current().parts, m_offered[row]) > 0 ? Qt::Checked
                                                                                                 : Qt::Unchecked);
    showPreview();
}

void FigureDialog::showPreview() {
    ChartSpec chart = m_charts.empty() ? ChartSpec() : composeFigure(current(), m_runs, m_charts);
    chart.placeholder =
        m_runs.empty() ? tr("There are no charts yet: press Run.") : tr("Tick some charts on the left.");
    m_export->setEnabled(!chart.panels.empty());
    m_preview->resetZoom();
    m_preview->setSpec(std::move(chart));
    m_preview->setEdits(withOptions(chartEditOptionTable(), current().edits));
}

void FigureDialog::keep() {
    ReportText text = m_document.reportText();
    text.figures = m_figures;
    std::erase_if(text.figures, [](const Figure& figure) { return figure.parts.empty(); });
    m_document.setReportText(text);
}

} // namespace hebb
