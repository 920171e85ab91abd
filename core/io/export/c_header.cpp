#include "core/base/error.h"
#include "core/base/version.h"
#include "core/io/model_export.h"
#include "core/layers/c_graph.h"
#include "core/model/model_graph.h"

#include <algorithm>
#include <cmath>
#include <map>

// Users' text appears only in string literals, never in a comment or a name.
namespace hebb {
namespace {

/// Beyond this a compiler takes minutes and gigabytes.
constexpr double mostConstantBytes = 200e6;

/// Each $NAME$ stands for a part.
constexpr std::string_view pattern =
    R"(/* A model exported by $PROGRAM$. It is C99, allocates nothing, and needs only libm.
 *
 * Flash: $FLASH$ bytes, of which $CONSTANTS$ are constants. The rest allows for the code and libm on a Cortex-M4F at
 * -Os. The functions that give names add their texts if they are called.
 * RAM: $RAM$ bytes, and under 200 of stack.
 *
 *     float inputs[HEBBENCH_INPUTS] = {...}, outputs[HEBBENCH_OUTPUTS];
 *     hebbench_predict(inputs, outputs);
 *
 * $INPUTS$
 * Pass NAN for a missing value, and so do not compile with -ffast-math.
 * Define HEBBENCH_DOUBLE to pass doubles and to compute in double.$PRECISION$
 */
#ifndef HEBBENCH_MODEL_H
#define HEBBENCH_MODEL_H

#include <math.h>
#include <stdint.h>
$STEPS$
#define HEBBENCH_INPUTS $INPUT_COUNT$
#define HEBBENCH_OUTPUTS $OUTPUT_COUNT$
#define HEBBENCH_WORK $WORK$
#define HEBBENCH_FLASH_BYTES $FLASH$
#define HEBBENCH_RAM_BYTES (HEBBENCH_WORK * sizeof(hebbench_real))

#ifdef HEBBENCH_DOUBLE
typedef double hebbench_real;
#define HEBBENCH_MATH(name) name
#else
typedef float hebbench_real;
#define HEBBENCH_MATH(name) name##f
#endif

/* The name of an input, from 0. Pixels have none. */
static inline const char *hebbench_input_name(long input) {
    static const char *const names[] = {$INPUT_NAMES$
        0};
    return input >= 0 && input < (long)(sizeof names / sizeof *names) ? names[input] : 0;
}

/* The class or the target that an output belongs to. */
static inline const char *hebbench_output_name(long output) {
    static const char *const names[] = {$OUTPUT_NAMES$
        0};
    return output >= 0 && output < (long)(sizeof names / sizeof *names) ? names[output] : 0;
}

/* What to pass for a category of an input: its code, or NAN if the training data did not have it. */
static inline hebbench_real hebbench_category(long input, const char *text) {
    static const struct { long input, code; const char *text; } known[] = {$CATEGORIES$
        {0, 0, 0}};
    for (long k = 0; known[k].text; ++k)
        for (long at = 0; known[k].input == input && known[k].text[at] == text[at]; ++at)
            if (!text[at])
                return (hebbench_real)known[k].code;
    return NAN;
}

/* The whole model. `work` has room for HEBBENCH_WORK numbers, and any result may be null. */
static inline void hebbench_run(const hebbench_real *input, hebbench_real *work$RESULTS$) {
    typedef hebbench_real real;
    (void)input;
    (void)work;
$BODY$}

/* The functions below share this memory. Threads call hebbench_run, each with its own. */
static inline hebbench_real *hebbench_work(void) {
    static hebbench_real work[HEBBENCH_WORK];
    return work;
}
$FUNCTIONS$
#endif
)";

std::string filled(const std::map<std::string_view, std::string>& parts) {
    std::string text;
    std::string_view rest = pattern;
    for (size_t start = 0; (start = rest.find('$')) != std::string_view::npos;) {
        const size_t end = rest.find('$', start + 1);
        text.append(rest.substr(0, start)).append(parts.at(rest.substr(start + 1, end - start - 1)));
        rest.remove_prefix(end + 1);
    }
    return text.append(rest);
}

/// Bytes outside ASCII are escaped too, so that the file reads the same in any encoding. A ? could start a trigraph.
std::string stringLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char each : text) {
        const auto byte = static_cast<unsigned char>(each);
        if (byte < ' ' || byte > '~')
            literal += concat("\\", byte >> 6, (byte >> 3) & 7, byte & 7);
        else
            literal += concat(each == '"' || each == '\\' || each == '?' ? "\\" : "", each);
    }
    return literal + '"';
}

std::string listed(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names)
        text += concat("\n        ", stringLiteral(name), ",");
    return text;
}

std::string inputNames(const Schema& schema) {
    std::vector<std::string> names(schema.image ? 0 : schema.inputs.size());
    for (size_t input = 0; input < names.size(); ++input)
        names[input] = schema.inputs[input].name;
    return listed(names);
}

std::string categories(const Schema& schema) {
    std::string text;
    for (size_t input = 0; input < schema.inputs.size(); ++input)
        for (size_t code = 0; const std::string& category : schema.inputs[input].categories)
            text += concat("\n        {", input, ", ", code++, ", ", stringLiteral(category), "},");
    return text;
}

std::string inputsInWords(const Schema& schema) {
    if (const auto& image = schema.image)
        return concat("The inputs are the raw pixels of ", image->height, " rows of ", image->width, ", each of ",
                      counted(image->channels, "channel"), ", from the top left.");
    return "The inputs are raw values, in the order of hebbench_input_name. hebbench_category codes a category.";
}

/// Names the inputs, such as times in seconds, that a float holds to no better than 1e-4 of their spread.
std::string precisionNote(const Model& model) {
    std::vector<std::string> inputs;
    for (const Feature& feature : model.preprocessor.features())
        if (feature.scale > 0 &&
            (std::abs(feature.mean) * feature.scale > 2e3 || std::abs(std::log10(feature.scale)) > 30))
            inputs.push_back(concat(feature.column));
    return inputs.empty() ? "" : concat(" A float is too coarse for these inputs: ", shortList(inputs), ".");
}

/// hebbench_predict gives the first result and returns the class. Any other result has a function of its name.
std::string functions(const std::vector<CGraph::End>& results) {
    const bool classes = std::ranges::count(results, Graph::Text, &CGraph::End::type) > 0;
    std::string text;
    for (const CGraph::End& wanted : results) {
        if (wanted.type == Graph::Text)
            continue;
        std::string arguments;
        for (const CGraph::End& result : results)
            arguments += &result == &wanted ? ", outputs" : result.type == Graph::Text ? ", &decided" : ", 0";
        text += concat("\n/* Writes the ", wanted.name, " to the ", counted(wanted.size, "output"),
                       classes ? ", and returns the index of the predicted class" : "", ". */\nstatic inline ",
                       classes ? "int" : "void", " hebbench_", &wanted == results.data() ? "predict" : wanted.name,
                       "(const hebbench_real *inputs, hebbench_real *outputs) {\n",
                       classes ? "    hebbench_real decided;\n" : "", "    hebbench_run(inputs, hebbench_work()",
                       arguments, ");\n", classes ? "    return (int)decided;\n" : "", "}\n");
    }
    return text;
}

} // namespace

std::string encodeCHeader(const Model& model) {
    if (const double bytes = double(model.parameters()) * sizeof(float); bytes > mostConstantBytes)
        throw InputError(concat("The model takes ", byteCount(bytes), ", and a C header may hold ",
                                byteCount(mostConstantBytes), ". Prune it, or export it to .onnx."));
    CGraph graph;
    writeModel(graph, model);
    const Schema& schema = model.schema;
    const Footprint size = graph.program().footprint();
    const auto work = std::max(1LL, std::llround(size.ram / sizeof(float)));
    const std::string steps = stepsNotExported(model);
    std::string results;
    for (const CGraph::End& result : graph.outputs())
        results += concat(",\n                                hebbench_real *", result.name);
    return filled(
        {{"PROGRAM", programName()},
         {"FLASH", concat(std::llround(size.flash()))},
         {"CONSTANTS", concat(std::llround(size.constants))},
         {"RAM", concat(work * sizeof(float))},
         {"WORK", concat(work)},
         {"INPUTS", inputsInWords(schema)},
         {"STEPS", steps.empty() ? "" : concat("\n#define HEBBENCH_STEPS_NOT_INCLUDED ", stringLiteral(steps), "\n")},
         {"PRECISION", precisionNote(model)},
         {"INPUT_COUNT", concat(graph.inputs().front().size)},
         {"OUTPUT_COUNT", concat(graph.outputs().front().size)},
         {"INPUT_NAMES", inputNames(schema)},
         {"OUTPUT_NAMES", listed(schema.task == Task::Classification ? schema.classes : schema.targets)},
         {"CATEGORIES", categories(schema)},
         {"RESULTS", results},
         {"BODY", graph.program().body()},
         {"FUNCTIONS", functions(graph.outputs())}});
}

} // namespace hebb
