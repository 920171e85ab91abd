#include "core/layers/c_program.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <utility>

namespace hebb {
namespace {

struct CType {
    std::string_view name;
    int bytes = 0;
};

bool isFloat(double value) {
    return std::isinf(value) || (std::abs(value) < 1e38 && double(float(value)) == value);
}

/// The smallest that holds all the values.
CType typeOf(const std::vector<double>& values) {
    const auto [least, most] = std::ranges::minmax(values);
    if (least > -0x1p31 && most < 0x1p31 && std::ranges::all_of(values, [](double x) { return x == std::floor(x); })) {
        if (least >= 0 && most < 0x1p8)
            return {"uint8_t", 1};
        return least >= -0x1p15 && most < 0x1p15 ? CType{"int16_t", 2} : CType{"int32_t", 4};
    }
    return {std::ranges::all_of(values, isFloat) ? "float" : "real", 4};
}

std::string literal(double value) {
    if (std::isinf(value))
        return value > 0 ? "INFINITY" : "-INFINITY";
    if (std::abs(value) < 0x1p31 && value == std::floor(value))
        return std::to_string(long(value));
    std::array<char, 32> text{};
    char* const last = text.data() + text.size();
    if (isFloat(value))
        return concat(
            std::string(text.data(), std::to_chars(text.data(), last, float(value), std::chars_format::scientific).ptr),
            "f");
    return {text.data(), std::to_chars(text.data(), last, value, std::chars_format::scientific).ptr};
}

bool isUniform(const std::vector<double>& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

std::string declaration(CProgram::Id id, const std::vector<double>& values) {
    constexpr size_t lineWidth = 100;
    std::string text = concat("    static const ", typeOf(values).name, " c", id, "[", values.size(), "] = {");
    size_t lineEnd = 0;
    for (const double value : values) {
        if (text.size() > lineEnd) {
            lineEnd = text.size() + lineWidth;
            text += "\n       ";
        }
        text += concat(" ", literal(value), ",");
    }
    return text + "\n    };\n";
}

} // namespace

/// Which arrays the outputs need, in which loop each is computed, and where it is kept.
struct CProgram::Layout {
    std::vector<bool> needed;
    std::vector<int> loop;     ///< -1 for what is no step.
    std::vector<int> lastRead; ///< The last loop that reads it from memory; -1 if it is not kept.
    std::vector<Index> offset;
    int loops = 0;
    Index work = 0;

    explicit Layout(const std::vector<Array>& arrays)
        : needed(arrays.size()), loop(arrays.size(), -1), lastRead(loop), offset(arrays.size()) {
        for (size_t id = arrays.size(); id-- > 0;) {
            needed[id] = needed[id] || (!arrays[id].name.empty() && !arrays[id].code.empty());
            for (const Read& read : arrays[id].reads)
                needed[read.source] = needed[read.source] || needed[id];
        }
        formLoops(arrays);
        place(arrays);
    }

    /// Whether the number is still at hand, because the same round of the same loop has computed it.
    [[nodiscard]] bool atHand(Id reader, const Read& read) const {
        return loop[read.source] == loop[reader] && read.place == "i";
    }

private:
    void formLoops(const std::vector<Array>& arrays) {
        Index loopSize = -1;
        for (Id id = 0; id < std::ssize(arrays); ++id) {
            const Array& step = arrays[id];
            if (!needed[id] || step.code.empty())
                continue;
            const auto waits = [&](const Read& read) {
                return read.source != id && loop[read.source] == loops - 1 && read.place != "i";
            };
            if (step.size != loopSize || std::ranges::any_of(step.reads, waits))
                ++loops;
            loopSize = step.size;
            loop[id] = loops - 1;
            for (const Read& read : step.reads)
                if (loop[read.source] >= 0 && !atHand(id, read))
                    lastRead[read.source] = loop[id];
        }
    }

    /// Each array takes the first gap between those that are still to be read.
    void place(const std::vector<Array>& arrays) {
        std::map<Index, Id> inUse;
        for (Id id = 0; id < std::ssize(arrays); ++id) {
            if (lastRead[id] < 0)
                continue;
            std::erase_if(inUse, [&](const auto& entry) { return lastRead[entry.second] < loop[id]; });
            for (const auto& [start, other] : inUse)
                if (offset[id] + arrays[id].size > start)
                    offset[id] = start + arrays[other].size;
            inUse[offset[id]] = id;
            work = std::max(work, offset[id] + arrays[id].size);
        }
    }
};

CProgram::Id CProgram::constant(std::vector<double> values) {
    const auto [entry, isNew] = m_constants.try_emplace(std::move(values), next());
    if (isNew)
        m_arrays.push_back({.size = std::ssize(entry->first), .values = &entry->first});
    return entry->second;
}

CProgram::Id CProgram::argument(std::string name, Index size) {
    m_arrays.push_back({.size = size, .name = std::move(name)});
    return next() - 1;
}

CProgram::Id CProgram::step(Index size, std::string code, std::vector<Read> reads) {
    m_arrays.push_back({.size = size, .code = std::move(code), .reads = std::move(reads)});
    return next() - 1;
}

void CProgram::output(const std::string& name, Id source) {
    const Id copy = step(m_arrays[source].size, "{0}", {{source}});
    m_arrays[copy].name = name;
}

Footprint CProgram::footprint() const {
    // These bound what GCC 12 and newlib gave for every kind of model; a test keeps them honest.
    constexpr double bytesPerLoop = 40;
    constexpr double bytesPerRead = 12;
    constexpr double bytesPerInnerLoop = 40;
    std::map<std::string, double> functions{{"(exp)", 700},   {"(log)", 700},  {"(sqrt)", 250},
                                            {"(tanh)", 1200}, {"(sin)", 4200}, {"(cos)", 4200}};
    const Layout layout(m_arrays);
    Footprint size{.code = 200 + bytesPerLoop * layout.loops, .ram = double(layout.work) * sizeof(float)};
    for (Id id = 0; id < next(); ++id) {
        const Array& array = m_arrays[id];
        if (!layout.needed[id])
            continue;
        if (array.values != nullptr && !isUniform(*array.values))
            size.constants += std::ceil(double(array.size) * typeOf(*array.values).bytes / 4) * 4;
        size.code += bytesPerRead * double(array.reads.size()) +
                     bytesPerInnerLoop * double(std::ranges::count(array.code, '\n'));
        for (auto& [name, bytes] : functions)
            if (array.code.find(name) != std::string::npos)
                size.code += std::exchange(bytes, 0);
    }
    return size;
}

std::string CProgram::expanded(Id reader, const std::string& code, const Layout& layout) const {
    std::string text;
    std::string newLine = "\n    ";
    for (size_t at = 0; at < code.size(); ++at) {
        if (code[at] != '{') {
            text += code[at] == '@'    ? concat("t", reader)
                    : code[at] == '\n' ? newLine.append(4, ' ')
                                       : concat(code[at]);
            continue;
        }
        const Read& read = m_arrays[reader].reads[std::stoi(code.substr(at + 1))];
        at = code.find('}', at);
        const Array& source = m_arrays[read.source];
        const std::string place = concat("[", expanded(reader, read.place, layout), "]");
        if (read.asPlace || source.values != nullptr)
            text += read.asPlace ? "(long)" : "(real)";
        if (source.values != nullptr)
            text += isUniform(*source.values) ? literal(source.values->front()) : concat("c", read.source, place);
        else if (source.code.empty())
            text += concat(source.name, place);
        else
            text += layout.atHand(reader, read) ? concat("t", read.source) : concat("v", read.source, place);
    }
    return text;
}

std::string CProgram::body() const {
    const Layout layout(m_arrays);
    std::string declarations;
    std::string loops;
    int open = -1;
    for (Id id = 0; id < next(); ++id) {
        const Array& array = m_arrays[id];
        if (layout.needed[id] && array.values != nullptr && !isUniform(*array.values))
            declarations += declaration(id, *array.values);
        if (layout.loop[id] < 0)
            continue;
        if (layout.loop[id] != open)
            loops += concat(open < 0 ? "" : "    }\n", "    for (long i = 0; i < ", array.size, "; ++i) {\n");
        open = layout.loop[id];
        const std::string code = expanded(id, array.code, layout);
        if (array.name.empty())
            loops += concat("        real t", id, " = ", code, ";\n");
        else
            loops += concat("        if (", array.name, ")\n            ", array.name, "[i] = ", code, ";\n");
        if (layout.lastRead[id] >= 0) {
            declarations += concat("    real *const v", id, " = work + ", layout.offset[id], ";\n");
            loops += concat("        v", id, "[i] = t", id, ";\n");
        }
    }
    return concat(declarations, loops, "    }\n");
}

} // namespace hebb
