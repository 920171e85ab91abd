#include "core/base/error.h"
#include "core/data/column_sums.h"
#include "core/data/preprocessor.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hebb {
namespace {

constexpr size_t tailRows = 4096;
/// Only a column that reaches so many standard deviations from its mean can have heavy tails or a stray value.
constexpr double farDeviations = 3.5;

/// Lets a feature take values somewhat beyond this range.
void setRange(Feature& feature, double least, double most) {
    feature.least = least - rangeMargin * (most - least);
    feature.most = most + rangeMargin * (most - least);
}

class Learner {
public:
    Learner(const Dataset& data, RowSpan rows, Scaling scaling, const Control& control)
        : m_data(data), m_rows(rows), m_scaling(scaling), m_sums(columnSums(data, rows, control)) {
        for (int column = 0; column < data.columns(); ++column)
            if (!std::isfinite(m_sums[column].squares))
                throw InputError(concat("The column ", inQuotes(data.schema.inputs[column].name),
                                        " holds values too large to compute with (beyond about 1e150)."));
    }

    std::vector<Feature> ofImages() {
        ColumnSums means;
        double variance = 0;
        Feature pixel;
        for (const ColumnSums& sums : m_sums) {
            means.add(sums.mean());
            variance += sums.variance() / double(m_sums.size());
        }
        setRange(pixel, std::ranges::min(m_sums, {}, &ColumnSums::least).least,
                 std::ranges::max(m_sums, {}, &ColumnSums::most).most);
        for (const ColumnSums& sums : m_sums) {
            const double spread = std::sqrt(m_scaling != Scaling::Each ? variance
                                            : isConstant(sums)         ? 0
                                                                       : sums.variance());
            pixel.mean = m_scaling == Scaling::OneMean ? means.mean() : sums.mean();
            pixel.scale = spread > 0 ? 1 / spread : 0;
            m_features.push_back(pixel);
            ++pixel.column;
        }
        return std::move(m_features);
    }

    std::vector<Feature> ofTable() {
        for (int column = 0; column < m_data.columns(); ++column)
            if (m_data.schema.inputs[column].categorical())
                addCategories(column);
            else
                addNumber(column);
        return std::move(m_features);
    }

private:
    [[nodiscard]] bool isConstant(const ColumnSums& sums) const {
        const double rounding = std::holds_alternative<MatrixF>(m_data.values) ? 3e-7 : 1e-14;
        return std::sqrt(sums.variance()) <= rounding * std::abs(sums.mean());
    }

    /// A feature of 0 and 1, if this share of ones leaves both. Standardising it would inflate a rare one.
    void addSwitch(Feature feature, double share) {
        if (share <= 0 || share >= 1)
            return;
        feature.mean = share;
        feature.scale = m_scaling == Scaling::Each ? 1 / std::sqrt(share * (1 - share)) : 1;
        m_features.push_back(feature);
    }

    /// A column with one value and gaps is a check box: it needs this feature under any scaling.
    void addGaps(Feature number, double present, bool constant) {
        number.category = Feature::gap;
        if (m_scaling != Scaling::Each || constant)
            addSwitch(number, 1 - present / double(m_rows.size()));
    }

    void addCategories(int column) {
        const ColumnSums& sums = m_sums[column];
        // Categories that new rows bring come after the known ones, and count as gaps.
        addGaps({.column = column, .most = sums.most, .tolerance = 0}, sums.count, sums.least == sums.most);
        for (size_t category = 0; category < sums.categories.size(); ++category)
            addSwitch({column, int(category)}, sums.categories[category] / std::max(1.0, sums.count));
    }

    void addNumber(int column) {
        ColumnSums sums = m_sums[column];
        if (isConstant(sums))
            return addGaps({column}, sums.count, true);
        if (const Column& asked = m_data.schema.inputs[column]; asked.bins > 0 || asked.clippedShare > 0) {
            std::vector<double> sorted = sampleOf(column);
            std::ranges::sort(sorted);
            return asked.bins > 0 ? addBins(column, sorted, asked.bins)
                                  : addClipped(column, std::move(sorted), asked.clippedShare);
        }
        const bool reachesFar =
            std::max(sums.most - sums.mean(), sums.mean() - sums.least) > farDeviations * std::sqrt(sums.variance());
        std::vector<double> sample;
        Tails tails{sums.least, sums.most};
        if (m_scaling != Scaling::Each && reachesFar && !sums.binary)
            tails = tailsOf(sample = sampleOf(column));

        double present = sums.count;
        if (tails.least > sums.least || tails.most < sums.most) {
            const size_t strays =
                std::erase_if(sample, [&](double value) { return value < tails.least || value > tails.most; });
            present -= double(strays);
            sums = sumsOf(sample);
        }
        Feature feature{column};
        setRange(feature, tails.least, tails.most);
        if (m_scaling != Scaling::Each)
            feature.tolerance = tails.reach() - (feature.most - tails.most);
        addGaps(feature, present, false);
        if (sums.binary)
            return addSwitch(feature, sums.mean());
        addStandardised(feature, sums);
        if (!tails.compression)
            return;
        feature.origin = tails.compression->origin;
        feature.unit = tails.compression->unit;
        std::ranges::transform(sample, sample.begin(), *tails.compression);
        // The logarithm is steepest at its origin, so it must not go on past an end of the range that lies there.
        feature.least = feature.origin == tails.least ? tails.least : feature.least;
        feature.most = feature.origin == tails.most ? tails.most : feature.most;
        addStandardised(feature, sumsOf(sample));
    }

    void addClipped(int column, std::vector<double> sorted, double share) {
        const size_t cut = std::min(size_t(share * double(sorted.size())), (sorted.size() - 1) / 2);
        const Feature feature{.column = column, .least = sorted[cut], .most = sorted[sorted.size() - 1 - cut]};
        addGaps(feature, m_sums[column].count, feature.least == feature.most);
        for (double& value : sorted)
            value = std::clamp(value, feature.least, feature.most);
        if (feature.least < feature.most)
            addStandardised(feature, sumsOf(sorted));
    }

    /// Equal values share a bin, so there may be fewer than were asked for. An edge lies halfway between two values,
    /// where rounding cannot move either across it. A missing number is in no bin.
    void addBins(int column, const std::vector<double>& sorted, int bins) {
        const double weight = m_sums[column].count / double(m_rows.size()) / double(sorted.size());
        double edge = -INFINITY;
        for (auto first = sorted.begin(); first != sorted.end(); --bins) {
            const auto even = first + std::max<std::ptrdiff_t>(1, (sorted.end() - first) / bins);
            auto end = std::upper_bound(first, sorted.end(), even[-1]);
            // A run of equal values that reaches the top would leave a single bin.
            if (const auto run = std::lower_bound(first, end, even[-1]); end == sorted.end() && bins > 1 && run > first)
                end = run;
            Feature bin{.column = column, .category = Feature::gap, .least = edge, .tolerance = 0};
            if (end != sorted.end()) {
                edge = std::max(std::midpoint(end[-1], *end), std::nextafter(end[-1], *end));
                bin.most = std::nextafter(edge, end[-1]);
            }
            const size_t before = m_features.size();
            addSwitch(bin, 1 - weight * double(end - first));
            if (m_features.size() > before)
                m_features.back().scale *= -1;
            first = end;
        }
    }

    void addStandardised(Feature feature, const ColumnSums& sums) {
        feature.mean = sums.mean();
        feature.scale = 1 / std::sqrt(sums.variance());
        m_features.push_back(feature);
    }

    static ColumnSums sumsOf(const std::vector<double>& values) {
        ColumnSums sums;
        for (const double value : values)
            sums.add(value);
        return sums;
    }

    /// A column's values in evenly spaced rows, with its extremes.
    std::vector<double> sampleOf(int column) {
        if (m_sampleRows.empty()) {
            m_sampleRows.resize(std::min({m_rows.size(), tailRows, size_t(8) * m_data.blockRows()}));
            for (size_t index = 0; index < m_sampleRows.size(); ++index)
                m_sampleRows[index] = m_rows[index * m_rows.size() / m_sampleRows.size()];
            if (m_data.stored)
                m_storedSample = m_data.withRows(m_sampleRows, [](const auto& values, RowSpan places) -> MatrixD {
                    return values(places, Eigen::indexing::all).template cast<double>();
                });
        }
        std::vector<double> values(m_sampleRows.size());
        for (Index index = 0; index < std::ssize(values); ++index)
            values[index] = m_data.stored ? m_storedSample(index, column) : m_data.value(m_sampleRows[index], column);
        std::erase_if(values, [](double value) { return std::isnan(value); });
        for (const double extreme : {m_sums[column].least, m_sums[column].most})
            if (std::ranges::find(values, extreme) == values.end())
                values.push_back(extreme);
        return values;
    }

    const Dataset& m_data;
    RowSpan m_rows;
    Scaling m_scaling;
    std::vector<ColumnSums> m_sums;
    Rows m_sampleRows;      ///< Chosen once a column needs them.
    MatrixD m_storedSample; ///< Their values, where the data is not a matrix in memory.
    std::vector<Feature> m_features;
};

} // namespace

Preprocessor Preprocessor::learn(const Dataset& data, RowSpan rows, Scaling scaling, const Control& control) {
    Learner learner(data, rows, scaling, control);
    std::vector<Feature> features = data.schema.image ? learner.ofImages() : learner.ofTable();
    if (std::ranges::none_of(features, [](const Feature& feature) { return feature.scale != 0; }))
        throw InputError(concat(data.name, " has no usable input column: ",
                                data.columns() == 0
                                    ? "all are left out, or are the target. " + joinList(data.notes, " ")
                                    : "each is constant or empty in the training rows."));
    return Preprocessor(std::move(features));
}

} // namespace hebb
