#include "ui/pages/data/data_views.h"

#include "core/model/model.h"
#include "ui/document/document.h"
#include "ui/document/row_selection.h"
#include "ui/pages/data/column_table.h"
#include "ui/pages/data/linked_card.h"
#include "ui/results/data_text.h"
#include "ui/results/explore/column_charts.h"
#include "ui/results/explore/overview_charts.h"
#include "ui/results/explore/sample_map.h"
#include "ui/theme/parts.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QThread>

namespace hebb {
namespace {

QStringList variableNames(const Dataset& data, int count) {
    QStringList names;
    for (int variable = 0; variable < count; ++variable)
        names << QString::fromStdString(variableName(data, variable));
    return names;
}

/// How many columns an overview shows.
QComboBox* makeCountMenu(const char* name) {
    auto* menu = new QComboBox;
    menu->setObjectName(name);
    menu->setAccessibleName(DataView::tr("Columns shown"));
    menu->setToolTip(DataView::tr("How many columns to show at most"));
    for (const int count : {usualColumnsShown, 25, 50, 100})
        menu->addItem(DataView::tr("%1 columns").arg(count), count);
    return menu;
}

class ColumnsView final : public DataView {
public:
    explicit ColumnsView(Document& document)
        : DataView(document, tr("Columns"), tr("Statistics of each column, and the distribution of the chosen one")),
          m_facts(makeParagraph(TextRole::Muted, "dataFacts")), m_table(new ColumnTable) {
        auto* about = new Card(m_facts);
        about->column().addWidget(m_table, 1);
        addPanel(about, 60);
        connect(m_table, &ColumnTable::menuOpened, this, &DataView::columnMenuOpened);
        connect(m_table, &ColumnTable::variableChosen, this, [this, card = addCard("distribution", 40)](int variable) {
            card->setChart([survey = m_survey, variable](auto&&...) { return distributionChart(*survey, variable); });
        });
    }

    void clear(const QString& message) override {
        m_table->setSurvey(nullptr);
        m_facts->setText(m_document.data() ? describeShape(*m_document.data())
                                           : tr("Open a file, a folder or a sample to see it here."));
        DataView::clear(message);
    }

private:
    void fill() override {
        findChild<LinkedCard*>()->clear(variableCount(*m_survey->data) > 0 ? QString()
                                                                           : tr("There is no column to draw."));
        m_table->setSurvey(m_survey);
        m_facts->setText(describeShape(*m_survey->data) + u' ' + describeFlaws(m_survey->summary));
    }

    QLabel* m_facts;
    ColumnTable* m_table;
};

class ClassesView final : public DataView {
public:
    explicit ClassesView(Document& document)
        : DataView(document, tr("Classes"), tr("The mean image of each class, and how many rows it has")),
          m_means(addCard("classes")), m_balance(addCard("balance")) {
        connect(&m_means->view(), &ChartView::tileClicked, this, [this](int, int label) {
            const Dataset& shown = *m_survey->data;
            m_document.rowSelection().select(rowsBetween(variableValues(shown, shown.columns()), label, label),
                                             tr("class %1").arg(QString::fromStdString(shown.schema.classes[label])));
        });
    }

    [[nodiscard]] bool suits(const Survey& survey) const override {
        return survey.data->schema.image && survey.data->schema.task == Task::Classification;
    }

private:
    void fill() override {
        m_means->setChart([survey = m_survey](const Control& control, auto&&) {
            return fixedChart(classMeansChart(*survey->data, control));
        });
        m_balance->setChart(
            [survey = m_survey](auto&&...) { return distributionChart(*survey, survey->data->columns()); });
    }

    LinkedCard* m_means;
    LinkedCard* m_balance;
};

class TargetView final : public DataView {
public:
    explicit TargetView(Document& document)
        : DataView(document, tr("Target"), tr("Which inputs tell most of the target, and each of them against it")),
          m_ranking(addCard("ranking")), m_detail(addCard("againstTarget")), m_count(makeCountMenu("rankedCount")),
          m_input(new Chooser("targetInput", tr("The input to set against the target"))) {
        addControl(m_count);
        m_input->setMinimumContentsLength(20);
        addControl(makeLabel(TextRole::Muted, tr("Input")));
        addControl(m_input);
        connect(m_count, &QComboBox::activated, this, &TargetView::showRanking);
        connect(m_input, &QComboBox::activated, this, &TargetView::showInput);
        connect(&m_ranking->view(), &ChartView::pointClicked, this, [this](int, QPointF place) {
            if (const std::optional<int> input = rankedInputAt(*m_survey, place)) {
                m_input->choose(*input);
                showInput();
            }
        });
    }

    [[nodiscard]] bool suits(const Survey& survey) const override { return !survey.explained.empty(); }

private:
    void fill() override {
        const std::vector<int>& ranking = m_survey->ranking;
        m_count->setVisible(!m_survey->data->schema.image && std::ssize(ranking) > usualColumnsShown);
        m_input->setItems(variableNames(*m_survey->data, m_survey->data->columns()),
                          ranking.empty() ? 0 : ranking.front());
        showRanking();
        showInput();
    }

    void showRanking() {
        m_ranking->setChart([survey = m_survey, most = m_count->currentData().toInt()](auto&&...) {
            return fixedChart(rankingChart(*survey, most));
        });
    }

    void showInput() {
        m_detail->setChart(
            [survey = m_survey, input = m_input->currentIndex()](auto&&...) { return targetChart(*survey, input); });
    }

    LinkedCard* m_ranking;
    LinkedCard* m_detail;
    QComboBox* m_count;
    Chooser* m_input;
};

class PairsView final : public DataView {
public:
    explicit PairsView(Document& document)
        : DataView(document, tr("Pairs"), tr("How the columns correlate, and any two against each other")),
          m_matrix(addCard("correlations")), m_scatter(addCard("scatter")), m_count(makeCountMenu("correlatedCount")),
          m_axes{new Chooser("scatterX", tr("The column or component along the bottom")),
                 new Chooser("scatterY", tr("The column or component up the side"))} {
        addControl(m_count);
        for (const int axis : {0, 1}) {
            addControl(makeLabel(TextRole::Muted, axis == 0 ? tr("X") : tr("Y")));
            addControl(m_axes[axis]);
            connect(m_axes[axis], &QComboBox::activated, this, &PairsView::showScatter);
        }
        connect(m_count, &QComboBox::activated, this, &PairsView::showMatrix);
        connect(&m_matrix->view(), &ChartView::cellClicked, this, [this](int, int row, int column) {
            const QStringList names = std::get<Plot>(m_matrix->view().spec().panels.front().content).x.categories;
            m_axes[0]->choose(m_axes[0]->findText(names[column]));
            m_axes[1]->choose(m_axes[1]->findText(names[row]));
            showScatter();
        });
    }

    [[nodiscard]] bool suits(const Survey& survey) const override { return variableCount(*survey.data) > 1; }

private:
    void fill() override {
        constexpr int mostComponents = 10;
        const Dataset& shown = *m_survey->data;
        const std::vector<int>& ranking = m_survey->ranking;
        const int variables = variableCount(shown);
        QStringList names = variableNames(shown, variables);
        for (int k = 1; k <= std::min(mostComponents, int(ranking.size())); ++k)
            names << tr("Component %1").arg(k);
        // The two best inputs, those with many values first, or else the first column and the last.
        std::vector<int> usual = ranking;
        std::ranges::stable_partition(usual, [&](int input) {
            const ColumnSummary& column = m_survey->summary.inputs[input];
            const double range = column.most - column.least;
            return !shown.schema.inputs[input].categorical() && (range > 10 || range != std::floor(range));
        });
        if (usual.size() < 2)
            usual = {usual.empty() ? 0 : usual.front(), variables - 1};
        for (const int axis : {0, 1})
            m_axes[axis]->setItems(names, usual[axis]);
        m_count->setVisible(variables > usualColumnsShown);
        showMatrix();
        showScatter();
    }

    void showMatrix() {
        m_matrix->setChart([survey = m_survey, most = m_count->currentData().toUInt()](const Control& control, auto&&) {
            return fixedChart(correlationChart(*survey, correlate(*survey, most, control)));
        });
    }

    void showScatter() {
        m_scatter->setChart([survey = m_survey, across = m_axes[0]->currentIndex(), up = m_axes[1]->currentIndex()](
                                const Control& control, auto&&) { return scatterChart(*survey, across, up, control); });
    }

    LinkedCard* m_matrix;
    LinkedCard* m_scatter;
    QComboBox* m_count;
    std::array<Chooser*, 2> m_axes;
};

class MapView final : public DataView {
public:
    explicit MapView(Document& document)
        : DataView(document, tr("Map"), tr("The samples as the network sees them, before and after learning")),
          m_left(addCard("map")), m_right(addCard("secondMap")),
          m_stage(new Chooser(
              "mapStage",
              tr("The place in the network from which the samples are seen. After a run, any of its layers"))),
          m_method(new Chooser("mapMethod", tr("How the samples are laid in a plane"))),
          m_images(new QCheckBox(tr("Images"))) {
        m_method->setItems({tr("Principal components"), tr("Neighbours (t-SNE)")}, 0);
        m_method->setMinimumContentsLength(15);
        m_images->setObjectName("mapImages");
        m_images->setToolTip(tr("Show some of the samples at their places"));
        m_images->setChecked(true);
        for (QWidget* control :
             std::initializer_list<QWidget*>{m_images, makeLabel(TextRole::Muted, tr("Seen from")), m_stage, m_method})
            addControl(control);
        m_stage->setMinimumContentsLength(6);
        for (Chooser* menu : {m_stage, m_method})
            connect(menu, &QComboBox::activated, this, &MapView::showMaps);
        connect(m_images, &QCheckBox::clicked, this, &MapView::showMaps);
        connect(&document, &Document::shownChanged, this, [this] {
            if (m_survey && m_survey->data == m_document.data() && shownModel() != m_model)
                fill();
        });
    }

    [[nodiscard]] bool suits(const Survey& survey) const override { return !survey.ranking.empty(); }

private:
    [[nodiscard]] std::shared_ptr<const Model> shownModel() const {
        const RunPointer& run = m_document.shown();
        const auto assessment = !run ? nullptr : showsPruned(run->result) ? run->result.pruned : run->result.fitted;
        return assessment ? assessment->model() : nullptr;
    }

    void fill() override {
        m_model = shownModel();
        const int layers = m_model ? int(m_model->layers.size()) : 0;
        QStringList stages{tr("Inputs")};
        for (int layer = 1; layer <= layers; ++layer)
            stages << tr("Layer %1").arg(layer);
        if (m_model && m_survey->data->schema.outputs() > 2)
            stages << tr("Readout");
        m_stage->setItems(stages, layers);
        m_images->setVisible(m_survey->data->schema.image.has_value());
        showMaps();
    }

    void showMaps() {
        if (!m_survey)
            return;
        const auto showMap = [this](LinkedCard& card, const Viewpoint& viewpoint) {
            const MapOptions options{viewpoint, m_method->currentIndex() == 1, m_images->isChecked()};
            card.setChart([survey = m_survey, options](const Control& control, const auto& onFrame) {
                return sampleMap(survey->data, options, control, [&](RowChartPointer frame) {
                    onFrame(std::move(frame));
                    QThread::msleep(10); // A small map would settle too quickly to be followed.
                });
            });
        };
        const size_t depth = m_stage->currentIndex();
        const Viewpoint viewpoint{depth > 0 ? m_model : nullptr, depth};
        for (LinkedCard* card : {m_left, m_right})
            card->clear(tr("Working…"));
        if (depth > 0 && depth <= m_model->layers.size() && learnsWithin(*m_model, depth)) {
            showMap(*m_left, {m_model, depth, true});
            showMap(*m_right, viewpoint);
            return;
        }
        showMap(*m_left, viewpoint);
        m_right->setChart([survey = m_survey, viewpoint](const Control& control, auto&&) {
            return fixedChart(screeChart(*survey->data, viewpoint, control));
        });
    }

    std::shared_ptr<const Model> m_model;
    LinkedCard* m_left;
    LinkedCard* m_right;
    Chooser* m_stage;
    Chooser* m_method;
    QCheckBox* m_images;
};

class MissingView final : public DataView {
public:
    explicit MissingView(Document& document)
        : DataView(document, tr("Missing"), tr("Where the gaps are")), m_card(addCard("missing")) {}

    [[nodiscard]] bool suits(const Survey& survey) const override {
        return survey.summary.missing > 0 || survey.summary.rowsWithoutTarget > 0;
    }

private:
    void fill() override {
        m_card->setChart([survey = m_survey](auto&&...) { return missingChart(*survey); });
    }

    LinkedCard* m_card;
};

class TimeView final : public DataView {
public:
    explicit TimeView(Document& document)
        : DataView(document, tr("Time"), tr("A column against time, or in the order of the rows")),
          m_card(addCard("time")), m_column(new Chooser("timeColumn", tr("The column to follow"))) {
        m_column->setMinimumContentsLength(20);
        addControl(makeLabel(TextRole::Muted, tr("Column")));
        addControl(m_column);
        connect(m_column, &QComboBox::activated, this, &TimeView::showColumn);
    }

    [[nodiscard]] bool suits(const Survey& survey) const override {
        return !survey.data->schema.image && variableCount(*survey.data) > 0;
    }

private:
    void fill() override {
        const Dataset& shown = *m_survey->data;
        const auto isQuantity = [&](int input) {
            return !m_survey->dates[input] && !shown.schema.inputs[input].categorical();
        };
        const auto best = std::ranges::find_if(m_survey->ranking, isQuantity);
        const bool byTarget = shown.schema.task == Task::Regression || best == m_survey->ranking.end();
        m_column->setItems(variableNames(shown, variableCount(shown)),
                           byTarget ? std::min(shown.columns(), variableCount(shown) - 1) : *best);
        showColumn();
    }

    void showColumn() {
        m_card->setChart([survey = m_survey, variable = m_column->currentIndex()](auto&&...) {
            return timeChart(*survey, variable);
        });
    }

    LinkedCard* m_card;
    Chooser* m_column;
};

} // namespace

std::vector<DataView*> makeDataViews(Document& document) {
    return {new ColumnsView(document), new ClassesView(document), new TargetView(document), new PairsView(document),
            new MapView(document),     new MissingView(document), new TimeView(document)};
}

} // namespace hebb
