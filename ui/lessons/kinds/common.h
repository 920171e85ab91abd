#pragma once

#include "core/data/row_source.h"
#include "core/math/activation.h"
#include "ui/lessons/kinds/kinds.h"
#include "ui/lessons/material/generators.h"

#include <QLineF>

// Data, controls and pieces of charts that several lessons share.
namespace hebb {

/// Generated data is the same under every seed, so that a new seed shows what the weights alone change.
[[nodiscard]] Random dataStream();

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

/// A number with so many decimals and a true minus sign; one too large for that, in powers of ten.
[[nodiscard]] QString fixed(double value, int decimals = 2);
[[nodiscard]] QString percent(double share, int decimals = 1);

/// One image a row.
[[nodiscard]] Tiles tilesOf(const QString& title, const ViewF& rows, ImageShape shape, ColourScale scale);

} // namespace hebb
