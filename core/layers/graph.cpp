#include "core/layers/graph.h"

namespace hebb {

Graph::Value Graph::constant(const MatrixF& values, const Shape& shape) {
    return addTensor(Float, shape.empty() ? Shape{values.rows(), values.cols()} : shape, values.data(),
                     values.size() * sizeof(float));
}

Graph::Value Graph::constant(const MatrixD& values) {
    return addTensor(Double, {values.rows(), values.cols()}, values.data(), values.size() * sizeof(double));
}

Graph::Value Graph::scalar(double value, Type type) {
    const auto stored = [&](auto number) { return addTensor(type, {}, &number, sizeof(number)); };
    return type == Double ? stored(value) : type == Float ? stored(float(value)) : stored(std::int64_t(value));
}

Graph::Value Graph::integers(const Shape& values) {
    const std::vector<std::int64_t> wide(values.begin(), values.end());
    return addTensor(Integer, {std::ssize(wide)}, wide.data(), wide.size() * sizeof(std::int64_t));
}

} // namespace hebb
