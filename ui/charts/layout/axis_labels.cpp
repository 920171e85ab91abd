#include "ui/charts/layout/axis_labels.h"

#include "ui/charts/layout/ticks.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
int roundStride(double least) {
    for (int decade = 1; decade < 1000000; decade *= 10)
        for (const int factor : {1, 2, 5})
            if (factor * decade >= least)
                return factor * decade;
    return 1000000;
}

AxisLabels labelCategories(const QStringList& names, const Scale& scale, bool horizontal, const Typeface& face,
                           double depth) {
    const int first = int(std::clamp(std::ceil(scale.low), 0.0, double(names.size())));
    const int last = int(std::clamp(std::floor(scale.high), -1.0, double(names.size() - 1)));
    const double pitch = scale.length() / (scale.high - scale.low);
    const auto every = [&](int stride, const std::function<Label(const QString&)>& set) {
        AxisLabels result{.named = true};
        for (int i = first; i <= last; i += stride) {
            result.positions.push_back(scale.position(i));
            result.labels.push_back(set(names[i]));
        }
        return result;
    };
    const auto strideFor = [&](double extent) { return roundStride(extent / pitch); };
    const auto linesIn = [&](double extent) { return int(std::clamp(extent / face.lineHeight(), 1.0, 4.0)); };
    const int stride = strideFor(face.lineHeight());

    if (horizontal) {
        // Where names have to be thinned anyway, short ones read better level than turned.
        const int levelStride = stride == 1 ? 1 : strideFor(2.6 * face.size);
        AxisLabels level = every(levelStride, [&](const QString& name) {
            return face.set(name, levelStride * pitch - 0.3 * face.size, linesIn(depth));
        });
        level.penalty = levelStride > 1 && last - first < 30 ? 1 : 0;
        if (std::ranges::none_of(level.labels, [](const Label& label) { return label.elided || label.splitWord; }))
            return level;
    }
    AxisLabels result = every(stride, [&](const QString& name) {
        // Long names often differ only at their ends.
        Label label = face.set(name, depth, linesIn(pitch), Qt::ElideMiddle);
        label.alignment = 1;
        return horizontal ? label.turned() : label;
    });
    // Nobody expects each of a hundred names.
    if (last - first < 64)
        result.penalty = (stride > 1 ? 2 : 0) + (std::ranges::any_of(result.labels, &Label::elided) ? 1 : 0);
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
    if (!axis.categories.isEmpty()) {
        // Long names get smaller type before any is cut short or left out.
        AxisLabels full = labelCategories(axis.categories, scale, horizontal, face, depth);
        for (const double factor : {0.9, 0.8}) {
            if (full.penalty == 0 || face.scaled(factor).size < 8)
                break;
            if (AxisLabels small = labelCategories(axis.categories, scale, horizontal, face.scaled(factor), depth);
                small.penalty == 0)
                return small;
        }
        return full;
    }

    AxisLabels result;
    const auto extent = [&](const QString& text) {
        return horizontal ? face.width(text + axis.unit) + 0.7 * face.size : face.lineHeight();
    };
    for (const Tick& tick :
         roundTicks(scale, axis.integer,
                    std::max(face.size * (horizontal ? 3.2 : 2.4), scale.length() / (horizontal ? 8.5 : 6.5)), extent,
                    axis.dates)) {
        result.positions.push_back(scale.position(tick.value));
        result.labels.push_back(face.set(tick.text + axis.unit));
    }
    return result;
}

} // namespace hebb
