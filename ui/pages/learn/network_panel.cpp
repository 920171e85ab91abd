#include "ui/pages/learn/network_panel.h"

#include "core/data/timeline.h"
#include "ui/pages/learn/network_view.h"
#include "ui/results/data_text.h"

#include <QBoxLayout>
#include <QSpinBox>
#include <QToolButton>

#include <algorithm>

namespace hebb {
namespace {

QToolButton* makeButton(const char* name, const QString& text, const QString& tip) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setToolTip(tip);
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    return button;
}

double distanceFrom(const QLineF& line, QPointF point) {
    const QPointF along = line.p2() - line.p1();
    const double length = QPointF::dotProduct(along, along);
    const double share = length > 0 ? QPointF::dotProduct(point - line.p1(), along) / length : 0;
    return QLineF(line.pointAt(std::clamp(share, 0.0, 1.0)), point).length();
}

} // namespace

NetworkPanel::NetworkPanel(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_view(new NetworkView), m_row(new QSpinBox),
      m_another(makeButton("anotherSample", tr("Another"), tr("Send a random row through the network"))),
      m_draw(makeButton("drawSample", tr("Draw"), tr("Clear the image, to draw one of your own on it"))) {
    m_row->setObjectName("sampleRow");
    m_row->setToolTip(tr("The row that goes through the network"));
    m_row->setAccessibleName(m_row->toolTip());
    m_row->setKeyboardTracking(false);
    auto* controls = new QVBoxLayout;
    controls->setSpacing(4);
    controls->addStretch();
    for (QWidget* each : std::initializer_list<QWidget*>{m_row, m_another, m_draw})
        controls->addWidget(each);
    controls->addStretch();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(10);
    row->addLayout(controls);
    row->addWidget(m_view, 1);

    m_runner.setFrameInterval(8);
    connect(&m_runner, &JobRunner::finished, this, [this] {
        if (m_outdated)
            refresh();
    });
    connect(&m_runner, &JobRunner::failed, this, [this] { m_view->setPicture({}); });
    connect(m_row, &QSpinBox::valueChanged, this, &NetworkPanel::pickRow);
    connect(m_another, &QToolButton::clicked, this, [this] {
        const QSignalBlocker blocker(m_row);
        m_row->setValue(1 + int(m_random.below(m_row->maximum())));
        pickRow();
    });
    connect(m_draw, &QToolButton::clicked, this, &NetworkPanel::clearImage);
    connect(m_view, &NetworkView::stroked, this, &NetworkPanel::draw);
    connect(&document, &Document::dataChanged, this, &NetworkPanel::takeData);
    for (const auto changed : {&Document::shownChanged, &Document::settingsChanged})
        connect(&document, changed, this, &NetworkPanel::refresh);
    takeData();
}

void NetworkPanel::setUntrained(std::shared_ptr<const UntrainedNetwork> untrained) {
    m_untrained = std::move(untrained);
    refresh();
}

void NetworkPanel::setKept(std::optional<int> nodes) {
    if (std::exchange(m_kept, nodes) != nodes)
        refresh();
}

void NetworkPanel::takeData() {
    if (std::exchange(m_data, m_document.data()) != m_data) {
        m_runner.stop();
        m_untrained.reset();
        m_sample.reset();
        m_view->setPicture({});
        m_view->setSample({}, {});
    }
    const bool any = m_data && m_data->rows() > 0;
    m_row->setVisible(any);
    m_another->setVisible(any);
    m_draw->setVisible(any && m_data->schema.image);
    if (!any || m_sample)
        return;
    const QSignalBlocker blocker(m_row);
    m_row->setRange(1, m_data->rows());
    m_row->setValue(1 + m_data->rows() * Index(3) / 4);
    pickRow();
}

void NetworkPanel::pickRow() {
    if (!m_data)
        return;
    const int row = m_row->value() - 1;
    const VectorD values = rowValues(*m_data, row);
    if (m_data->schema.image) {
        VectorD sorted = values.array().isNaN().select(0, values);
        std::sort(sorted.begin(), sorted.end());
        const double least = sorted[0];
        const double most = sorted[sorted.size() - 1];
        const bool darkGround = sorted[sorted.size() / 2] <= std::midpoint(least, most);
        m_paper = darkGround ? least : most;
        m_ink = least == most ? least + 1 : darkGround ? most : least;
    }
    const QString target = targetText(*m_data, row);
    setSample(values, target.isEmpty() ? tr("row %1").arg(row + 1) : tr("actual: %1").arg(target));
}

void NetworkPanel::clearImage() {
    setSample(VectorD::Constant(m_data->columns(), m_paper), tr("draw here"));
}

void NetworkPanel::draw(QLineF line) {
    const ImageShape shape = *m_data->schema.image;
    const double radius = std::max(0.6, std::min(shape.width, shape.height) / 20.0); // As thick as a written digit.
    VectorD values = rowValues(*m_sample, 0);
    for (int y = 0; y < shape.height; ++y)
        for (int x = 0; x < shape.width; ++x) {
            const double cover = std::min(1.0, radius + 0.5 - distanceFrom(line, {x + 0.5, y + 0.5}));
            const double inked = std::lerp(m_paper, m_ink, cover);
            for (double& value : values.segment((y * shape.width + x) * shape.channels, cover > 0 ? shape.channels : 0))
                value = m_ink > m_paper ? std::fmax(value, inked) : std::fmin(value, inked);
        }
    setSample(values, tr("your drawing"));
}

void NetworkPanel::setSample(const VectorD& values, const QString& caption) {
    Dataset sample{.schema = m_data->schema, .values = MatrixD(values)};
    if (m_data->timeline)
        sample.timeline =
            std::make_shared<const Timeline>(Timeline{.anchors = m_data->timeline->anchors.row(m_row->value() - 1)});
    m_sample = std::make_shared<const Dataset>(std::move(sample));
    m_view->setSample(m_sample, caption);
    refresh();
}

void NetworkPanel::refresh() {
    m_outdated = m_runner.state() != JobRunner::State::Idle;
    if (m_outdated || !m_sample || m_data != m_document.data())
        return;
    const RunPointer& run = m_document.shown();
    NetworkSubject subject{m_sample, run ? run->result : RunResult{.settings = m_document.settings()},
                           run && run == m_document.live(), m_untrained, m_kept};
    m_runner.start([this, subject = std::move(subject)](const Job&) -> Delivery {
        return [this, picture = pictureOf(subject)] { m_view->setPicture(picture); };
    });
}

} // namespace hebb
