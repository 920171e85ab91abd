#include "core/layers/c_graph.h"

#include "core/base/text.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>
#include <tuple>

namespace hebb {
namespace {

using Shape = Graph::Shape;
using Tensor = CGraph::Tensor;
using Read = CProgram::Read;

Index sizeOf(std::span<const Index> shape) {
    return std::accumulate(shape.begin(), shape.end(), Index(1), std::multiplies());
}

/// How far apart neighbours along an axis lie.
Index strideOf(const Shape& shape, size_t axis) {
    return sizeOf(std::span(shape).subspan(axis + 1));
}

/// C for where element i of an array lies along the axes from `first` to `end`, taken as one.
std::string coordinate(const Shape& shape, size_t first, size_t end) {
    const std::span<const Index> all(shape);
    const Index size = sizeOf(all.subspan(first, end - first));
    const Index inner = sizeOf(all.subspan(end));
    if (size == 1)
        return "0";
    return concat("i", inner > 1 ? concat(" / ", inner) : "", sizeOf(all.first(first)) > 1 ? concat(" % ", size) : "");
}

/// C for the sum of coordinates times strides.
std::string placeOf(const std::vector<std::pair<std::string, Index>>& terms) {
    std::vector<std::string> parts;
    for (const auto& [along, stride] : terms)
        if (along != "0")
            parts.push_back(stride == 1 ? along : concat(along, " * ", stride));
    return parts.empty() ? "0" : joinList(parts, " + ");
}

/// The place in `operand` that lies at `along` on one axis, and on the others where element i of `result` does.
std::string placeAlong(const Shape& operand, const Shape& result, size_t axis, const std::string& along) {
    const Index stride = strideOf(operand, axis);
    return placeOf({{coordinate(result, 0, axis), operand[axis] * stride},
                    {along, stride},
                    {coordinate(result, axis + 1, result.size()), 1}});
}

Shape withSize(Shape shape, size_t axis, Index size) {
    shape[axis] = size;
    return shape;
}

std::vector<double> countTo(Index end) {
    std::vector<double> values(end);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

const std::map<std::string, std::string>& elementwiseCode() {
    static const std::map<std::string, std::string> table{
        {"Add", "{0} + {1}"},
        {"Sub", "{0} - {1}"},
        {"Mul", "{0} * {1}"},
        {"Div", "{0} / {1}"},
        {"Neg", "-{0}"},
        {"Max", "{0} > {1} ? {0} : {1}"},
        {"Min", "{0} < {1} ? {0} : {1}"},
        {"Clip", "{0} < {1} ? {1} : {0} > {2} ? {2} : {0}"},
        {"Relu", "{0} > 0 ? {0} : 0"},
        {"Sign", "({0} > 0) - ({0} < 0)"},
        {"Sigmoid", "1 / (1 + HEBBENCH_MATH(exp)(-{0}))"},
        {"Abs", "HEBBENCH_MATH(fabs)({0})"},
        {"Tanh", "HEBBENCH_MATH(tanh)({0})"},
        {"Sin", "HEBBENCH_MATH(sin)({0})"},
        {"Cos", "HEBBENCH_MATH(cos)({0})"},
        {"Exp", "HEBBENCH_MATH(exp)({0})"},
        {"Log", "HEBBENCH_MATH(log)({0})"},
        {"Sqrt", "HEBBENCH_MATH(sqrt)({0})"},
        {"Less", "{0} < {1}"},
        {"LessOrEqual", "{0} <= {1}"},
        {"Greater", "{0} > {1}"},
        {"GreaterOrEqual", "{0} >= {1}"},
        {"Equal", "{0} == {1}"},
        {"And", "{0} != 0 && {1} != 0"},
        {"Or", "{0} != 0 || {1} != 0"},
        {"Not", "{0} == 0"},
        {"Where", "{0} != 0 ? {1} : {2}"},
    };
    return table;
}

/// One of ONNX's operators at work: it adds the steps that compute its result.
class Operator {
public:
    Operator(CProgram& program, std::vector<Tensor> inputs, const Graph::Attributes& attributes)
        : m_program(program), m_in(std::move(inputs)), m_attributes(attributes) {}

    Tensor apply(const std::string& name) {
        static const std::map<std::string, Tensor (Operator::*)()> methods{
            {"Cast", &Operator::cast},       {"Concat", &Operator::concatenate},  {"Conv", &Operator::convolve},
            {"CumSum", &Operator::cumulate}, {"Flatten", &Operator::flatten},     {"Gather", &Operator::gather},
            {"Pad", &Operator::pad},         {"MatMul", &Operator::multiply},     {"Reshape", &Operator::reshape},
            {"Sum", &Operator::sum},         {"Transpose", &Operator::transpose}, {"Softmax", &Operator::softmax}};
        if (const auto code = elementwiseCode().find(name); code != elementwiseCode().end())
            return elementwise(code->second, m_in);
        if (const auto method = methods.find(name); method != methods.end())
            return (this->*method->second)();
        if (name == "ReduceSumSquare")
            return reduce(m_in[0], axisOf(attribute("axes", -1)), "0", "@ += {0} * {0}");
        if (name == "ReduceSum")
            return reduce(m_in[0], axisOf(integers(1).front()), "0", "@ += {0}");
        if (name == "ReduceMax")
            return largest(axisOf(attribute("axes", -1)));
        if (name == "ArgMax" || name == "ArgMin")
            return placeOfBest(name == "ArgMax" ? ">" : "<");
        throw std::logic_error(concat("The C export lacks the operator ", name, "."));
    }

private:
    [[nodiscard]] Index attribute(const std::string& name, Index otherwise) const {
        return m_attributes.contains(name) ? m_attributes.at(name).front() : otherwise;
    }

    [[nodiscard]] size_t axisOf(Index axis) const { return axis < 0 ? axis + m_in[0].shape.size() : axis; }

    [[nodiscard]] Shape integers(size_t input) const {
        const std::vector<double>& values = *m_program.valuesOf(m_in[input].id);
        return {values.begin(), values.end()};
    }

    Tensor step(const Shape& shape, std::string code, std::vector<Read> reads) {
        return {m_program.step(sizeOf(shape), std::move(code), std::move(reads)), shape};
    }

    /// Operands are broadcast as in NumPy.
    Tensor elementwise(const std::string& code, std::vector<Tensor> operands) {
        size_t axes = 0;
        for (const Tensor& operand : operands)
            axes = std::max(axes, operand.shape.size());
        Shape shape(axes, 1);
        for (Tensor& operand : operands) {
            operand.shape.insert(operand.shape.begin(), axes - operand.shape.size(), 1);
            std::ranges::transform(shape, operand.shape, shape.begin(), std::ranges::max);
        }
        std::vector<Read> reads;
        reads.reserve(operands.size());
        for (const Tensor& operand : operands) {
            std::vector<std::pair<std::string, Index>> terms;
            for (size_t axis = 0; axis < axes; ++axis)
                if (operand.shape[axis] > 1)
                    terms.emplace_back(coordinate(shape, axis, axis + 1), strideOf(operand.shape, axis));
            reads.push_back({operand.id, operand.shape == shape ? "i" : placeOf(terms)});
        }
        return step(shape, code, std::move(reads));
    }

    Tensor sum() {
        return std::accumulate(m_in.begin() + 1, m_in.end(), m_in[0],
                               [this](const Tensor& a, const Tensor& b) { return elementwise("{0} + {1}", {a, b}); });
    }

    Tensor cast() { return attribute("to", 0) == Graph::Boolean ? elementwise("{0} != 0", m_in) : m_in[0]; }

    Tensor flatten() { return {m_in[0].id, {m_in[0].shape[0], strideOf(m_in[0].shape, 0)}}; }

    Tensor reshape() {
        Shape shape = integers(1);
        for (size_t axis = 0; axis < shape.size(); ++axis)
            shape[axis] = shape[axis] == 0 ? m_in[0].shape[axis] : shape[axis];
        std::ranges::replace(shape, Index(-1), -sizeOf(m_in[0].shape) / sizeOf(shape));
        return {m_in[0].id, shape};
    }

    Tensor transpose() { return transposed(m_in[0], m_attributes.at("perm")); }

    Tensor transposed(const Tensor& from, const Shape& order) {
        Shape shape;
        Shape strides;
        for (const Index axis : order) {
            shape.push_back(from.shape[axis]);
            strides.push_back(strideOf(from.shape, axis));
        }
        if (const std::vector<double>* values = m_program.valuesOf(from.id)) {
            std::vector<double> moved(values->size());
            for (Index i = 0; i < std::ssize(moved); ++i) {
                Index place = 0;
                for (Index axis = std::ssize(shape), rest = i; axis-- > 0; rest /= shape[axis])
                    place += rest % shape[axis] * strides[axis];
                moved[i] = (*values)[place];
            }
            return {m_program.constant(std::move(moved)), shape};
        }
        std::vector<std::pair<std::string, Index>> terms;
        terms.reserve(shape.size());
        for (size_t axis = 0; axis < shape.size(); ++axis)
            terms.emplace_back(coordinate(shape, axis, axis + 1), strides[axis]);
        return step(shape, "{0}", {{from.id, placeOf(terms)}});
    }

    Tensor gather() {
        const auto& [from, which] = std::tie(m_in[0], m_in[1]);
        const size_t axis = axisOf(attribute("axis", 0));
        const Shape flat = withSize(from.shape, axis, sizeOf(which.shape));
        Shape shape = from.shape;
        shape.insert(shape.erase(shape.begin() + Index(axis)), which.shape.begin(), which.shape.end());
        if (const std::vector<double>* places = m_program.valuesOf(which.id);
            places != nullptr && *places == countTo(from.shape[axis]))
            return {from.id, shape};
        return step(
            shape, "{0}",
            {{from.id, placeAlong(from.shape, flat, axis, "{1}")}, {which.id, coordinate(flat, axis, axis + 1), true}});
    }

    Tensor concatenate() { return joined(m_in, axisOf(attribute("axis", 0))); }

    /// Zeros after the last axis, and nothing else.
    Tensor pad() {
        const size_t last = axisOf(-1);
        return joined({m_in[0], {m_program.constant({0}), withSize(m_in[0].shape, last, integers(1).back())}}, last);
    }

    Tensor joined(const std::vector<Tensor>& parts, size_t axis) {
        Shape shape = withSize(parts[0].shape, axis, 0);
        for (const Tensor& part : parts)
            shape[axis] += part.shape[axis];
        const std::string along = coordinate(shape, axis, axis + 1);
        std::string code;
        std::vector<Read> reads;
        reads.reserve(parts.size());
        for (Index start = 0; const Tensor& part : parts) {
            const std::string own = concat("{", reads.size(), "}");
            reads.push_back({part.id, placeAlong(part.shape, shape, axis, concat("(", along, " - ", start, ")"))});
            start += part.shape[axis];
            code += &part == &parts.back() ? own : concat(along, " < ", start, " ? ", own, " : ");
        }
        return step(shape, std::move(code), std::move(reads));
    }

    /// Along the last axis.
    Tensor cumulate() {
        return step(m_in[0].shape, concat("{0} + (i % ", m_in[0].shape.back(), " > 0 ? {1} : 0)"),
                    {{m_in[0].id}, {m_program.next(), "i - 1"}});
    }

    static std::string loop(std::string_view variable, Index end) {
        return concat("\nfor (long ", variable, " = 0; ", variable, " < ", end, "; ++", variable, ")");
    }

    /// In `update`, {0} is element k along the axis, and {1} is element @.
    Tensor reduce(const Tensor& from, size_t axis, std::string_view start, std::string_view update) {
        const Shape shape = withSize(from.shape, axis, 1);
        Tensor result = step(shape, concat(start, ";", loop("k", from.shape[axis]), " ", update),
                             {{from.id, placeAlong(from.shape, shape, axis, "k")},
                              {from.id, placeAlong(from.shape, shape, axis, "(long)@")}});
        if (attribute("keepdims", 1) == 0)
            result.shape.erase(result.shape.begin() + Index(axis));
        return result;
    }

    Tensor largest(size_t axis) { return reduce(m_in[0], axis, "-INFINITY", "@ = {0} > @ ? {0} : @"); }

    Tensor placeOfBest(std::string_view better) {
        return reduce(m_in[0], axisOf(attribute("axis", 0)), "0", concat("@ = {0} ", better, " {1} ? (real)k : @"));
    }

    Tensor softmax() {
        const size_t axis = axisOf(attribute("axis", -1));
        const Tensor powers = elementwise("HEBBENCH_MATH(exp)({0} - {1})", {m_in[0], largest(axis)});
        return elementwise("{0} / {1}", {powers, reduce(powers, axis, "0", "@ += {0}")});
    }

    /// One of the two may be a stack of matrices.
    Tensor multiply() {
        const auto& [left, right] = std::tie(m_in[0], m_in[1]);
        const Index inner = left.shape.back();
        Shape shape = left.shape.size() >= right.shape.size() ? left.shape : right.shape;
        const size_t down = shape.size() - 2;
        shape[down] = left.shape.end()[-2];
        shape.back() = right.shape.back();
        const std::string row = coordinate(shape, left.shape.size() > 2 ? 0 : down, down + 1);
        const std::string column = coordinate(shape, down + 1, down + 2);
        Read second{right.id,
                    placeOf({{right.shape.size() > 2 ? coordinate(shape, 0, down) : "0", inner * shape.back()},
                             {"k", shape.back()},
                             {column, 1}})};
        if (right.shape.size() == 2 && m_program.valuesOf(right.id) != nullptr) {
            second = {transposed(right, {1, 0}).id, placeOf({{column, inner}, {"k", 1}})};
            const std::vector<double>& weights = *m_program.valuesOf(second.source);
            // A weight that is listed takes up to 6 bytes, and one in a full matrix 4.
            if (const Index zeros = std::ranges::count(weights, 0.0); 2 * zeros > std::ssize(weights))
                return zeros == std::ssize(weights)
                           ? Tensor{m_program.constant(std::vector<double>(sizeOf(shape))), shape}
                           : sparseProduct(shape, weights, row, column);
        }
        return step(shape, concat("0;", loop("k", inner), " @ += {0} * {1}"),
                    {{left.id, placeOf({{row, inner}, {"k", 1}})}, second});
    }

    /// `weights` has a row for each column of the result. Those that are not zero are listed, with their places.
    Tensor sparseProduct(const Shape& shape, const std::vector<double>& weights, const std::string& row,
                         const std::string& column) {
        const Index inner = m_in[0].shape.back();
        std::vector<double> starts{0};
        std::vector<double> places;
        std::vector<double> values;
        for (Index at = 0; at < std::ssize(weights); ++at) {
            if (weights[at] != 0) {
                places.push_back(double(at % inner));
                values.push_back(weights[at]);
            }
            if ((at + 1) % inner == 0)
                starts.push_back(double(values.size()));
        }
        const CProgram::Id bounds = m_program.constant(std::move(starts));
        return step(shape, "0;\nfor (long k = {2}; k < {3}; ++k) @ += {0} * {1}",
                    {{m_in[0].id, placeOf({{row, inner}, {"{4}", 1}})},
                     {m_program.constant(std::move(values)), "k"},
                     {bounds, column, true},
                     {bounds, concat(column, " + 1"), true},
                     {m_program.constant(std::move(places)), "k", true}});
    }

    /// Of one image, 1 x channels x height x width, without padding.
    Tensor convolve() {
        const auto& [image, filters] = std::tie(m_in[0].shape, m_in[1].shape);
        const Index stride = attribute("strides", 1);
        const Shape shape{1, filters[0], (image[2] - filters[2]) / stride + 1, (image[3] - filters[3]) / stride + 1};
        const std::string pixel = placeOf({{coordinate(shape, 2, 3), stride * image[3]},
                                           {coordinate(shape, 3, 4), stride},
                                           {"c", strideOf(image, 1)},
                                           {"y", image[3]},
                                           {"x", 1}});
        const std::string tap = placeOf({{coordinate(shape, 1, 2), strideOf(filters, 0)},
                                         {"c", strideOf(filters, 1)},
                                         {"y", filters[3]},
                                         {"x", 1}});
        return step(
            shape, concat("0;", loop("c", filters[1]), loop("y", filters[2]), loop("x", filters[3]), " @ += {0} * {1}"),
            {{m_in[0].id, pixel}, {m_in[1].id, tap}});
    }

    CProgram& m_program;
    std::vector<Tensor> m_in;
    const Graph::Attributes& m_attributes;
};

} // namespace

CGraph::Value CGraph::named(Tensor tensor) {
    m_tensors.push_back(std::move(tensor));
    return std::to_string(m_tensors.size() - 1);
}

CGraph::Value CGraph::input(const std::string& name, Type type, const Shape& shape) {
    m_inputs.push_back({name, type, sizeOf(shape)});
    Tensor row{m_program.argument(name, sizeOf(shape)), shape};
    row.shape.insert(row.shape.begin(), 1);
    return named(std::move(row));
}

void CGraph::output(const std::string& name, const Value& value, Type type, const Shape& shape) {
    m_outputs.push_back({name, type, sizeOf(shape)});
    m_program.output(name, m_tensors[std::stoul(value)].id);
}

CGraph::Value CGraph::texts(const std::vector<std::string>& values) {
    return named({m_program.constant(countTo(std::ssize(values))), {std::ssize(values)}});
}

CGraph::Value CGraph::addTensor(Type type, const Shape& shape, const void* values, size_t /*bytes*/) {
    const auto widened = [&]<class Number>(const Number* first) {
        return std::vector<double>(first, first + sizeOf(shape));
    };
    return named({m_program.constant(type == Float    ? widened(static_cast<const float*>(values))
                                     : type == Double ? widened(static_cast<const double*>(values))
                                                      : widened(static_cast<const std::int64_t*>(values))),
                  shape});
}

CGraph::Value CGraph::apply(const std::string& operation, const std::vector<Value>& inputs,
                            const Attributes& attributes) {
    std::vector<Tensor> operands;
    operands.reserve(inputs.size());
    for (const Value& value : inputs)
        operands.push_back(m_tensors[std::stoul(value)]);
    return named(Operator(m_program, std::move(operands), attributes).apply(operation));
}

} // namespace hebb
