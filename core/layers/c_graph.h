#pragma once

#include "core/layers/c_program.h"
#include "core/layers/graph.h"

namespace hebb {

/// Turns a graph into C for one row at a time. Every value is a `real`: a truth is 0 or 1, and a text is its index.
/// It knows the operators that models use, and throws std::logic_error for any other.
class CGraph final : public WholeGraph {
public:
    /// An input or an output.
    struct End {
        std::string name;
        Type type = Float;
        Index size = 0;
    };

    Value input(const std::string& name, Type type, const Shape& shape) override;
    void output(const std::string& name, const Value& value, Type type, const Shape& shape) override;
    Value texts(const std::vector<std::string>& values) override;
    Value apply(const std::string& operation, const std::vector<Value>& inputs,
                const Attributes& attributes = {}) override;

    [[nodiscard]] const CProgram& program() const { return m_program; }
    [[nodiscard]] const std::vector<End>& inputs() const { return m_inputs; }
    [[nodiscard]] const std::vector<End>& outputs() const { return m_outputs; }

    struct Tensor {
        CProgram::Id id = 0;
        Shape shape;
    };

private:
    Value addTensor(Type type, const Shape& shape, const void* values, size_t bytes) override;
    Value named(Tensor tensor);

    CProgram m_program;
    std::vector<Tensor> m_tensors; ///< A value is an index into these.
    std::vector<End> m_inputs;
    std::vector<End> m_outputs;
};

} // namespace hebb
