#pragma once

#include "core/data/dataset.h"
#include "core/data/row_source.h"
#include "core/data/tails.h"

namespace hebb {

/// Inputs are clamped to so many standard deviations, which keeps a wild new value finite in float.
inline constexpr double farthestInput = 1e6;

/// A model follows a trend for this share of the training range beyond it, and no further.
inline constexpr double rangeMargin = 0.5;

/// One input of the network: (value - mean) * scale. The value is a number of the column, or 1 or 0 for whether the row
/// has a certain category, or a gap. A missing number, and a category that no training row had, give 0.
struct Feature {
    static constexpr int number = -1;
    static constexpr int gap = -2;

    int column = 0;
    int category = number;
    double mean = 0;
    double scale = 1;

    // A number is first clamped to this range. If that moves it by more than the tolerance, it counts as missing.
    double least = -INFINITY;
    double most = INFINITY;
    double tolerance = INFINITY;
    // With a unit it is then compressed: see SignedLog.
    double origin = 0;
    double unit = 0;

    /// A bin is a gap with its sign turned: it marks the numbers that are within its range.
    [[nodiscard]] bool isBin() const { return category == gap && scale < 0; }
};

/// How inputs are brought to one scale.
enum class Scaling {
    /// Tables: numbers are standardised, and one-hot and 0/1 columns only centred. A column with gaps also gets a
    /// feature
    /// that marks them, and one with heavy tails its logarithm. Images keep every pixel, less the mean image, over one
    /// standard deviation for all.
    Tuned,
    OneMean, ///< The same, but images lose one mean for all pixels, so that a patch is the same wherever it lies.
    Each,    ///< Every feature is standardised, and that is all.
};

/// Turns rows of a data set into inputs of the network. Learned from training rows, then frozen.
class Preprocessor {
public:
    Preprocessor() = default;
    /// The features of a column are adjacent, and columns and categories are in order.
    explicit Preprocessor(std::vector<Feature> features);

    /// Constant columns of a table are dropped. Throws InputError if no column varies.
    [[nodiscard]] static Preprocessor learn(const Dataset& data, RowSpan rows, Scaling scaling = Scaling::Tuned,
                                            const Control& control = {});

    [[nodiscard]] const std::vector<Feature>& features() const { return m_features; }
    [[nodiscard]] Index width() const { return Index(m_features.size()); }
    /// "horsepower", "sex = F", "age is missing", "log income".
    [[nodiscard]] std::vector<std::string> names(const Schema& schema) const;

    /// rows.size() x width().
    [[nodiscard]] MatrixF apply(const Dataset& data, RowSpan rows) const;
    /// The same, on demand. This, the data and the rows must outlive the source.
    [[nodiscard]] RowSource source(const Dataset& data, RowSpan rows) const;

private:
    std::vector<Feature> m_features;
    std::vector<std::pair<Index, Index>> m_categoryRuns; ///< First and end feature of each categorical column.
    std::vector<int> m_numbers;                          ///< The other features.
    VectorF m_pixelMeans; ///< Set when feature i is the number in column i, and no byte is out of its range.
    VectorF m_pixelScales;
};

} // namespace hebb
