#include "core/io/import/arrays/array_roles.h"

#include "core/io/files/names.h"

#include <QRegularExpression>

#include <algorithm>

namespace hebb {
namespace {

/// The words of a name, in lower case and between spaces: " x train " for X_train or xTrain.
QString wordsOf(const std::string& name) {
    static const QRegularExpression breaks(QStringLiteral("[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])"));
    return ' ' + QString::fromStdString(name).replace(breaks, QStringLiteral(" ")).toLower() + ' ';
}

bool isRowList(const Array& array) {
    static const QRegularExpression pattern(QStringLiteral("(idx|index|indices|inds?) "));
    return wordsOf(array.name).contains(pattern);
}

/// What a name says of its split, and the rest of it, which the training and the test array share.
struct SplitName {
    bool test = false;
    bool train = false;
    QString rest;
};

SplitName splitNameOf(const Array& array) {
    static const QRegularExpression test(QStringLiteral("testing|test|t10k|tst|(?<= | x| y)(te|ts|tt)(?= )"));
    static const QRegularExpression train(QStringLiteral("training|train|trn|(?<= | x| y)tr(?= )"));
    QString words = wordsOf(array.name);
    return {words.contains(test), words.contains(train), words.remove(test).remove(train).remove(u' ')};
}

const Array* testPartner(const std::vector<Array>& arrays, const Array& train) {
    const QString rest = splitNameOf(train).rest;
    for (const Array& array : arrays)
        if (const SplitName name = splitNameOf(array); name.test && name.rest == rest && !splitNameOf(train).test)
            return &array;
    return nullptr;
}

const Array& named(const std::string& source, const std::vector<Array>& arrays, const std::string& name) {
    auto found = std::ranges::find(arrays, name, &Array::name);
    if (found == arrays.end())
        found = std::ranges::find(arrays, folded(name), [](const Array& array) { return folded(array.name); });
    if (found != arrays.end())
        return *found;
    std::vector<std::string> names;
    names.reserve(arrays.size());
    for (const Array& array : arrays)
        names.push_back(concat(array.name, " (", array.shapeText(), ")"));
    throw InputError(concat(source, ": there is no array ", inQuotes(name), ". It has ", shortList(names), "."));
}

const Array& largestInputs(const std::string& source, const std::vector<Array>& arrays) {
    const auto rank = [](const Array& array) {
        return std::tuple(array.kind != ElementKind::Text && array.count() > 1, !isLabelName(array.name),
                          !splitNameOf(array).test, array.count(), splitNameOf(array).train);
    };
    const auto found = std::ranges::max_element(arrays, {}, rank);
    if (found == arrays.end())
        throw InputError(source + ": holds no array of numbers.");
    return *found;
}

bool hasLength(const Array& labels, Index samples) {
    return labels.shape.size() <= 2 && (labels.shape.front() == samples || labels.shape.back() == samples);
}

const Array* likeliestLabels(const std::vector<Array>& arrays, const Array& inputs, const std::vector<Index>& lengths) {
    const Array* best = nullptr;
    int bestScore = 0;
    for (const Array& array : arrays) {
        if (&array == &inputs || splitNameOf(array).test != splitNameOf(inputs).test)
            continue;
        const bool vector = array.count() == double(std::ranges::max(array.shape));
        const bool labelName = isLabelName(array.name);
        if (!labelName && (!vector || isRowList(array) || wordsOf(array.name).contains(u"name")))
            continue;
        // Labels of the wrong length are an error to report; anything else of the wrong length is just not labels.
        const bool fits = std::ranges::any_of(
            lengths, [&](Index n) { return vector ? array.count() == double(n) : hasLength(array, n); });
        const int score = 8 * fits + 4 * (labelName && array.count() > 1) + (fits || labelName ? 2 * vector : 0) +
                          (fits && splitNameOf(array).train == splitNameOf(inputs).train);
        if (score > bestScore && score >= 4) {
            best = &array;
            bestScore = score;
        }
    }
    return best;
}

bool samplesComeFirst(const Array& inputs, const Array* labels, const Schema* schema) {
    const Index first = inputs.shape.front();
    const Index last = inputs.shape.back();
    if (labels) {
        const auto fits = [labels](Index n) { return hasLength(*labels, n) && (n > 1 || labels->count() == 1); };
        if (fits(first) != fits(last))
            return fits(first);
        if (first != last && labels->shape.size() == 2 && fits(first))
            return labels->shape.front() == first;
    }
    if (schema && inputs.shape.size() == 2 && first != last && first == std::ssize(schema->inputs))
        return false;
    return inputs.shape.size() <= 2 || !inputs.columnMajor; // MATLAB stacks images along the last axis.
}

} // namespace

bool isLabelName(const std::string& name) {
    static const QRegularExpression pattern(
        QStringLiteral(" (train|test|tr|te)?(y|t|gt)(train|test|tr|te)? |label|target|gnd|(?<!n|num |num)class"));
    const QString words = wordsOf(name);
    return words.contains(pattern) && !words.contains(u"name");
}

ArrayRoles findArrayRoles(const std::string& source, const std::vector<Array>& arrays, const ReadOptions& options,
                          const Schema* schema) {
    const Array& inputs =
        options.variable.empty() ? largestInputs(source, arrays) : named(source, arrays, options.variable);
    if (inputs.kind == ElementKind::Text || inputs.count() == 0)
        throw InputError(concat(source, ": ", inQuotes(inputs.name), " holds no numbers."));
    std::vector<Index> lengths;
    if (options.samplesIn != Along::EachColumn)
        lengths.push_back(inputs.shape.front());
    if (options.samplesIn != Along::EachRow)
        lengths.push_back(inputs.shape.back());

    ArrayRoles roles{.train = {&inputs}};
    if (options.labels != "none")
        roles.train.labels =
            options.labels.empty() ? likeliestLabels(arrays, inputs, lengths) : &named(source, arrays, options.labels);
    roles.samplesFirst =
        options.samplesIn ? options.samplesIn == Along::EachRow : samplesComeFirst(inputs, roles.train.labels, schema);
    roles.test.inputs = testPartner(arrays, inputs);
    if (roles.test.inputs && roles.train.labels)
        roles.test.labels = testPartner(arrays, *roles.train.labels);
    for (const ArrayPair& pair : {roles.train, roles.test})
        if (pair.labels && !hasLength(*pair.labels, roles.samples(*pair.inputs)))
            throw InputError(concat(source, ": the inputs ", inQuotes(pair.inputs->name), " are ",
                                    pair.inputs->shapeText(), ", but the labels ", inQuotes(pair.labels->name), " are ",
                                    pair.labels->shapeText(), ". --labels names others, or none."));
    for (const Array& array : arrays)
        if (const SplitName name = splitNameOf(array);
            isRowList(array) && array.kind != ElementKind::Text && (name.test || name.train))
            (name.test ? roles.testNumbers : roles.trainNumbers) = &array;
    return roles;
}

} // namespace hebb
