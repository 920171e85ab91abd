#include "core/data/preprocessor.h"

#include "core/base/text.h"
#include "core/data/steps.h"
#include "core/math/kernels.h"

#include <algorithm>

namespace hebb {
namespace {

/// The value of a feature that is no category, or NaN.
inline double valueOf(const Feature& feature, double cell) {
    const double held = std::clamp(cell, feature.least, feature.most);
    const bool missing = !(std::abs(cell - held) <= feature.tolerance);
    if (feature.category == Feature::gap)
        return missing ? 1 : 0;
    if (missing)
        return NAN;
    return feature.unit > 0 ? SignedLog{feature.origin, feature.unit}(held) : held;
}

} // namespace

Preprocessor::Preprocessor(std::vector<Feature> features) : m_features(std::move(features)) {
    bool plain = true;
    for (Index index = 0; index < width(); ++index) {
        const Feature& feature = m_features[index];
        plain = plain && feature.category == Feature::number && feature.column == index && feature.unit == 0 &&
                feature.least <= 0 && feature.most >= 255;
        if (feature.category < 0)
            m_numbers.push_back(int(index));
        else if (index > 0 && m_features[index - 1].column == feature.column && m_features[index - 1].category >= 0)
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

std::vector<std::string> Preprocessor::names(const Schema& schema) const {
    std::vector<std::string> result;
    result.reserve(m_features.size());
    for (const Feature& feature : m_features) {
        const Column& column = schema.inputs[feature.column];
        result.push_back(feature.category >= 0 ? concat(column.name, " = ", column.categories[feature.category])
                         : feature.isBin()     ? concat(column.name, " ", rangeName(feature.least, feature.most))
                         : feature.category == Feature::gap ? column.name + " is missing"
                         : feature.unit > 0                 ? "log " + column.name
                                                            : column.name);
    }
    return result;
}

MatrixF Preprocessor::apply(const Dataset& data, RowSpan rows) const {
    MatrixF out(Index(rows.size()), width());
    if (const Index step = data.blockRows();
        data.stored && out.rows() > step) { // Stored rows are made dense to be read.
        for (Index first = 0; first < out.rows(); first += step)
            out.middleRows(first, std::min(step, out.rows() - first)) =
                apply(data, rows.subspan(first, std::min(step, out.rows() - first)));
        return out;
    }
    const auto encode = [this](const auto* values, float* encoded) {
        for (const int index : m_numbers) {
            const Feature& feature = m_features[index];
            const double value = (valueOf(feature, values[feature.column]) - feature.mean) * feature.scale;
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
