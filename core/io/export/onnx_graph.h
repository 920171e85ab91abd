#pragma once

#include "core/math/matrix.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace onnx {
class ModelProto;
}

namespace hebb {

/// Builds an ONNX model of opset 13. Values are known by their names. It alone sees ONNX's own headers.
class OnnxGraph {
public:
    using Value = std::string;
    using Shape = std::vector<Index>;
    /// The numbers are ONNX's.
    enum Type { Float = 1, Integer = 7, Text = 8, Boolean = 9, Double = 11 };
    /// An attribute of one whole number, or of a list of them.
    using Attributes = std::map<std::string, Shape>;

    OnnxGraph();
    ~OnnxGraph();

    /// The first axis of inputs and outputs is the rows, of any number; `shape` gives the others.
    Value input(const std::string& name, Type type, const Shape& shape);
    void output(const std::string& name, const Value& value, Type type, const Shape& shape);
    void describe(const std::string& key, const std::string& text);

    /// Without a shape a matrix keeps its own.
    Value constant(const MatrixF& values, const Shape& shape = {});
    Value constant(const MatrixD& values);
    Value scalar(double value, Type type);
    Value integers(const Shape& values);
    Value texts(const std::vector<std::string>& values);

    Value apply(const std::string& operation, const std::vector<Value>& inputs, const Attributes& attributes = {});
    Value cast(const Value& value, Type type) { return apply("Cast", {value}, {{"to", {type}}}); }
    Value columns(const Value& value, const Shape& which) {
        return apply("Gather", {value, integers(which)}, {{"axis", {1}}});
    }

    /// Throws InputError past the format's limit of 2 GB.
    [[nodiscard]] std::string bytes() const;

private:
    Value addTensor(Type type, const Shape& shape, const void* values, size_t bytes);

    std::unique_ptr<onnx::ModelProto> m_model;
};

} // namespace hebb
