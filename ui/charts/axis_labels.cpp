#include "ui/charts/axis_labels.h"

#include "ui/charts/ticks.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

AxisLabels labelCategories(const QStringList& names, const Scale& scale, bool horizontal, const Typeface& face,
                           double depth) {
    const int first = int(std::clamp(std::ceil(scale.low), 0.0, double(names.size())));
    const int last = int(std::clamp(std::floor(scale.high), -1.0, double(names.size() - 1)));
    const double pitch = scale.length() / (scale.high - scale.low);
    const auto every = [&](int stride, const std::function<Label(const QString&)>& set) {
        AxisLabels result;
        for (int i = first; i <= last; i += stride) {
            result.positions.push_back(scale.position(i));
            result.labels.push_back(set(names[i]));
        }
        return result;
    };
    const auto strideFor = [&](double extent) { return int(std::clamp(std::ceil(extent / pitch), 1.0, 1e6)); };
    const auto linesIn = [&](double extent) { return int(std::clamp(extent / face.lineHeight(), 1.0, 4.0)); };
    const int stride = strideFor(face.lineHeight());

    if (horizontal) {
        // Where names have to be thinned anyway, short ones read better level than turned.
        const int levelStride = stride == 1 ? 1 : strideFor(2.6 * face.size);
        AxisLabels level = every(levelStride, [&](const QString& name) {
            return face.set(name, levelStride * pitch - 0.3 * face.size, linesIn(depth));
        });
        level.strain = levelStride > 1 && last - first < 30 ? 1 : 0;
        if (std::ranges::none_of(level.labels, [](const Label& label) { return label.elided || label.splitWord; }))
            return level;
    }
    AxisLabels result = every(stride, [&](const QString& name) {
        Label label = face.set(name, depth, linesIn(pitch));
        label.alignment = 1;
        return horizontal ? label.turned() : label;
    });
    // Nobody expects each of a hundred names.
    if (last - first < 30)
        result.strain = (stride > 1 ? 2 : 0) + (std::ranges::any_of(result.labels, &Label::elided) ? 1 : 0);
    return result;
}

} // namespace

QSizeF AxisLabels::largest() const {
    QSizeF size(0, 0);
    for (const Label& label : labels)
        size = size.expandedTo(label.box.size());
    return size;
}

AxisLabels labelAxis(const Axis& axis, const Scale& scale, Qt::Orientation orientation, const Typeface& face,
                     double depth) {
    const bool horizontal = orientation == Qt::Horizontal;
    if (axis.hidden)
        return {};
    if (!axis.categories.isEmpty())
        return labelCategories(axis.categories, scale, horizontal, face, depth);

    AxisLabels result;
    const auto extent = [&](const QString& text) {
        return horizontal ? face.width(text) + 0.7 * face.size : face.lineHeight();
    };
    for (const Tick& tick : roundTicks(scale, axis.integer, face.size * (horizontal ? 3.2 : 2.1), extent)) {
        result.positions.push_back(scale.position(tick.value));
        result.labels.push_back(face.set(tick.text));
    }
    return result;
}

} // namespace hebb
