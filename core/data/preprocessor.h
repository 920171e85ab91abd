#pragma once

#include "core/data/dataset.h"
#include "core/data/row_source.h"

namespace hebb {

/// Inputs are clamped to so many standard deviations, which keeps a wild new value finite in float.
inline constexpr double farthestInput = 1e6;

/// One input of the network: (value - mean) * scale, where a category's value is 1 if the row has it and 0 if it has
/// another. A missing value, and a category that no training row had, give 0.
struct Feature {
    int column = 0;
    int category = -1; ///< -1 for a number.
    double mean = 0;
    double scale = 1;
};

/// Turns rows of a data set into inputs of the network. Learned from training rows, then frozen.
class Preprocessor {
public:
    Preprocessor() = default;
    /// The features of a column are adjacent, and columns and categories are in order.
    explicit Preprocessor(std::vector<Feature> features);

    /// Tables: numbers are standardised, one-hot and 0/1 columns only centred, and constant ones dropped. Images keep
    /// every pixel, less the mean image, over one standard deviation for all. `scaleEach` standardises every feature.
    /// Throws InputError if no column varies.
    [[nodiscard]] static Preprocessor learn(const Dataset& data, RowSpan rows, bool scaleEach = false,
                                            const Control& control = {});

    [[nodiscard]] const std::vector<Feature>& features() const { return m_features; }
    [[nodiscard]] Index width() const { return Index(m_features.size()); }
    /// "horsepower", "sex = F".
    [[nodiscard]] std::vector<std::string> names(const Schema& schema) const;

    /// rows.size() x width().
    [[nodiscard]] MatrixF apply(const Dataset& data, RowSpan rows) const;
    /// The same, on demand. This, the data and the rows must outlive the source.
    [[nodiscard]] RowSource source(const Dataset& data, RowSpan rows) const;

private:
    std::vector<Feature> m_features;
    std::vector<std::pair<Index, Index>> m_categoryRuns; ///< First and end feature of each categorical column.
    std::vector<int> m_numbers;                          ///< The other features.
    VectorF m_pixelMeans;                                ///< Set when feature i is the number in column i.
    VectorF m_pixelScales;
};

} // namespace hebb
