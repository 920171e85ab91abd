#include "core/data/preprocessor.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/column_sums.h"
#include "core/math/kernels.h"

#include <algorithm>

namespace hebb {
namespace {

void addCategories(std::vector<Feature>& features, const ColumnSums& sums, int column, bool gaps, bool scaleEach) {
    for (size_t category = 0; category < sums.categories.size(); ++category)
        if (const double share = sums.categories[category] / sums.count; share > 0 && share < 1)
            features.push_back({column, int(category), share, scaleEach ? 1 / std::sqrt(share * (1 - share)) : 1});
        else if (share == 1 && gaps)
            features.push_back({column, int(category), 0, 1});
}

} // namespace

Preprocessor::Preprocessor(std::vector<Feature> features) : m_features(std::move(features)) {
    bool plain = true;
    for (Index index = 0; index < width(); ++index) {
        const Feature& feature = m_features[index];
        plain = plain && feature.category < 0 && feature.column == index;
        if (feature.category < 0)
            m_numbers.push_back(int(index));
        else if (index > 0 && m_features[index - 1].column == feature.column && !m_categoryRuns.empty())
            ++m_categoryRuns.back().second;
        else
            m_categoryRuns.emplace_back(index, index + 1);
    }
    if (!plain)
        return;
    m_pixelMeans.resize(width());
    m_pixelScales.resize(width());
    for (const Feature& feature : m_features) {
        m_pixelMeans[feature.column] = float(feature.mean);
        m_pixelScales[feature.column] = float(feature.scale);
    }
}

Preprocessor Preprocessor::learn(const Dataset& data, RowSpan rows, bool scaleEach, const Control& control) {
    const std::vector<ColumnSums> sums = columnSums(data, rows, control);
    double meanVariance = 0;
    for (const ColumnSums& column : sums)
        meanVariance += column.variance() / double(sums.size());

    const double rounding = std::holds_alternative<MatrixF>(data.values) ? 3e-7 : 1e-14;
    const bool image = data.schema.image.has_value();
    std::vector<Feature> features;
    for (int column = 0; column < data.columns(); ++column) {
        // A tick box has one value or none, and the gaps are all that it says. A gap gives 0, so the value gives 1.
        const bool gaps = sums[column].count > 0 && sums[column].count < double(rows.size());
        if (data.schema.inputs[column].categorical()) {
            addCategories(features, sums[column], column, gaps, scaleEach);
            continue;
        }
        const double mean = sums[column].mean();
        const double spread = std::sqrt(sums[column].variance());
        if (!std::isfinite(sums[column].squares))
            throw InputError(concat("The column \"", data.schema.inputs[column].name,
                                    "\" holds values too large to compute with (beyond about 1e150)."));
        const bool constant = spread <= rounding * std::abs(mean);
        if (image && !scaleEach)
            features.push_back({column, -1, mean, meanVariance > 0 ? 1 / std::sqrt(meanVariance) : 0});
        else if (!constant)
            features.push_back({column, -1, mean, sums[column].binary && !scaleEach ? 1 : 1 / spread});
        else if (image)
            features.push_back({column, -1, mean, 0});
        else if (gaps && mean == 1)
            features.push_back({column, -1, 0, 1});
    }
    if (std::ranges::none_of(features, [](const Feature& feature) { return feature.scale > 0; }))
        throw InputError(concat(data.name, " has no usable input column: ",
                                data.columns() == 0
                                    ? "all are left out, or are the target. " + joinList(data.notes, " ")
                                    : "each is constant or empty in the training rows."));
    return Preprocessor(std::move(features));
}

std::vector<std::string> Preprocessor::names(const Schema& schema) const {
    std::vector<std::string> result;
    result.reserve(m_features.size());
    for (const Feature& feature : m_features) {
        const Column& column = schema.inputs[feature.column];
        result.push_back(feature.category < 0 ? column.name
                                              : column.name + " = " + column.categories[feature.category]);
    }
    return result;
}

MatrixF Preprocessor::apply(const Dataset& data, RowSpan rows) const {
    MatrixF out(Index(rows.size()), width());
    const auto encode = [this](const auto* values, float* encoded) {
        for (const int index : m_numbers) {
            const Feature& feature = m_features[index];
            const double value = (values[feature.column] - feature.mean) * feature.scale;
            encoded[index] = std::isnan(value) ? 0 : float(std::clamp(value, -farthestInput, farthestInput));
        }
        for (const auto& [first, end] : m_categoryRuns) {
            const double code = values[m_features[first].column];
            bool known = false;
            for (Index index = first; index < end; ++index) {
                const Feature& feature = m_features[index];
                known = known || code == feature.category;
                encoded[index] = float(((code == feature.category ? 1 : 0) - feature.mean) * feature.scale);
            }
            if (!known)
                std::fill(encoded + first, encoded + end, 0.0F);
        }
    };
    data.withRows(rows, [&]<class Scalar>(const Matrix<Scalar>& values, RowSpan places) {
        for (Index row = 0; row < out.rows(); ++row) {
            // Rows come in random order, which the processor cannot foresee.
            prefetch(values.row(places[std::min(row + 2, out.rows() - 1)]).data(), values.cols() * sizeof(Scalar));
            if constexpr (std::is_same_v<Scalar, std::uint8_t>)
                if (m_pixelMeans.size() > 0) {
                    standardisePixels(values.row(places[row]).data(), m_pixelMeans.data(), m_pixelScales.data(),
                                      width(), out.row(row).data());
                    continue;
                }
            encode(values.row(places[row]).data(), out.row(row).data());
        }
    });
    return out;
}

RowSource Preprocessor::source(const Dataset& data, RowSpan rows) const {
    return {Index(rows.size()), width(), [this, &data, rows](Index first, Index count, Arithmetic) {
                return apply(data, rows.subspan(first, count));
            }};
}

} // namespace hebb
