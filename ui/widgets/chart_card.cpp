#include "ui/widgets/chart_card.h"

#include "ui/document/document.h"
#include "ui/widgets/animation_dialog.h"

#include <QBoxLayout>
#include <QToolButton>

namespace hebb {
namespace {

QToolButton* addButton(QHBoxLayout* row, const QString& name, const QString& text, const QString& tip) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setToolTip(tip);
    button->setAutoRaise(true);
    row->addWidget(button);
    return button;
}

} // namespace

ChartCard::ChartCard(Document& document, const QString& name, QWidget* parent)
    : QFrame(parent), m_document(document), m_view(new ChartView), m_controls(new QHBoxLayout),
      m_buttons(new QHBoxLayout), m_export(addButton(m_buttons, "export", tr("Export…"),
                                                     tr("Save this chart as PNG, SVG or PDF, or its numbers as CSV"))),
      m_animate(addButton(m_buttons, "animate", tr("Animate…"),
                          tr("Save how this chart came about, as a GIF, a video or numbered frames"))) {
    setObjectName(name);
    setFrameShape(QFrame::StyledPanel);
    m_animate->hide();
    m_buttons->setSpacing(0);
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(6, 1, 2, 1);
    footer->setSpacing(6);
    footer->addLayout(m_controls, 1);
    footer->addLayout(m_buttons);
    m_controls->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_view, 1);
    layout->addLayout(footer);

    connect(m_export, &QToolButton::clicked, m_view, &ChartView::openExportDialog);
    connect(m_animate, &QToolButton::clicked, this, [this] {
        const auto frame = [make = m_frame, edits = m_view->edits()](int index, const Control& /*control*/) {
            return hebb::applyEdits(make(index), edits);
        };
        openAnimationExport(this, {m_frames, frame}, frame(m_frames - 1, {}));
    });
    connect(m_view, &ChartView::edited, this, [this](const QString& id, const ChartEdits& edits) {
        if (m_run > 0)
            m_document.editChart(m_run, id, edits);
    });
    connect(&document, &Document::chartEditsChanged, this, &ChartCard::applyEdits);
}

void ChartCard::setSpec(ChartSpec spec) {
    m_export->setEnabled(!spec.panels.empty());
    if (const int run = m_fixedRun.value_or(m_document.shownNumber()); std::exchange(m_run, run) != run) {
        m_view->resetZoom();
        m_view->setEdits({});
    }
    m_view->setSpec(std::move(spec));
    applyEdits();
}

void ChartCard::setPlaceholder(const QString& title, const QString& reason) {
    setSpec({.title = title, .placeholder = reason});
    offerAnimation(0);
}

void ChartCard::applyEdits() {
    if (m_run > 0)
        m_view->setEdits(m_document.chartEdits(m_run)[m_view->spec().id]);
}

void ChartCard::addControl(QWidget* control, int stretch) {
    m_controls->insertWidget(m_controls->count() - 1, control, stretch);
}

void ChartCard::offerEnlarging() {
    QToolButton* button = addButton(m_buttons, "enlarge", tr("Enlarge"), tr("Give this chart the whole page"));
    button->setCheckable(true);
    connect(button, &QToolButton::toggled, this, &ChartCard::enlarged);
}

void ChartCard::placeButtonsByTitle() {
    auto* corner = new QHBoxLayout(m_view);
    corner->setContentsMargins(0, 7, 2, 0);
    corner->setSpacing(0);
    corner->addStretch();
    for (QToolButton* button : findChildren<QToolButton*>(Qt::FindDirectChildrenOnly)) {
        if (m_buttons->indexOf(button) < 0)
            continue;
        m_buttons->removeWidget(button);
        corner->addWidget(button, 0, Qt::AlignTop);
        button->setCursor(Qt::ArrowCursor);
    }
}

void ChartCard::offerAnimation(int frames, std::function<ChartSpec(int)> frame) {
    m_frames = frames;
    m_frame = std::move(frame);
    m_animate->setVisible(frames > 1);
}

} // namespace hebb
