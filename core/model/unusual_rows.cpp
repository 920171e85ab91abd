#include "core/model/unusual_rows.h"

#include <algorithm>
#include <utility>

namespace hebb {
namespace {

constexpr size_t mostRowsNamed = 5;
constexpr size_t mostColumnsNamed = 8;
/// Pixels of 0 to 1 reach a 255th of the range of bytes, and bytes a 257th of that of 16 bits. A dark image reaches
/// more.
constexpr double faintShare = 1.0 / 100;

/// How many rows have something in common, and the first of them.
class RowList {
public:
    void add(int row) {
        if (m_count++ < mostRowsNamed)
            m_first.push_back(row);
    }

    [[nodiscard]] bool empty() const { return m_count == 0; }

    /// "row 3", "rows 3, 9 and 12 more".
    [[nodiscard]] std::string text(const Dataset& data) const {
        std::vector<std::string> names;
        names.reserve(m_first.size());
        for (const int row : m_first)
            names.push_back(data.rowNames.empty() ? concat(row + 1) : inQuotes(data.rowNames[row]));
        return concat(m_count == 1 ? "row " : "rows ", joinList(names),
                      m_count > names.size() ? concat(" and ", m_count - names.size(), " more") : "");
    }

private:
    size_t m_count = 0;
    Rows m_first;
};

/// The range that a feature's column had in training.
std::pair<double, double> trainingRange(const Feature& feature) {
    const double margin = (feature.most - feature.least) * rangeMargin / (1 + 2 * rangeMargin);
    return {feature.least + margin, feature.most - margin};
}

std::string rangeText(const Feature& feature) {
    const auto [least, most] = trainingRange(feature);
    const auto tidy = [width = most - least](double end) { return std::abs(end) < 1e-9 * width ? 0 : end; };
    return concat(roundedNumber(tidy(least)), " to ", roundedNumber(tidy(most)));
}

/// Calls visit(row, values) for every row.
void forRows(const Dataset& data, const Control& control, const auto& visit) {
    int row = 0;
    data.forBlocks(0, data.rows(), [&](const auto& block) {
        control.poll();
        for (Index place = 0; place < block.rows(); ++place)
            visit(row++, block.row(place));
    });
}

std::vector<std::string> describeImages(const Feature& pixel, const Dataset& data, const Control& control) {
    if (!std::isfinite(pixel.most - pixel.least))
        return {};
    const auto [least, most] = trainingRange(pixel);
    const double faintRange = faintShare * (most - least);
    RowList rescaled;
    forRows(data, control, [&](int row, const auto& values) {
        const double darkest = values.minCoeff();
        const double brightest = values.maxCoeff();
        if (darkest < pixel.least || brightest > pixel.most || brightest - darkest < faintRange)
            rescaled.add(row);
    });
    if (rescaled.empty())
        return {};
    return {concat("The pixels of ", rescaled.text(data),
                   " are blank or on another scale than in training, where they ran from ", rangeText(pixel),
                   ". Do not trust those answers.")};
}

std::vector<std::string> describeTable(const Model& model, const Dataset& data, const Control& control) {
    std::vector<const Feature*> numbers;
    std::vector<int> whole; // The columns that no training row lacked.
    for (int column = -1; const Feature& feature : model.preprocessor.features()) {
        if (std::exchange(column, feature.column) != feature.column && feature.category != Feature::gap)
            whole.push_back(feature.column);
        if (feature.category == Feature::number && feature.unit == 0 &&
            model.schema.inputs[feature.column].clippedShare == 0)
            numbers.push_back(&feature);
    }
    std::vector<RowList> outside(numbers.size());
    RowList blank;
    forRows(data, control, [&](int row, const auto& values) {
        for (size_t index = 0; index < numbers.size(); ++index)
            if (const double value = values[numbers[index]->column];
                value < numbers[index]->least || value > numbers[index]->most)
                outside[index].add(row);
        const auto gaps =
            std::ranges::count_if(whole, [&values](int column) { return std::isnan(double(values[column])); });
        if (2 * gaps > std::ssize(whole))
            blank.add(row);
    });

    std::vector<std::string> sentences;
    std::vector<std::string> others;
    for (size_t index = 0; index < numbers.size(); ++index) {
        const std::string& name = model.schema.inputs[numbers[index]->column].name;
        if (outside[index].empty())
            continue;
        if (sentences.size() == mostColumnsNamed)
            others.push_back(name);
        else
            sentences.push_back(
                concat(inQuotes(name), " is far outside its training range of ", rangeText(*numbers[index]), " in ",
                       outside[index].text(data),
                       ". Such a value is held near that range or, if it is very far, taken as missing."));
    }
    if (!others.empty())
        sentences.push_back(concat("The same goes for ", shortList(others), "."));
    if (!blank.empty())
        sentences.push_back(
            concat("Most inputs are blank in ", blank.text(data), ". Each blank counts as its column's average."));
    return sentences;
}

} // namespace

std::vector<std::string> describeUnusualRows(const Model& model, const Dataset& data, const Control& control) {
    if (model.schema.image)
        return describeImages(model.preprocessor.features().front(), data, control);
    return describeTable(model, data, control);
}

} // namespace hebb
