#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/io/model_export.h"
#include "core/io/store/json.h"
#include "core/model/confidence.h"
#include "core/model/model_graph.h"

#include <QJsonDocument>
#include <onnx/onnx_pb.h>

#include <bit>

namespace hebb {
namespace {

static_assert(std::endian::native == std::endian::little, "ONNX stores raw tensors in little-endian order");

void declare(onnx::ValueInfoProto& info, const std::string& name, Graph::Type type, const Graph::Shape& shape) {
    info.set_name(name);
    onnx::TypeProto::Tensor& tensor = *info.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(type);
    tensor.mutable_shape()->add_dim()->set_dim_param("rows");
    for (const Index size : shape)
        tensor.mutable_shape()->add_dim()->set_dim_value(size);
}

bool takesList(const std::string& attribute) {
    return attribute == "axes" || attribute == "perm" || attribute == "strides" || attribute == "kernel_shape";
}

/// Builds an ONNX model of opset 13.
class OnnxGraph final : public WholeGraph {
public:
    explicit OnnxGraph(bool probabilities);

    Value input(const std::string& name, Type type, const Shape& shape) override;
    void output(const std::string& name, const Value& value, Type type, const Shape& shape) override;
    Value texts(const std::vector<std::string>& values) override;
    Value apply(const std::string& operation, const std::vector<Value>& inputs,
                const Attributes& attributes = {}) override;
    void describe(const std::string& key, const std::string& text);

    /// Throws InputError past the format's limit of 2 GB.
    [[nodiscard]] std::string bytes() const;

private:
    Value addTensor(Type type, const Shape& shape, const void* values, size_t bytes) override;

    onnx::ModelProto m_model;
    bool m_probabilities;
};

OnnxGraph::OnnxGraph(bool probabilities) : m_probabilities(probabilities) {
    m_model.set_ir_version(7);
    m_model.add_opset_import()->set_version(13);
    m_model.set_producer_name("Hebbench");
    m_model.set_producer_version(programVersion());
    m_model.mutable_graph()->set_name("model");
}

OnnxGraph::Value OnnxGraph::input(const std::string& name, Type type, const Shape& shape) {
    declare(*m_model.mutable_graph()->add_input(), name, type, shape);
    return name;
}

void OnnxGraph::output(const std::string& name, const Value& value, Type type, const Shape& shape) {
    if (name == "probabilities" && !m_probabilities)
        return;
    apply("Identity", {value});
    m_model.mutable_graph()->mutable_node()->rbegin()->set_output(0, name);
    declare(*m_model.mutable_graph()->add_output(), name, type, shape);
}

void OnnxGraph::describe(const std::string& key, const std::string& text) {
    onnx::StringStringEntryProto& entry = *m_model.add_metadata_props();
    entry.set_key(key);
    entry.set_value(text);
}

OnnxGraph::Value OnnxGraph::addTensor(Type type, const Shape& shape, const void* values, size_t bytes) {
    onnx::TensorProto& tensor = *m_model.mutable_graph()->add_initializer();
    tensor.set_name(concat("constant", m_model.graph().initializer_size()));
    tensor.set_data_type(type);
    for (const Index size : shape)
        tensor.add_dims(size);
    if (bytes > 0)
        tensor.set_raw_data(values, bytes);
    return tensor.name();
}

OnnxGraph::Value OnnxGraph::texts(const std::vector<std::string>& values) {
    Value name = addTensor(Text, {std::ssize(values)}, nullptr, 0);
    for (const std::string& text : values)
        m_model.mutable_graph()->mutable_initializer()->rbegin()->add_string_data(text);
    return name;
}

OnnxGraph::Value OnnxGraph::apply(const std::string& operation, const std::vector<Value>& inputs,
                                  const Attributes& attributes) {
    onnx::NodeProto& node = *m_model.mutable_graph()->add_node();
    node.set_op_type(operation);
    node.set_name(concat(operation, m_model.graph().node_size()));
    node.add_output(node.name());
    for (const Value& value : inputs)
        node.add_input(value);
    for (const auto& [name, values] : attributes) {
        onnx::AttributeProto& attribute = *node.add_attribute();
        attribute.set_name(name);
        attribute.set_type(takesList(name) ? onnx::AttributeProto::INTS : onnx::AttributeProto::INT);
        if (takesList(name))
            attribute.mutable_ints()->Add(values.begin(), values.end());
        else
            attribute.set_i(values.front());
    }
    return node.name();
}

std::string OnnxGraph::bytes() const {
    if (const size_t size = m_model.ByteSizeLong(); size > size_t(std::numeric_limits<int>::max()))
        throw InputError(concat("The model takes ", byteCount(double(size)),
                                ", and an ONNX file holds 2 GB at most. Export it to .npz."));
    return m_model.SerializeAsString();
}

std::string encoded(const Model& model, bool probabilities) {
    OnnxGraph graph(probabilities);
    graph.describe("schema", QJsonDocument(schemaToJson(model.schema)).toJson(QJsonDocument::Compact).toStdString());
    writeModel(graph, model);
    return graph.bytes();
}

} // namespace

std::string encodeOnnx(const Model& model) {
    return encoded(model, false);
}

std::string encodeOnnxWithProbabilities(const Model& model) {
    if (const std::string reason = whyUncalibrated(model, Task::Classification); !reason.empty())
        throw InputError(reason);
    return encoded(model, true);
}

} // namespace hebb
