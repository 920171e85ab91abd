#pragma once

#include "core/layers/graph.h"

#include <memory>

namespace onnx {
class ModelProto;
}

namespace hebb {

/// Builds an ONNX model of opset 13. It alone sees ONNX's own headers.
class OnnxGraph final : public Graph {
public:
    OnnxGraph();
    ~OnnxGraph() override;

    /// The first axis of inputs and outputs is the rows, of any number; `shape` gives the others.
    Value input(const std::string& name, Type type, const Shape& shape);
    void output(const std::string& name, const Value& value, Type type, const Shape& shape);
    void describe(const std::string& key, const std::string& text);

    Value texts(const std::vector<std::string>& values);

    Value apply(const std::string& operation, const std::vector<Value>& inputs,
                const Attributes& attributes = {}) override;

    /// Throws InputError past the format's limit of 2 GB.
    [[nodiscard]] std::string bytes() const;

private:
    Value addTensor(Type type, const Shape& shape, const void* values, size_t bytes) override;

    std::unique_ptr<onnx::ModelProto> m_model;
};

} // namespace hebb
