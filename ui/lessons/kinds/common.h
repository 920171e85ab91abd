#pragma once

#include "core/data/row_source.h"
#include "core/math/activation.h"
#include "ui/lessons/kinds/kinds.h"
#include "ui/lessons/material/generators.h"
#include "ui/lessons/text/markup.h"

#include <QLineF>
#include <QStringList>

// Data, controls and pieces of charts that several lessons share.
namespace hebb {

/// Generated data is the same under every seed, so that a new seed shows what the weights alone change.
[[nodiscard]] Random dataStream();

/// Steps a second: a few at first, so that each can be followed, and then more and more, up to `fastest`.
[[nodiscard]] double easedPace(int position, double fastest);

/// Measurements over the whole of a run. They thin out as it grows, and the latest is always kept.
class History {
public:
    explicit History(int every = 1) : m_every(every) {}

    /// Whether measurements at this position would be kept once later ones come.
    [[nodiscard]] bool due(int position) const { return position % m_every == 0; }
    [[nodiscard]] int untilDue(int position) const { return m_every - position % m_every; }
    void add(int position, std::vector<double> values);

    [[nodiscard]] double latest(size_t measure) const { return m_rows.back().second[measure]; }
    /// The series, with one measure over time as its points.
    [[nodiscard]] Series line(size_t measure, Series series) const;
    /// The series, with the path in the plane of this measure and the next.
    [[nodiscard]] Series path(size_t measure, Series series) const;
    /// It has room for `length` steps, and doubles whenever the run outgrows it.
    [[nodiscard]] Axis timeAxis(const QString& title, int length) const;

private:
    int m_every;
    std::vector<std::pair<int, std::vector<double>>> m_rows;
};

/// The bundled MNIST digits, read once.
[[nodiscard]] const Dataset& digits();
/// So many of them, from 0 (blank) to 1.
[[nodiscard]] MatrixF digitRows(Index first, Index count);

enum class Images { Digits, Pagoda, Flower, Own };

/// The pagoda stands in for the user's own photograph until there is one, with a warning.
[[nodiscard]] MatrixF photograph(Images images, const LessonState& state);
[[nodiscard]] std::optional<Warning> missingPhotograph(Images images, const LessonState& state);
/// The setting that shows the user's photograph.
[[nodiscard]] OptionValues ownPhotograph();

template <class Settings>
[[nodiscard]] BoundKnob<Settings> imagesKnob(Images Settings::* field) {
    return listKnob(
        field, {"images", "Images", "Handwritten digits, or a photograph to cut patches from."},
        {{"digits", Images::Digits}, {"pagoda", Images::Pagoda}, {"flower", Images::Flower}, {"your own", Images::Own}},
        {.restarts = true, .makesData = true});
}

template <class Settings>
[[nodiscard]] BoundKnob<Settings> centringKnob(bool Settings::* field, KnobTraits traits) {
    return listKnob(field, {"centring", "Centring", "Whether the mean is taken off each sample before a node sees it."},
                    {{"on", true}, {"off", false}}, traits);
}

template <class Settings>
[[nodiscard]] BoundKnob<Settings> activationKnob(Activation Settings::* field, KnobTraits traits = {}) {
    return listKnob(field, {"activation", "Activation", "The curve f that turns a node's response into its output."},
                    {{"ReLU", Activation::Relu}, {"sigmoid", Activation::Sigmoid}, {"tanh", Activation::Tanh}}, traits);
}

template <class Settings>
[[nodiscard]] BoundKnob<Settings> shapeKnob(double Settings::* field, bool restarts) {
    return sliderKnob(
        field,
        {"shape", "Shape k",
         "The shape k of the Weber (Weibull) target: 1 is the exponential, less is sparser, and 3 is a bell."},
        0.4, 4, {.log = true, .restarts = restarts});
}

/// Sprays points of the class `label` along a drag. The right button or a negative label erases those near it.
void paintOrErase(PointList& points, const Stroke& stroke, int label);

/// A square plot of all the places where a point may lie.
[[nodiscard]] Plot planePlot();
/// The points, in grey.
[[nodiscard]] Series dotsOf(const PointList& points);
[[nodiscard]] Series unitCircle(QPointF centre = {});
/// The point that a lesson's step learns from, which depends only on the seed and the step. There must be some.
[[nodiscard]] QPointF pointAt(const PointList& points, int seed, int step);

/// Pieces of a formula or of a line of numbers, with wide spaces between them.
[[nodiscard]] QString spaced(const QStringList& pieces);
/// A symbol, set as mathematics, and its value.
[[nodiscard]] QString equals(const QString& symbol, const QString& value);
/// "(0.25, −1.00)".
[[nodiscard]] QString pairText(QPointF point, int decimals = 2);

/// A number with so many decimals and a true minus sign; one too large for that, in powers of ten.
[[nodiscard]] QString fixed(double value, int decimals = 2);
[[nodiscard]] QString percent(double share, int decimals = 1);

/// One image a row.
[[nodiscard]] Tiles tilesOf(const QString& title, const ViewF& rows, ImageShape shape, ColourScale scale);

} // namespace hebb
