#pragma once

#include "core/math/matrix.h"

#include <map>
#include <string>
#include <vector>

namespace hebb {

/// A model's computation, written down for another program in the operators of ONNX. Values are known by their names.
class Graph {
public:
    using Value = std::string;
    using Shape = std::vector<Index>;
    /// The numbers are ONNX's.
    enum Type { Float = 1, Integer = 7, Text = 8, Boolean = 9, Double = 11 };
    /// An attribute of one whole number, or of a list of them.
    using Attributes = std::map<std::string, Shape>;

    virtual ~Graph() = default;

    virtual Value apply(const std::string& operation, const std::vector<Value>& inputs,
                        const Attributes& attributes = {}) = 0;
    Value cast(const Value& value, Type type) { return apply("Cast", {value}, {{"to", {type}}}); }
    Value columns(const Value& value, const Shape& which) {
        return apply("Gather", {value, integers(which)}, {{"axis", {1}}});
    }

    /// Without a shape a matrix keeps its own.
    Value constant(const MatrixF& values, const Shape& shape = {});
    Value constant(const MatrixD& values);
    Value scalar(double value, Type type);
    Value integers(const Shape& values);

protected:
    virtual Value addTensor(Type type, const Shape& shape, const void* values, size_t bytes) = 0;
};

/// A graph with its ends. Their first axis is the rows, of any number; `shape` gives the others.
class WholeGraph : public Graph {
public:
    virtual Value input(const std::string& name, Type type, const Shape& shape) = 0;
    virtual void output(const std::string& name, const Value& value, Type type, const Shape& shape) = 0;
    virtual Value texts(const std::vector<std::string>& values) = 0;
};

} // namespace hebb
