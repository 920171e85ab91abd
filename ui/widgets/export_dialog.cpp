#include "ui/widgets/export_dialog.h"

#include "core/base/error.h"
#include "ui/charts/export/chart_export.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/edits_form.h"
#include "ui/widgets/save_dialogs.h"

#include <QBoxLayout>
#include <QCompleter>
#include <QFileDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QTabWidget>

namespace hebb {
namespace {

/// A paper's figures share their settings, so each dialog starts from those of the last export.
ExportOptions& lastOptions() {
    static ExportOptions options;
    return options;
}

} // namespace

ExportDialog::ExportDialog(std::vector<ChartSpec> charts, const EditsById& edits, QWidget* parent)
    : QDialog(parent), m_charts(std::move(charts)), m_editsForm(new EditsForm), m_preview(new QLabel),
      m_status(new QLabel) {
    setObjectName("exportDialog");
    setWindowTitle(tr("Export figure"));
    std::erase_if(m_charts, [](const ChartSpec& chart) { return chart.panels.empty(); });
    const bool nothing = m_charts.empty();
    if (nothing)
        m_charts.push_back({.placeholder = tr("There is no figure to export yet.")});
    for (const ChartSpec& chart : m_charts)
        m_givenEdits.push_back(edits.contains(chart.id) ? edits.at(chart.id) : ChartEdits());
    m_edits = m_givenEdits;

    auto* tabs = new QTabWidget;
    tabs->addTab(makeOptionsForm(), tr("&Figure"));
    tabs->addTab(m_editsForm, tr("&Text and axes"));
    tabs->setFixedWidth(fontMetrics().averageCharWidth() * 52);
    auto* side = new QVBoxLayout;
    if (m_charts.size() > 1)
        side->addWidget(makeChartList());
    side->addWidget(tabs, 1);

    m_preview->setObjectName("preview");
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setBackgroundRole(QPalette::Mid);
    m_preview->setAutoFillBackground(true);
    m_preview->setMinimumSize(300, 240);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_status->setObjectName("status");
    for (QLabel* label : {m_preview, m_status}) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
    }
    auto* layout = new QGridLayout(this);
    layout->addLayout(side, 0, 0, 3, 1);
    layout->addWidget(m_preview, 0, 1);
    layout->addWidget(m_status, 1, 1);
    QWidget* buttons = makeButtons();
    layout->addWidget(buttons, 2, 1);
    buttons->findChild<QPushButton*>("export")->setEnabled(!nothing);
    layout->setColumnStretch(1, 1);
    layout->setRowStretch(0, 1);

    m_previewTimer.setSingleShot(true);
    m_previewTimer.setInterval(40);
    connect(&m_previewTimer, &QTimer::timeout, this, &ExportDialog::drawPreview);
    connect(m_editsForm, &EditsForm::changed, this, [this](const ChartEdits& changed) {
        m_edits[m_current] = changed;
        m_previewTimer.start();
    });
    connect(&m_previewJob, &JobRunner::failed, m_preview, &QLabel::setText);
    connect(&m_exportJob, &JobRunner::failed, this, [this](const QString& message) {
        m_status->setText(message);
        showExportError(this, message);
    });
    setOptions(lastOptions());
    showChart(0);
    resizeWithinScreen(*this, {1040, 620});
}

QWidget* ExportDialog::makeOptionsForm() {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    m_editors.reserve(exportOptionTable().size());
    for (const Option<ExportOptions>& option : exportOptionTable()) {
        m_editors.push_back(
            makeOptionEditor(option, [this, &option](const std::string& text) { editOption(option, text); }));
        form->addRow(QString::fromStdString(option.label), m_editors.back().widget);
    }
    page->findChild<QLineEdit*>("figure-size")->setPlaceholderText(tr("auto, 85x60mm or 7x3.5in"));
    auto* font = page->findChild<QLineEdit*>("font");
    font->setPlaceholderText(ChartStyle().fontFamily);
    font->setCompleter(new QCompleter(QFontDatabase::families(), font));
    font->completer()->setCaseSensitivity(Qt::CaseInsensitive);
    return page;
}

void ExportDialog::editOption(const Option<ExportOptions>& option, const std::string& text) {
    try {
        ExportOptions changed = m_options;
        option.set(changed, text);
        if (changed.preset != m_options.preset) // A size would override the preset that was just chosen.
            changed.width = changed.height = std::nullopt;
        setOptions(changed);
    } catch (const UsageError& error) {
        setOptions(m_options);
        m_previewTimer.stop(); // A new preview would replace the message.
        m_status->setText(QString::fromStdString(
            withOptionsWorded(error.what(), [&](std::string_view, std::string_view) { return option.label; })));
    }
}

QWidget* ExportDialog::makeChartList() {
    m_list = new QListWidget;
    m_list->setObjectName("charts");
    m_list->setAccessibleName(tr("Charts"));
    m_list->setToolTip(
        tr("Select a chart to preview and edit it. Tick several to set them as (a), (b) of one figure."));
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_list->setFixedHeight(fontMetrics().height() * 8);
    for (const ChartSpec& chart : m_charts)
        (new QListWidgetItem(chart.title.isEmpty() ? chart.id : chart.title, m_list))->setCheckState(Qt::Unchecked);
    m_list->setCurrentRow(0);
    connect(m_list, &QListWidget::currentRowChanged, this, &ExportDialog::showChart);
    connect(m_list, &QListWidget::itemChanged, &m_previewTimer, qOverload<>(&QTimer::start));

    auto* box = new QWidget;
    auto* layout = new QVBoxLayout(box);
    layout->setContentsMargins({});
    layout->addWidget(new QLabel(tr("Tick several charts to set them as one figure:")));
    layout->addWidget(m_list);
    return box;
}

QWidget* ExportDialog::makeButtons() {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    const auto add = [&](const char* name, const QString& text, const QString& help, const std::function<void()>& act) {
        QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
        button->setObjectName(name);
        button->setToolTip(help);
        connect(button, &QPushButton::clicked, this, act);
        return button;
    };
    if (m_charts.size() > 1)
        add("exportAll", tr("Export &all…"), tr("Write every chart as a file of its own into a folder"), [this] {
            auto* dialog = new QFileDialog(this, tr("Export all figures"));
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            dialog->setFileMode(QFileDialog::Directory);
            connect(dialog, &QFileDialog::fileSelected, this, &ExportDialog::exportAllTo);
            dialog->open();
        });
    add("export", tr("&Export…"), tr("Write the figure in the preview to a file"), [this] {
        QStringList filters{tr("SVG (*.svg)"), tr("PDF (*.pdf)"), tr("PNG (*.png)"), tr("Numbers as CSV (*.csv)")};
        filters.move(qsizetype(options().format), 0);
        askForSavePath(this, windowTitle(), fileStem(figure().id), filters,
                       [this](const QString& path) { exportTo(path); });
    });
    for (QPushButton* button : buttons->findChildren<QPushButton*>())
        button->setAutoDefault(false); // Enter in a field only updates the preview.
    return withEveryTabStop(buttons);
}

ExportDialog::~ExportDialog() {
    // A field that loses the focus while the others are destroyed must not report an edit.
    for (QWidget* child : findChildren<QWidget*>())
        child->blockSignals(true);
}

void ExportDialog::setOptions(const ExportOptions& options) {
    m_options = options;
    for (size_t i = 0; i < m_editors.size(); ++i)
        m_editors[i].show(exportOptionTable()[i].get(m_options));
    m_previewTimer.start();
}

ChartSpec ExportDialog::editedChart(size_t index) const {
    return applyEdits(m_charts[index], m_edits[index]);
}

ChartSpec ExportDialog::figure() const {
    std::vector<ChartSpec> ticked;
    for (int i = 0; m_list && i < m_list->count(); ++i)
        if (m_list->item(i)->checkState() == Qt::Checked)
            ticked.push_back(editedChart(i));
    return ticked.empty() ? editedChart(m_current) : combineCharts(ticked);
}

void ExportDialog::showChart(int index) {
    m_current = std::max(0, index);
    m_editsForm->setChart(m_charts[m_current], m_edits[m_current]);
    m_previewTimer.start();
}

void ExportDialog::drawPreview() {
    const double ratio = devicePixelRatioF();
    const QSizeF room = QSizeF(m_preview->size() - QSize(24, 24)) * ratio;
    m_previewJob.start([this, chart = figure(), chosen = options(), room, ratio](const Job&) -> Delivery {
        // Only the resolution differs from the file's, and the layout does not depend on it.
        const QSizeF size = figureSize(chart, chosen);
        ExportOptions fitted = chosen;
        fitted.dpi =
            std::max(1, int(millimetresPerInch * std::min(room.width() / size.width(), room.height() / size.height())));
        QImage image = chartImage(chart, fitted);
        image.setDevicePixelRatio(ratio);

        QString summary = tr("%1 × %2 mm (%3 × %4 in)")
                              .arg(size.width(), 0, 'g', 4)
                              .arg(size.height(), 0, 'g', 4)
                              .arg(size.width() / millimetresPerInch, 0, 'f', 2)
                              .arg(size.height() / millimetresPerInch, 0, 'f', 2);
        if (const QSize pixels = (size * chosen.dpi.value_or(300) / millimetresPerInch).toSize();
            chosen.format == FigureFormat::Png)
            summary += tr(", %1 × %2 pixels").arg(pixels.width()).arg(pixels.height());
        const double points = drawnFontSize(chart, chosen);
        summary += points < askedFontSize(chosen) - 0.2
                       ? tr(". The text has shrunk to %1 pt to fit: a larger figure would help.").arg(points)
                       : tr(", %1 pt text").arg(points);
        return [this, image, summary] {
            m_preview->setPixmap(QPixmap::fromImage(image));
            m_status->setText(summary);
            emit previewChanged();
        };
    });
}

void ExportDialog::startExport(const std::function<QStringList(const Control&)>& write) {
    lastOptions() = options();
    m_status->setText(tr("Exporting…"));
    m_exportJob.start([this, write](const Job& job) -> Delivery {
        return [this, paths = write(job.control)] {
            m_status->setText(paths.size() == 1 ? tr("Wrote %1").arg(paths.first())
                                                : tr("Wrote %1 files").arg(paths.size()));
            emit exported(paths);
        };
    });
}

void ExportDialog::exportTo(const QString& path) {
    startExport([chart = figure(), chosen = options(), path](const Control&) {
        exportChart(chart, path, chosen);
        return QStringList(path);
    });
}

void ExportDialog::exportAllTo(const QString& folder) {
    std::vector<ChartSpec> charts;
    charts.reserve(m_charts.size());
    for (size_t i = 0; i < m_charts.size(); ++i)
        charts.push_back(editedChart(i));
    startExport([charts, chosen = options(), folder](const Control& control) {
        return exportCharts(charts, folder, chosen, control);
    });
}

void ExportDialog::done(int result) {
    for (size_t i = 0; i < m_charts.size(); ++i)
        if (std::exchange(m_givenEdits[i], m_edits[i]) != m_edits[i])
            emit edited(m_charts[i].id, m_edits[i]);
    QDialog::done(result);
}

void ExportDialog::resizeEvent(QResizeEvent* event) {
    QDialog::resizeEvent(event);
    m_previewTimer.start();
}

} // namespace hebb
