// Sanger's rule on digits or on patches of a photograph, and images rebuilt from the first k filters.
#include "core/base/error.h"
#include "core/layers/hebbian.h"
#include "core/layers/principal_axes.h"
#include "core/math/products.h"
#include "ui/lessons/kinds/common.h"

namespace hebb {
namespace filters_lesson {

constexpr int filterCount = 36;
constexpr int sampleCount = 2000;
constexpr int probeRows = 256;
constexpr int digitsShown = 8;
constexpr int kColour = 4; ///< Of filter k, which is marked in the error plot, and of its step.

/// What the filters learn from and are judged on.
struct ImageData {
    ImageShape tile;
    RowSource samples; ///< Less `mean`.
    VectorF mean;
    MatrixF probe;       ///< The first of the samples.
    double variance = 0; ///< The probe's sum of squares when centred: the unit of errors, with or without centring.
    MatrixF bestAxes;
    std::vector<double> bestErrors;
    // What is rebuilt: digits that were not learned from, or the patches that tile the photograph.
    MatrixF shown;
    MatrixF brightness; ///< Of each such patch, which is set aside and added back.
    Index across = 0;   ///< Patches in a row of the photograph; 0 for digits.
};

/// For each k, the squared error of x ≈ sum(y_j w_j) over the first k filters, in units of `variance`:
/// |X|^2 - 2 tr S + sum(G .* S), with S = Y'Y and G = W W'.
std::vector<double> rebuildErrors(const MatrixF& rows, const MatrixF& filters, double variance) {
    const MatrixF y = timesTransposed(rows, filters);
    const MatrixD s = transposedTimes(y, y).cast<double>();
    const MatrixD terms = rowGram(filters).cwiseProduct(s);
    const double energy = rows.squaredNorm();
    std::vector<double> errors;
    for (Index k = 1; k <= filters.rows(); ++k)
        errors.push_back(std::max(0.0, energy + terms.topLeftCorner(k, k).sum() - 2 * s.diagonal().head(k).sum()) /
                         variance);
    return errors;
}

struct Knobs {
    Images images = Images::Digits;
    int k = 12;
    std::optional<double> rate;
    bool centring = true;
    int patch = 8;

    static BoundKnobs<Knobs> declare() {
        return {imagesKnob(&Knobs::images),
                sliderKnob(&Knobs::k, {"k", "Filters used, k", "How many of the first filters rebuild the image."}, 1,
                           filterCount),
                listKnob(&Knobs::rate,
                         {"rate", "Rate",
                          "The first epoch's step, times the mean squared length of a sample. The safe rate is 0.3, "
                          "and less for an outlier."},
                         {{"0.01", 0.01}, {"safe", std::nullopt}, {"10", 10.0}}, {.restarts = true}),
                centringKnob(&Knobs::centring, {.restarts = true}),
                listKnob(&Knobs::patch, {"patch", "Patch side", "In pixels. It applies to photographs."},
                         {{"4", 4}, {"8", 8}, {"12", 12}, {"16", 16}}, {.folded = true, .restarts = true})};
    }
};

class FiltersLesson : public LessonOf<FiltersLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        // Patches take longer, since their components differ less in variance.
        const int factor = m_images->across > 0 ? 5 : 1;
        return {tr("Sample"), tr("Epoch"), sampleCount, easedPace(position(), 1500.0 * factor),
                6 * factor * sampleCount};
    }

    [[nodiscard]] Scene scene() const override {
        const MatrixF& filters = m_learner->weights();
        const int k = settings().k;
        const std::vector<double> errors = rebuildErrors(m_images->probe, filters, m_images->variance);
        Tiles tiles = tilesOf({}, filters, m_images->tile, ColourScale::Diverging);
        tiles.selected = k - 1;
        const MatrixF y = timesTransposed(nextSample(), filters);
        const QString terms = coloured(0, R"(y_1\mathbf{w}_1 + \ldots + y_k\mathbf{w}_k)");
        const QString rule = QString(R"($%1 = \eta\,y_k\,(\mathbf{x} - \hat{\mathbf{x}})$)")
                                 .arg(coloured(kColour, R"(\Delta\mathbf{w}_k)"));
        const QString formula =
            settings().centring
                ? tr(R"($\hat{\mathbf{x}} = \text{mean} + %1$, where $y_j = \mathbf{w}_j \cdot (\mathbf{x} - \text{mean})$)")
                : tr(R"($\hat{\mathbf{x}} = %1$, where $y_j = \mathbf{w}_j \cdot \mathbf{x}$)");
        QString sum;
        for (int j = 0; j < std::min(k, 3); ++j)
            sum += QString(R"( %1 %2\,\mathbf{w}_%3)")
                       .arg(QChar(y(0, j) < 0 ? u'−' : u'+'), fixed(std::abs(y(0, j))))
                       .arg(j + 1);
        return {
            {{{.id = "lesson-filters", .title = tr("The filters, in order"), .panels = {{tiles}}}, {0, 0, 0.44, 0.68}},
             {rebuiltChart(filters.topRows(k)), {0.44, 0, 0.56, 0.54}},
             {{.id = "rebuild-error", .title = tr("Reconstruction error"), .panels = {{errorPlot(errors)}}},
              {0.44, 0.54, 0.32, 0.46}},
             {{.id = "rebuild-history", .title = tr("Over time"), .panels = {{historyPlot()}}},
              {0.76, 0.54, 0.24, 0.46}},
             {{.id = "filter-step", .title = tr("The next step of filter %1").arg(k), .panels = {{stepTiles()}}},
              {0, 0.68, 0.44, 0.32}}},
            spaced({formula.arg(terms), rule}),
            spaced({QString(R"($\hat{\mathbf{x}} = %1%2$)")
                        .arg(settings().centring ? tr(R"(\text{mean})") + sum : sum.mid(y(0, 0) < 0 ? 1 : 3),
                             k > 3 ? R"( + \ldots)" : ""),
                    tr("With $k$ = %1 numbers for %2 pixels, the error is %3 of the variance.")
                        .arg(k)
                        .arg(filters.cols())
                        .arg(percent(errors[k - 1], 0))}),
            warning()};
    }

private:
    void configure(const Control& control) override {
        if (!(changes().picture || changed(&Knobs::images, &Knobs::patch, &Knobs::centring)))
            return;
        const bool centring = settings().centring;
        ImageData images;
        MatrixF samples;
        if (settings().images == Images::Digits) {
            images.tile = *digits().schema.image;
            samples = digitRows(0, sampleCount);
            images.shown = digitRows(sampleCount, digitsShown);
        } else {
            const int side = settings().patch;
            const MatrixF image = photograph(settings().images, state());
            images.tile = {side, side};
            samples = randomPatches(image, side, sampleCount, dataStream());
            images.shown = cutIntoPatches(image, side);
            images.across = image.cols() / side;
        }
        MatrixF centred = samples;
        images.brightness = MatrixF::Zero(images.shown.rows(), 1);
        if (images.across > 0) {
            centred.colwise() -= samples.rowwise().mean();
            if (centring)
                images.brightness = images.shown.rowwise().mean();
            images.shown.colwise() -= images.brightness.col(0);
        }
        const VectorF mean = columnMeans(centred).cast<float>();
        centred.rowwise() -= mean;
        images.variance = centred.topRows(probeRows).squaredNorm() + 1e-30;
        images.bestAxes = principalAxes(sourceOf(centred), filterCount, control).axes;
        if (images.bestAxes.rows() > 0)
            images.bestErrors = rebuildErrors(centred.topRows(probeRows), images.bestAxes, images.variance);
        if (centring)
            samples = std::move(centred);
        images.mean = mean * float(centring);
        images.probe = samples.topRows(probeRows);
        images.samples = sourceOf(std::move(samples));
        m_images = std::make_shared<ImageData>(std::move(images));
    }

    void restart(const Control& /*control*/) override {
        m_learner.emplace(Solver::Sanger, m_images->samples, filterCount, settings().rate, Random(state().seed));
        m_history = History(timing().length / 60);
        measure();
    }

    void measure() {
        m_history.add(int(m_learner->samplesSeen()),
                      rebuildErrors(m_images->probe, m_learner->weights(), m_images->variance / 100));
    }

    int learn(int steps, const Control& control) override {
        for (int taken = 0; taken < steps;) {
            const int piece = std::min(steps - taken, m_history.untilDue(position() + taken));
            const int done = learnUntilDiverging(piece, control);
            measure();
            taken += done;
            if (done < piece)
                return taken;
        }
        return steps;
    }

    int learnUntilDiverging(int steps, const Control& control) {
        if (tryToLearn(steps, control))
            return steps;
        int taken = 0; // Go up to the last sample before it diverges, so that the screen shows how.
        while (taken < steps && tryToLearn(1, control))
            ++taken;
        return taken;
    }

    /// False, with the filters unchanged, if the rule diverges.
    bool tryToLearn(int steps, const Control& control) {
        OnlineLearner next = *m_learner;
        try {
            next.step(steps, control);
        } catch (const InputError&) {
            return false;
        }
        m_learner = std::move(next);
        return true;
    }

    [[nodiscard]] MatrixF nextSample() const {
        return m_images->samples.read(m_learner->samplesSeen() % sampleCount, 1);
    }

    /// Filter k learns what the first k leave of the next sample.
    [[nodiscard]] Tiles stepTiles() const {
        const MatrixF filters = m_learner->weights().topRows(settings().k);
        const MatrixF x = nextSample();
        const MatrixF y = timesTransposed(x, filters);
        const MatrixF rebuilt = times(y, filters);
        MatrixF images(3, x.cols());
        images << x + m_images->mean, rebuilt + m_images->mean, y(0, settings().k - 1) * (x - rebuilt);
        Tiles tiles = tilesOf({}, images, m_images->tile, ColourScale::Diverging);
        tiles.captions = {tr("Next x"), tr("Rebuilt"), "Δw"};
        tiles.selected = 2;
        return tiles;
    }

    [[nodiscard]] Tiles picturesOf(const QString& title, MatrixF rows) const {
        rows.colwise() += m_images->brightness.col(0);
        rows = rows.cwiseMax(0).cwiseMin(1);
        if (m_images->across == 0)
            return tilesOf(title, rows, m_images->tile, ColourScale::Grey);
        const MatrixF image = joinPatches(rows, m_images->tile.width, m_images->across);
        return tilesOf(title, Eigen::Map<const MatrixF>(image.data(), 1, image.size()),
                       {int(image.cols()), int(image.rows())}, ColourScale::Grey);
    }

    [[nodiscard]] ChartSpec rebuiltChart(const ViewF& filters) const {
        MatrixF rebuilt = times(timesTransposed(MatrixF(m_images->shown.rowwise() - m_images->mean), filters), filters);
        rebuilt.rowwise() += m_images->mean;
        return {.id = "rebuilt",
                .title = tr("Reconstructed from the first k filters"),
                .panels = {{picturesOf(tr("Original"), m_images->shown)},
                           {picturesOf(tr("k = %1").arg(filters.rows()), rebuilt)}},
                .columns = m_images->across == 0 ? 1 : 2};
    }

    [[nodiscard]] Plot errorPlot(const std::vector<double>& errors) const {
        const auto lineOf = [](Series line, const std::vector<double>& shares) {
            for (const double share : shares)
                line.points.append({double(line.points.size() + 1), 100 * share});
            return line;
        };
        return {
            .x = {.title = tr("Filters used, k"), .integer = true, .least = 1, .most = filterCount},
            .y = {.title = tr("% of variance"), .least = 0, .most = 110},
            .series = {lineOf({.name = tr("Principal components"), .colour = inkColour, .dashed = true, .weight = 0.7},
                              state().hints ? m_images->bestErrors : std::vector<double>()),
                       lineOf({.name = tr("Sanger's filters"), .weight = 1.4}, errors)},
            .guides = {{Qt::Vertical, double(settings().k), {}, kColour}}};
    }

    [[nodiscard]] Plot historyPlot() const {
        return {.x = m_history.timeAxis(tr("Samples"), timing().length),
                .y = {.title = tr("% of variance"), .least = 0, .most = 110},
                .series = {m_history.line(settings().k - 1, {.weight = 1.4})}};
    }

    [[nodiscard]] std::optional<Warning> warning() const {
        if (halted())
            return Warning{tr("The filters blew up: at this rate each step overshoots. After %1 samples their length "
                              "has grown from 1 to %2, so learning has stopped.")
                               .arg(position())
                               .arg(fixed(m_learner->weights().rowwise().norm().maxCoeff(), 0)),
                           tr("Use a safe rate"), defaultsOf(&Knobs::rate)};
        if (m_images->bestAxes.rows() == 0)
            return Warning{tr("This photograph is all one shade, so there is nothing to learn."), tr("Use the digits"),
                           defaultsOf(&Knobs::images)};
        if (!settings().centring)
            return Warning{tr("Without centring, the first filter is spent on the mean image, so the same error takes "
                              "about one filter more."),
                           tr("Centre the data"), defaultsOf(&Knobs::centring)};
        if (m_images->tile.values() < filterCount)
            return Warning{tr("These patches vary in only %1 directions. The filters after those have nothing left to "
                              "learn, and stay noise.")
                               .arg(m_images->bestAxes.rows()),
                           tr("Use larger patches"), defaultsOf(&Knobs::patch)};
        return missingPhotograph(settings().images, state());
    }

    std::shared_ptr<const ImageData> m_images;
    std::optional<OnlineLearner> m_learner;
    History m_history; ///< The error for each k, in percent.
};

} // namespace filters_lesson

LessonKind filtersLesson() {
    return filters_lesson::FiltersLesson::kind("filters", ownPhotograph());
}

} // namespace hebb
