#include "ui/lessons/material/own_data.h"

#include "core/io/files/file.h"
#include "core/io/import/images/image_rows.h"
#include "core/io/read_dataset.h"
#include "core/math/random.h"

#include <QImageReader>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace hebb {
namespace {

constexpr int longestName = 60;
constexpr size_t mostClasses = 10;
constexpr double otherUnits = 10; ///< A spread so many times the usual one is taken to be in other units.

std::vector<double> present(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    return values;
}

double quantile(std::vector<double> values, double share) {
    const auto at = values.begin() + std::ptrdiff_t(share * double(values.size() - 1));
    std::ranges::nth_element(values, at);
    return *at;
}

/// A column with mean 0 and variance 1, and the standard deviation that it had.
struct Standardised {
    std::vector<double> values;
    double spread = 0;
};

Standardised standardised(std::vector<double> values) {
    std::vector<double> distances = present(values);
    const double median = quantile(distances, 0.5);
    for (double& distance : distances)
        distance = std::abs(distance / 2 - median / 2); // Halves cannot overflow.
    const double usual = quantile(distances, 0.95);
    const double unit = usual > 0 ? usual : std::ranges::max(distances);
    for (double& value : values)
        value = std::clamp((value / 2 - median / 2) / unit, -3.0, 3.0);
    const std::vector<double> known = present(values);
    const double mean = std::reduce(known.begin(), known.end()) / double(known.size());
    for (double& value : values)
        value = std::isnan(value) ? 0 : value - mean;
    const double deviation =
        std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / double(values.size()));
    for (double& value : values)
        value /= deviation;
    return {std::move(values), deviation * unit};
}

/// Centred columns whose mean variance is 1. Their spreads are then relative to the widest.
std::vector<Standardised> scaled(const std::vector<OwnTable::Column>& given) {
    std::vector<Standardised> columns;
    std::vector<double> spreads;
    for (const OwnTable::Column& column : given) {
        columns.push_back(standardised(column.values));
        spreads.push_back(columns.back().spread);
    }
    const double widest = std::ranges::max(spreads);
    const bool shared = widest / otherUnits <= quantile(spreads, 0.5);
    double variance = 0;
    for (Standardised& column : columns) {
        column.spread = shared ? column.spread / widest : 1;
        variance += column.spread * column.spread / double(columns.size());
    }
    for (Standardised& column : columns)
        for (double& value : column.values)
            value *= column.spread / std::sqrt(variance);
    return columns;
}

} // namespace

Picture readPicture(const std::string& path) {
    const File file = File::open(path);
    QImageReader reader(QString::fromStdString(path));
    reader.setAutoTransform(true);
    constexpr int plenty = 4 * mostPictureSide; // A huge JPEG is then never held whole.
    if (const QSize whole = reader.size(); std::min(whole.width(), whole.height()) > plenty)
        reader.setScaledSize(whole.scaled(plenty, plenty, Qt::KeepAspectRatioByExpanding));
    const QImage image = reader.read();
    if (image.isNull())
        file.fail("it cannot be read as an image: ", reader.errorString().toStdString(), '.');
    const QSize least(leastPictureSide, leastPictureSide);
    const QSize size = image.size()
                           .expandedTo(image.size().scaled(least, Qt::KeepAspectRatioByExpanding))
                           .boundedTo(image.size().scaled(mostPictureSide, mostPictureSide, Qt::KeepAspectRatio))
                           .expandedTo(least);
    Picture picture{size.width(), size.height(), std::vector<std::uint8_t>(size_t(size.width()) * size.height())};
    writePixels(image, {size.width(), size.height()}, picture.pixels.data());
    return picture;
}

OwnTable readOwnTable(const std::string& path, const Control& control) {
    const Dataset data = readDataset(path, {.target = {"none"}}, control);
    Rows rows(std::min(data.rows(), mostLessonPoints));
    for (size_t index = 0; index < rows.size(); ++index)
        rows[index] = int(index * size_t(data.rows()) / rows.size());
    Random(1).shuffle(rows);
    const MatrixD inputs = inputsOf(data, rows);
    OwnTable table;
    for (Index place = 0; place < inputs.cols(); ++place) {
        const Column& column = data.schema.inputs[place];
        const std::vector<double> values(inputs.col(place).begin(), inputs.col(place).end());
        const std::vector<double> known = present(values);
        std::set<double> distinct(known.begin(), known.end());
        if (!column.categorical() && distinct.size() > 1)
            table.numbers.push_back({QString::fromStdString(column.name).left(longestName).toStdString(), values});
        if (distinct.size() > std::min(mostClasses, known.size() / 2) || distinct.size() < 2 ||
            table.classes.size() > mostLessonColumns)
            continue;
        if (distinct.size() == 2)
            distinct.erase(distinct.begin());
        for (const double one : distinct) {
            const std::string name = column.categorical() ? column.categories.at(size_t(one)) : exactNumber(one);
            table.classes.push_back({concat(column.name, " = ", name), values});
            for (double& value : table.classes.back().values)
                value = std::isnan(value) ? value : double(value == one);
        }
    }
    if (table.numbers.size() < 2 || rows.size() < 3)
        throw InputError(concat(data.name, ": a lesson needs three rows, and two columns of numbers that vary."));
    return table;
}

LessonTable scaledTable(const OwnTable& table) {
    std::vector<OwnTable::Column> kept = table.numbers;
    if (kept.size() > mostLessonColumns) {
        const std::vector<Standardised> all = scaled(kept);
        std::vector<size_t> order(all.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), [&all](size_t index) { return all[index].spread; });
        order.resize(mostLessonColumns);
        std::ranges::sort(order);
        kept.resize(order.size());
        std::ranges::transform(order, kept.begin(), [&table](size_t index) { return table.numbers[index]; });
    }
    LessonTable result;
    std::ranges::transform(kept, std::back_inserter(result.columns), &OwnTable::Column::name);
    const std::vector<Standardised> columns = scaled(kept);
    for (size_t row = 0; row < kept.front().values.size(); ++row)
        for (const Standardised& column : columns) // To the four decimals that a file keeps.
            result.values.push_back(float(std::round(column.values[row] * 1e4) / 1e4));
    return result;
}

PointList scaledPoints(const OwnTable& table, int x, int y, int classes) {
    const std::vector<OwnTable::Column> given{table.numbers.at(x), table.numbers.at(y)};
    const std::vector<Standardised> columns = scaled(given);
    PointList points;
    double reach = pointReach; // A tight cloud keeps a variance of 1.
    for (size_t row = 0; row < given[0].values.size(); ++row) {
        const double label = classes < 0 ? 0 : table.classes.at(classes).values[row];
        if (std::isnan(given[0].values[row]) || std::isnan(given[1].values[row]) || std::isnan(label))
            continue;
        points.push_back({columns[0].values[row], columns[1].values[row], int(label)});
        reach = std::max({reach, std::abs(points.back().x), std::abs(points.back().y)});
    }
    const double shrink = 0.96 * pointReach / reach;
    for (Point& point : points)
        point = {shrink * point.x, shrink * point.y, point.label};
    return points;
}

} // namespace hebb
