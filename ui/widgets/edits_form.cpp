#include "ui/widgets/edits_form.h"

#include "ui/charts/spec/palette.h"
#include "ui/charts/spec/rich_title.h"
#include "ui/theme/parts.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include <cmath>

namespace hebb {
namespace {

/// As it was typed, if it was.
QString typedOr(const PerPanel<QString>& typed, int number, const QString& own) {
    return typed.value(number, typed.value(everyPanel, own));
}

/// By colourKey, that of the first series to have it.
QMap<QString, QColor> coloursOf(const ChartSpec& chart) {
    QMap<QString, QColor> colours;
    for (const Panel& panel : chart.panels)
        if (const auto* plot = std::get_if<Plot>(&panel.content))
            for (const Series& series : plot->series)
                if (const QString key = colourKey(*plot, series); !colours.contains(key))
                    colours[key] = seriesColour(series.colour);
    return colours;
}

} // namespace

EditsForm::EditsForm(QWidget* parent) : QScrollArea(parent) {
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus); // It follows the focus among its fields.
}

void EditsForm::setChart(const ChartSpec& chart, const ChartEdits& edits) {
    m_chart = chart;
    m_edits = edits;
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->addRow(tr("Title"), textField("title", tr("Leave it empty for no title"), edits.title.value_or(chart.title),
                                        [this](const QString& text) {
                                            m_edits.title = text == m_chart.title ? std::nullopt : std::optional(text);
                                        }));
    form->itemAt(0, QFormLayout::LabelRole)
        ->widget()
        ->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Panel title")));
    auto* panelBox = new QVBoxLayout;
    const auto showPanel = [this, panelBox](int index) {
        if (panelBox->count() > 0)
            delete panelBox->itemAt(0)->widget();
        panelBox->addWidget(panelPage(index + 1));
    };
    if (chart.panels.size() > 1) {
        auto* panels = new QComboBox;
        panels->setObjectName("panel");
        panels->setToolTip(tr("The panel whose title and axes are edited below"));
        panels->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        for (size_t panel = 0; panel < chart.panels.size(); ++panel)
            panels->addItem(QString::number(panel + 1) + "  " + headingOf(m_chart, panel));
        connect(panels, &QComboBox::currentIndexChanged, this, showPanel);
        form->addRow(tr("Panel"), panels);
    }
    form->addRow(panelBox);
    if (!chart.panels.empty())
        showPanel(0);
    addSeriesRows(form);
    form->addRow(makeParagraph(TextRole::Note, "mathHint",
                               tr("For Greek letters, subscripts and superscripts, type math{Delta w_i^2}.")));
    setWidget(page);
    page->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);
}

QLineEdit* EditsForm::textField(const QString& name, const QString& help, const QString& text,
                                const std::function<void(const QString&)>& store) {
    auto* field = new QLineEdit(text);
    field->setObjectName(name);
    field->setToolTip(help);
    field->setCursorPosition(0);
    connect(field, &QLineEdit::textEdited, this, [this, store](const QString& typed) {
        store(typed);
        emit changed(m_edits);
    });
    return field;
}

QWidget* EditsForm::panelPage(int number) {
    const auto panel = applyEdits(m_chart, m_edits).panels[number - 1];
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins({});
    form->addRow(tr("Panel title"),
                 textField("panel-title", tr("Above the panel"),
                           typedOr(m_edits.panelTitle, number, headingOf(m_chart, number - 1)),
                           [this, number](const QString& text) { m_edits.panelTitle[number] = text; }));
    if (const auto* plot = std::get_if<Plot>(&panel.content)) {
        addAxisRows(form, "x", plot->x, m_edits.x, number);
        addAxisRows(form, "y", plot->y, m_edits.y, number);
    }
    return page;
}

void EditsForm::addAxisRows(QFormLayout* form, const QString& letter, const Axis& axis, AxisEdits& edits, int number) {
    form->addRow(tr("%1 title").arg(letter.toUpper()),
                 textField(letter + "-title", tr("Beside the axis"), typedOr(edits.title, number, axis.title),
                           [&edits, number](const QString& text) { edits.title[number] = text; }));
    if (!axis.categories.isEmpty())
        return;
    auto* row = new QHBoxLayout;
    for (const auto end : {&AxisRange::least, &AxisRange::most}) {
        const bool lower = end == &AxisRange::least;
        const std::optional<double> value = lower ? axis.least : axis.most;
        QLineEdit* field = textField(
            letter + (lower ? "-least" : "-most"), lower ? tr("The axis's lower end") : tr("The axis's upper end"),
            value ? QString::fromStdString(exactNumber(*value)) : "", [&edits, number, end](const QString& text) {
                AxisRange range = edits.range.value(number, edits.range.value(everyPanel));
                const std::optional<double> typed = parseNumber(text.trimmed().replace(',', '.').toStdString());
                range.*end = typed && std::isfinite(*typed) ? typed : std::nullopt;
                edits.range[number] = range;
            });
        field->setAccessibleName((lower ? tr("%1 from") : tr("%1 to")).arg(letter.toUpper()));
        field->setPlaceholderText(tr("auto"));
        row->addWidget(field);
    }
    auto* log = new QCheckBox(tr("Log"));
    log->setObjectName(letter + "-log");
    log->setToolTip(tr("A logarithmic axis, which leaves out values that are not positive"));
    log->setChecked(axis.log);
    connect(log, &QCheckBox::toggled, this, [this, &edits, number](bool on) {
        edits.log[number] = on;
        emit changed(m_edits);
    });
    row->addWidget(log);
    form->addRow(tr("%1 range").arg(letter.toUpper()), row);
}

void EditsForm::addSeriesRows(QFormLayout* form) {
    const QStringList names = seriesNames(m_chart);
    for (const QString& key : names.isEmpty() ? coloursOf(m_chart).keys() : QStringList())
        form->addRow(makeLabel(TextRole::Body, key.isEmpty() ? tr("Colour") : key), colourButton(key));
    if (!names.isEmpty())
        form->addRow(new QLabel(tr("Series")));
    for (const QString& name : names) {
        auto* shown = new QCheckBox;
        shown->setObjectName("show " + name);
        shown->setAccessibleName(tr("Show %1").arg(name));
        shown->setToolTip(tr("Show this series"));
        shown->setChecked(!m_edits.hidden.contains(name));
        connect(shown, &QCheckBox::toggled, this, [this, name](bool on) {
            m_edits.hidden.removeAll(name);
            if (!on)
                m_edits.hidden.append(name);
            emit changed(m_edits);
        });
        auto* row = new QHBoxLayout;
        row->addWidget(shown);
        row->addWidget(textField("name " + name, tr("Its name in the legend"), m_edits.names.value(name, name),
                                 [this, name](const QString& text) {
                                     if (text == name)
                                         m_edits.names.remove(name);
                                     else
                                         m_edits.names[name] = text;
                                 }));
        row->itemAt(1)->widget()->setAccessibleName(tr("Name of %1").arg(name));
        row->addWidget(colourButton(name));
        form->addRow(row);
    }
}

QWidget* EditsForm::colourButton(const QString& name) {
    auto* button = new QToolButton;
    button->setObjectName("colour " + name);
    button->setAccessibleName(name.isEmpty() ? tr("Colour") : tr("Colour of %1").arg(name));
    button->setToolTip(tr("Choose its colour"));
    const auto current = [this, name] {
        return m_edits.colours.contains(name) ? QColor(m_edits.colours[name]) : coloursOf(m_chart).value(name);
    };
    const auto showColour = [button, current] {
        QPixmap swatch(button->iconSize());
        swatch.fill(current());
        button->setIcon(swatch);
    };
    showColour();
    connect(button, &QToolButton::clicked, this, [=, this] {
        auto* dialog = new QColorDialog(current(), button);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QColorDialog::colorSelected, button, [=, this](const QColor& colour) {
            m_edits.colours[name] = colour.name();
            showColour();
            emit changed(m_edits);
        });
        dialog->open();
    });
    return button;
}

} // namespace hebb
