#include "ui/lessons/lesson_stage.h"

#include "ui/lessons/lesson_player.h"
#include "ui/results/node_chart.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/node_inspector.h"

namespace hebb {

LessonStage::LessonStage(LessonPlayer& player, QWidget* parent) : QWidget(parent), m_player(player) {
    setMinimumSize(480, 250);
    connect(&player, &LessonPlayer::sceneChanged, this, &LessonStage::showScene);
}

void LessonStage::setTextScale(double scale) {
    m_textScale = scale;
    for (ChartView* view : std::as_const(m_views))
        view->setTextScale(scale);
}

void LessonStage::resizeEvent(QResizeEvent* /*event*/) {
    showScene();
}

bool LessonStage::eventFilter(QObject* /*watched*/, QEvent* event) {
    // A stray drag or turn of the wheel would freeze a live plot's axes, so neither pans or zooms here.
    return event->type() == QEvent::Wheel;
}

void LessonStage::addView() {
    auto* view = new ChartView(this);
    view->setTextScale(m_textScale);
    view->installEventFilter(this);
    connect(view, &ChartView::dragged, this, [this](int /*panel*/, QPointF at, Qt::MouseButtons buttons, bool first) {
        const QPointF before = std::exchange(m_lastPoint, at);
        m_player.drag({first ? at : before, at, first, buttons.testFlag(Qt::RightButton)});
    });
    connect(view, &ChartView::tileClicked, this, [this, view](int /*panel*/, int tile) {
        if (m_player.scene().nodes && view->spec().id == m_player.scene().nodesView)
            NodeInspector::openBeside(this, m_player.scene().nodes(), tile);
    });
    m_views.append(view);
}

void LessonStage::showScene() {
    static const std::vector<LessonView> waiting{
        {{.id = "waiting", .placeholder = tr("Preparing the lesson…")}, {0, 0, 1, 1}}};
    const std::vector<LessonView>& views = m_player.scene().views.empty() ? waiting : m_player.scene().views;
    while (size_t(m_views.size()) < views.size())
        addView();
    for (size_t index = 0; ChartView * view : std::as_const(m_views)) {
        view->setVisible(index < views.size());
        if (index >= views.size())
            continue;
        const auto& [chart, place, paintable] = views[index++];
        const auto corner = [this](QPointF share) {
            return QPointF(share.x() * width(), share.y() * height()).toPoint();
        };
        view->setGeometry(QRect(corner(place.topLeft()), corner(place.bottomRight()) - QPoint(1, 1)));
        if (view->objectName() != chart.id) {
            view->setObjectName(chart.id);
            view->setDragMode(paintable ? ChartView::Draw : ChartView::Select);
        }
        view->setSpec(chart);
    }
}

} // namespace hebb
