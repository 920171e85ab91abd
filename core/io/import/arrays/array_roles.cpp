#include "core/io/import/arrays/array_roles.h"

#include "core/io/files/names.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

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

/// Whether a name has a word such as "y", "label" or "gnd" in it.
bool isLabelName(const std::string& name) {
    static const QRegularExpression pattern(QStringLiteral(
        " (train|test|valid|val|tr|te)?(y|t|gt)(train|test|valid|val|tr|te)? |label|target|gnd|(?<!n|num |num)class"));
    const QString words = wordsOf(name);
    return words.contains(pattern) && !words.contains(u"name");
}

enum class Split { Test, Validation, Unnamed, Train };

/// What a name says of its split, and the rest of it, which the arrays of all the splits share.
struct SplitName {
    Split split = Split::Unnamed;
    QString rest;

    /// Training arrays often go without the word.
    [[nodiscard]] Split orTrain() const { return split == Split::Unnamed ? Split::Train : split; }
};

SplitName splitNameOf(const std::string& name) {
    static const std::array<std::pair<Split, QRegularExpression>, 3> patterns{{
        {Split::Test, QRegularExpression(QStringLiteral("testing|test|t10k|tst|(?<= | x| y)(te|ts|tt)(?= )"))},
        {Split::Train, QRegularExpression(QStringLiteral("training|train|trn|(?<= | x| y)tr(?= )"))},
        {Split::Validation, QRegularExpression(QStringLiteral(
                                R"(validation|(?<= | x| y)(valid|val|dev|cv)(?= |\d|x |y |data|label|set))"))},
    }};
    QString words = wordsOf(name);
    for (const auto& [split, pattern] : patterns)
        if (words.contains(pattern))
            return {split, words.remove(pattern).remove(u' ')};
    return {Split::Unnamed, words.remove(u' ')};
}

const Array& named(const ArraySet& set, const std::string& name) {
    const std::vector<Array>& arrays = set.arrays;
    auto found = std::ranges::find(arrays, name, &Array::name);
    if (found == arrays.end())
        found = std::ranges::find(arrays, folded(name), [](const Array& array) { return folded(array.name); });
    if (found != arrays.end())
        return *found;
    if (const auto fault = set.unreadable.find(name); fault != set.unreadable.end())
        throw InputError(concat(set.source, ": ", inQuotes(name), " is needed, but ", fault->second, "."));
    std::vector<std::string> names;
    names.reserve(arrays.size());
    for (const Array& array : arrays)
        names.push_back(concat(array.name, " (", array.shapeText(), ")"));
    throw InputError(concat(set.source, ": there is no array ", inQuotes(name), ". It has ", shortList(names), "."));
}

/// The arrays of a later split that are named like those of `first`.
ArrayPair partners(const ArraySet& set, const ArrayPair& first, Split split) {
    const auto partner = [&](const Array& own) -> const Array* {
        const SplitName ownName = splitNameOf(own.name);
        for (const Array& array : set.arrays)
            if (const SplitName name = splitNameOf(array.name);
                name.split == split && name.rest == ownName.rest && split < ownName.split)
                return &array;
        return nullptr;
    };
    const Array* inputs = partner(*first.inputs);
    return {inputs, inputs && first.labels ? partner(*first.labels) : nullptr};
}

template <class Rank>
const Array& highest(const ArraySet& set, const Rank& rank) {
    const auto found = std::ranges::max_element(set.arrays, {}, rank);
    if (found != set.arrays.end())
        return *found;
    std::string message = set.source + ": holds no array that can be read.";
    if (const auto fault = set.unreadable.begin(); fault != set.unreadable.end())
        message += concat(" Skipped ", inQuotes(fault->first), ": ", fault->second, ".");
    throw InputError(message);
}

const Array& largestInputs(const ArraySet& set) {
    return highest(set, [](const Array& array) {
        const SplitName name = splitNameOf(array.name);
        return std::tuple(array.kind != ElementKind::Text && array.count() > 1, !isLabelName(array.name),
                          name.orTrain(), array.count(), name.split);
    });
}

bool hasLength(const Array& labels, Index samples) {
    return labels.shape.size() <= 2 && (labels.shape.front() == samples || labels.shape.back() == samples);
}

const Array* likeliestLabels(const std::vector<Array>& arrays, const Array& inputs, const std::vector<Index>& lengths) {
    const Array* best = nullptr;
    int bestScore = 0;
    for (const Array& array : arrays) {
        if (&array == &inputs || splitNameOf(array.name).orTrain() != splitNameOf(inputs.name).orTrain())
            continue;
        const bool vector = array.count() == double(std::ranges::max(array.shape));
        const bool labelName = isLabelName(array.name);
        if (!labelName && (!vector || isRowList(array) || wordsOf(array.name).contains(u"name")))
            continue;
        // Labels of the wrong length are an error to report; anything else of the wrong length is just not labels.
        const bool fits = std::ranges::any_of(
            lengths, [&](Index n) { return vector ? array.count() == double(n) : hasLength(array, n); });
        const int score = 8 * fits + 4 * (labelName && array.count() > 1) + (fits || labelName ? 2 * vector : 0) +
                          (fits && splitNameOf(array.name).split == splitNameOf(inputs.name).split);
        if (score > bestScore && score >= 4) {
            best = &array;
            bestScore = score;
        }
    }
    return best;
}

bool samplesComeFirst(const Array& inputs, const Array* labels, const Schema* schema, bool matlab) {
    const Index first = inputs.shape.front();
    const Index last = inputs.shape.back();
    if (labels) {
        const auto fits = [labels](Index n) { return hasLength(*labels, n) && (n > 1 || labels->count() == 1); };
        if (fits(first) != fits(last))
            return fits(first);
        if (first != last && labels->shape.size() == 2 && fits(first))
            return labels->shape.front() == first;
    }
    if (schema && first != last) {
        const auto fits = [&](Index n) { return inputs.count() == double(n) * double(schema->inputs.size()); };
        if (fits(first) != fits(last))
            return fits(first);
    }
    // Square images show their axes, as when Python has written the file.
    return inputs.shape.size() <= 2 || !matlab || (inputs.shape[1] == inputs.shape[2] && first != inputs.shape[1]);
}

/// Labels that cannot be read are an error: the last input would take their place.
void requireReadableLabels(const ArraySet& set) {
    for (const auto& [name, fault] : set.unreadable)
        if (isLabelName(name))
            throw InputError(concat(set.source, ": the labels seem to be ", inQuotes(name), ", but ", fault, ". ",
                                    mention("labels"), " names others, or none."));
}

} // namespace

const Array& findLabels(const ArraySet& set) {
    const Array& labels = highest(set, [](const Array& array) {
        return std::tuple(isLabelName(array.name), splitNameOf(array.name).orTrain(), array.count());
    });
    if (!isLabelName(labels.name))
        requireReadableLabels(set);
    return labels;
}

ArrayRoles findArrayRoles(const ArraySet& set, const ReadOptions& options, const Schema* schema) {
    const std::string& source = set.source;
    const Array& inputs = options.variable.empty() ? largestInputs(set) : named(set, options.variable);
    if (inputs.kind == ElementKind::Text || inputs.count() == 0)
        throw InputError(concat(source, ": ", inQuotes(inputs.name), " holds no numbers."));
    std::vector<Index> lengths;
    if (options.samplesIn != Along::EachColumn)
        lengths.push_back(inputs.shape.front());
    if (options.samplesIn != Along::EachRow)
        lengths.push_back(inputs.shape.back());

    ArrayRoles roles{.train = {&inputs}};
    if (options.labels.empty()) {
        roles.train.labels = likeliestLabels(set.arrays, inputs, lengths);
        if (!schema && (!roles.train.labels || !isLabelName(roles.train.labels->name)))
            requireReadableLabels(set);
    } else if (options.labels != "none") {
        roles.train.labels = &named(set, options.labels);
    }
    roles.samplesFirst = options.samplesIn ? options.samplesIn == Along::EachRow
                                           : samplesComeFirst(inputs, roles.train.labels, schema, set.matlab);
    roles.test = partners(set, roles.train, Split::Test);
    (roles.test.inputs ? roles.validation : roles.test) = partners(set, roles.train, Split::Validation);
    for (const ArrayPair& pair : {roles.train, roles.validation, roles.test})
        if (pair.labels && !hasLength(*pair.labels, roles.samples(*pair.inputs)))
            throw InputError(concat(source, ": the inputs ", inQuotes(pair.inputs->name), " are ",
                                    pair.inputs->shapeText(), ", but the labels ", inQuotes(pair.labels->name), " are ",
                                    pair.labels->shapeText(), ". ", mention("labels"), " names others, or none."));
    for (const Array& array : set.arrays)
        if (const Split split = splitNameOf(array.name).split; isRowList(array) && array.kind != ElementKind::Text &&
                                                               array.storage.inMemory() &&
                                                               (split == Split::Test || split == Split::Train))
            (split == Split::Test ? roles.testNumbers : roles.trainNumbers) = &array;
    return roles;
}

} // namespace hebb
