#include "ui/pages/learn/score_panel.h"

#include "core/study/metrics.h"
#include "ui/results/chart_words.h"
#include "ui/results/score_text.h"
#include "ui/theme/parts.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include <algorithm>

namespace hebb {
namespace {

constexpr int barSteps = 1000;

struct Rival {
    QString name;
    double score = 0;
};

QString numberText(Task task, double score) {
    return scoreText(task, {score}).remove("RMSE ");
}

/// The plain ELM of the same width, if the sweep has scored it on every split.
std::optional<double> plainScore(const RunResult& result) {
    if (!result.sweep || result.settings.model.method == Method::Elm)
        return std::nullopt;
    const Sweep& sweep = *result.sweep;
    const auto isPlain = [](const Variant& variant) { return variant.model.method == Method::Elm && !variant.pruning; };
    const size_t size = std::ranges::find(sweep.sizes, result.settings.model.method == Method::Auto
                                                           ? result.settings.model.nodes.value_or(0)
                                                           : result.settings.model.width()) -
                        sweep.sizes.begin();
    if (size == sweep.sizes.size() || std::ranges::count_if(sweep.variants, isPlain) != 1)
        return std::nullopt;
    const Spread spread = sweep.spread(std::ranges::find_if(sweep.variants, isPlain) - sweep.variants.begin(), size);
    return size_t(spread.count) == sweep.splits() ? std::optional(spread.mean) : std::nullopt;
}

std::vector<Rival> rivalsOf(const RunResult& result, const Assessment& headline) {
    std::vector<Rival> rivals;
    const Assessment* other = (&headline == result.fitted.get() ? result.pruned : result.fitted).get();
    if (other != nullptr)
        rivals.push_back({other == result.pruned.get() ? ScorePanel::tr("Pruned") : ScorePanel::tr("Not pruned"),
                          spreadOf(other->scores).mean});
    if (const std::optional<double> plain = plainScore(result))
        rivals.push_back({QString::fromStdString(infoOf(Method::Elm).label), *plain});
    if (!headline.baselines.empty())
        rivals.push_back({result.schema->forecast                   ? ScorePanel::tr("Last known value")
                          : result.schema->task == Task::Regression ? ScorePanel::tr("Always the mean")
                                                                    : ScorePanel::tr("Commonest class"),
                          spreadOf(headline.baselines).mean});
    if (!headline.seasonalBaselines.empty())
        rivals.push_back(
            {ScorePanel::tr("Same as %1").arg(seasonText(headline)), spreadOf(headline.seasonalBaselines).mean});
    return rivals;
}

} // namespace

ScorePanel::ScorePanel(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_caption(makeLabel(TextRole::Note)),
      m_score(makeLabel(TextRole::Headline)), m_spread(makeParagraph(TextRole::Note, "scoreSpread")),
      m_note(makeParagraph(TextRole::Muted, "scoreNote")), m_run(new QPushButton(tr("Run"))) {
    setObjectName("scorePanel");
    m_caption->setObjectName("scoreCaption");
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_score->setObjectName("score");
    m_score->setFixedHeight(m_score->fontMetrics().ascent() + 2); // Digits need no room under them.
    m_run->setObjectName("firstRun");
    m_run->setToolTip(tr("Learn, sweep sizes and prune (F5)"));
    m_run->setMinimumSize(7 * fontMetrics().height(), 2 * fontMetrics().height());
    setButtonRole(*m_run, ButtonRole::Primary);

    auto* headline = new QHBoxLayout;
    headline->setSpacing(10);
    headline->addWidget(m_score);
    headline->addWidget(m_spread, 1);
    auto* table = new QGridLayout;
    table->setVerticalSpacing(2);
    table->setHorizontalSpacing(8);
    table->setColumnStretch(1, 1);
    for (int index = 0; Row & row : m_rows) {
        row = {makeLabel(TextRole::Note), new QProgressBar, makeLabel(TextRole::Label)};
        row.name->setObjectName(QString("rival%1").arg(index + 1));
        row.value->setObjectName(QString("rivalScore%1").arg(index + 1));
        row.bar->setRange(0, barSteps);
        row.bar->setTextVisible(false);
        row.bar->setFixedHeight(8);
        row.bar->setMinimumWidth(20);
        table->addWidget(row.name, index, 0);
        table->addWidget(row.bar, index, 1);
        table->addWidget(row.value, index++, 2, Qt::AlignRight);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addStretch();
    column->addWidget(m_caption);
    column->addLayout(headline);
    column->addLayout(table);
    m_note->setContentsMargins(0, 0, 0, 6);
    column->addWidget(m_note);
    column->addWidget(m_run, 0, Qt::AlignLeft);
    column->addStretch();

    connect(m_run, &QPushButton::clicked, this, [this] { m_document.startRun({true, true, true}); });
    connect(&document, &Document::shownChanged, this, &ScorePanel::showRun);
    showRun();
}

void ScorePanel::showRun() {
    const RunPointer& run = m_document.shown();
    const Assessment* assessment =
        !run ? nullptr : (showsPruned(run->result) ? run->result.pruned : run->result.fitted).get();
    const bool scored = assessment != nullptr && !assessment->scores.empty();
    const bool live = run && run == m_document.live();
    m_run->setVisible(!run);
    m_note->setVisible(!scored);
    for (QWidget* each : {m_caption, m_score, m_spread})
        each->setVisible(scored);
    if (scored) {
        const RunResult& result = run->result;
        if (std::exchange(m_scored, {result.fitted, result.pruned, result.sweep}) != m_scored)
            showScores(result, *assessment);
        return;
    }
    m_scored = {};
    m_score->clear();
    setToolTip({});
    for (const Row& row : m_rows)
        for (QWidget* each : std::initializer_list<QWidget*>{row.name, row.bar, row.value})
            each->hide();
    const bool target = !run || !run->result.schema || run->result.schema->task != Task::None;
    m_note->setText(!run      ? tr("This network has not learned anything yet. Run it, and watch it learn.")
                    : !target ? tr("This data has no target, so there is no score.")
                    : !run->result.stages.fit && !run->result.stages.prune
                        ? tr("This run only compares sizes: its scores are in the plot.")
                    : live ? tr("Learning. Its score on rows that it has not seen will stand here.")
                           : tr("The run ended before it was scored."));
}

void ScorePanel::showScores(const RunResult& result, const Assessment& assessment) {
    const Task task = result.schema->task;
    const Spread spread = spreadOf(assessment.scores);
    const QString rows = result.schema->image ? tr("images") : tr("rows");
    const QString what = task == Task::Regression ? tr("Error (RMSE)") : tr("Correct");
    m_caption->setText(&assessment == result.pruned.get()
                           ? tr("%1 on unseen %2, with %3 nodes").arg(what, rows, scoredNodes(assessment))
                           : tr("%1 on %2 that it has not seen").arg(what, rows));
    m_score->setText(numberText(task, spread.mean));
    QStringList beside;
    if (spread.count > 1)
        beside << tr("± %1 over %2 splits")
                      .arg(task == Task::Regression ? QString::number(spread.deviation, 'g', 2)
                                                    : QString::number(100 * spread.deviation, 'f', 1))
                      .arg(spread.count);
    if (const std::optional<double> balanced = balancedAccuracyIfUnequal(assessment.predictions))
        beside << tr("balanced %1").arg(numberText(task, *balanced));
    m_spread->setText(beside.join('\n'));
    setToolTip(plainToolTip(
        (QStringList(tr("Scored on %1.").arg(QString::fromStdString(result.protocol))) + scoreRemarks(task, assessment))
            .join(' ')));

    const std::vector<Rival> rivals = rivalsOf(result, assessment);
    double full = task == Task::Regression ? std::max(spread.mean, 1e-300) : 1;
    for (const Rival& rival : rivals)
        full = std::max(full, rival.score);
    for (size_t index = 0; index < m_rows.size(); ++index) {
        const Row& row = m_rows[index];
        for (QWidget* each : std::initializer_list<QWidget*>{row.name, row.bar, row.value})
            each->setVisible(index < rivals.size());
        if (index >= rivals.size())
            continue;
        row.name->setText(rivals[index].name);
        row.bar->setAccessibleName(rivals[index].name);
        row.bar->setValue(int(barSteps * std::fmin(1, rivals[index].score / full)));
        row.value->setText(numberText(task, rivals[index].score));
    }
}

} // namespace hebb
