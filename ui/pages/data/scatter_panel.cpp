#include "ui/pages/data/scatter_panel.h"

#include "ui/theme/parts.h"
#include "ui/widgets/chart_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QListView>
#include <QStringListModel>

namespace hebb {
namespace {

constexpr int mostComponentsOffered = 10;

int offered(const Projection& projection) {
    return std::min(int(projection.shares.size()), mostComponentsOffered);
}

} // namespace

ScatterPanel::ScatterPanel(QWidget* parent) : QWidget(parent), m_chart(new ChartView) {
    auto* bar = new QHBoxLayout;
    for (const bool across : {true, false}) {
        QComboBox* box = m_choices[!across] = new QComboBox;
        box->setObjectName(across ? "scatterX" : "scatterY");
        box->setToolTip(tr("A principal component or a column"));
        // Images have tens of thousands of columns: nothing here may measure them all.
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(8);
        box->setStyleSheet(QStringLiteral("QComboBox { combobox-popup: 0; }"));
        box->setModel(new QStringListModel(box));
        static_cast<QListView*>(box->view())->setUniformItemSizes(true);
        auto* label = new QLabel(across ? tr("&X") : tr("&Y"));
        label->setBuddy(box);
        bar->addWidget(label);
        bar->addWidget(box, 1);
        connect(box, &QComboBox::currentIndexChanged, this, &ScatterPanel::chooseAxes);
    }
    m_chart->setObjectName("scatter");
    m_chart->setDragMode(ChartView::Select);
    auto* hint =
        makeParagraph(TextRole::Note, "scatterHint", tr("Drag over points, or click one, to see those samples."));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addLayout(bar);
    layout->addWidget(m_chart, 1);
    layout->addWidget(hint);

    connect(m_chart, &ChartView::regionSelected, this, [this](int, const QRectF& region) {
        const QRectF box = region.normalized();
        select([&](std::size_t k) {
            return m_x.values[k] >= box.left() && m_x.values[k] <= box.right() && m_y.values[k] >= box.top() &&
                   m_y.values[k] <= box.bottom();
        });
    });
    connect(m_chart, &ChartView::pointClicked, this, [this](int, QPointF position) { selectNearest(position); });
}

void ScatterPanel::clear(const QString& message) {
    m_data.reset();
    m_rows.clear();
    m_selected.clear();
    for (QComboBox* box : m_choices) {
        static_cast<QStringListModel*>(box->model())->setStringList({});
        box->setEnabled(false);
    }
    m_chart->setSpec({.placeholder = message});
}

void ScatterPanel::setPoints(std::shared_ptr<const Dataset> dataset, Rows rows, Projection projection) {
    clear(tr("There is no column to draw."));
    QStringList names;
    for (int k = 1; k <= offered(projection); ++k)
        names << tr("Component %1").arg(k);
    for (int variable = 0; variable < variableCount(*dataset); ++variable)
        names << QString::fromStdString(variableName(*dataset, variable));
    const int last = int(names.size()) - 1;
    const bool components = offered(projection) > 1; // With a single input, it and the target say more.
    for (const int axis : {0, 1}) {
        static_cast<QStringListModel*>(m_choices[axis]->model())->setStringList(names);
        m_choices[axis]->setCurrentIndex(components ? axis : axis == 0 ? std::min(offered(projection), last) : last);
        m_choices[axis]->setEnabled(true);
    }
    m_data = std::move(dataset);
    m_rows = std::move(rows);
    m_projection = std::move(projection);
    chooseAxes();
}

Coordinate ScatterPanel::coordinate(int choice) const {
    if (choice >= offered(m_projection))
        return variableCoordinate(*m_data, m_rows, choice - offered(m_projection));
    const auto scores = m_projection.scores.col(choice);
    return {{.title = tr("Component %1 (%2% of the variance)")
                          .arg(choice + 1)
                          .arg(100 * m_projection.shares[choice], 0, 'f', 1)},
            {scores.begin(), scores.end()}};
}

void ScatterPanel::chooseAxes() {
    if (!m_data || m_choices[0]->currentIndex() < 0 || m_choices[1]->currentIndex() < 0)
        return;
    m_x = coordinate(m_choices[0]->currentIndex());
    m_y = coordinate(m_choices[1]->currentIndex());
    redraw();
    m_chart->resetZoom();
}

void ScatterPanel::redraw() {
    m_chart->setSpec(scatterChart(*m_data, m_rows, m_x, m_y, m_selected));
}

void ScatterPanel::clearSelection() {
    if (!std::exchange(m_selected, {}).empty())
        redraw();
}

void ScatterPanel::select(const std::function<bool(std::size_t)>& isSelected) {
    Rows rows;
    m_selected.assign(m_rows.size(), false);
    for (std::size_t k = 0; k < m_rows.size(); ++k)
        if (isSelected(k)) {
            m_selected[k] = true;
            rows.push_back(m_rows[k]);
        }
    if (rows.empty())
        m_selected.clear();
    redraw();
    emit rowsSelected(rows);
}

void ScatterPanel::selectNearest(QPointF position) {
    const QPoint pointer = m_chart->pixelOf(0, position);
    int reach = 12;
    std::optional<std::size_t> nearest;
    for (std::size_t k = 0; k < m_rows.size(); ++k) {
        if (std::isnan(m_x.values[k]) || std::isnan(m_y.values[k]))
            continue;
        if (const int distance = (m_chart->pixelOf(0, {m_x.values[k], m_y.values[k]}) - pointer).manhattanLength();
            distance < reach) {
            reach = distance;
            nearest = k;
        }
    }
    select([&](std::size_t k) {
        return nearest && m_x.values[k] == m_x.values[*nearest] && m_y.values[k] == m_y.values[*nearest];
    });
}

} // namespace hebb
