#include "ui/pages/data/projection.h"

#include "core/data/preprocessor.h"
#include "core/layers/principal_axes.h"
#include "core/math/random.h"

#include <algorithm>

namespace hebb {

Rows plottedRows(const Dataset& data) {
    constexpr int most = 5000;
    Rows rows = rowRange(0, data.rows());
    if (data.rows() > most) {
        Random(1).shuffle(rows);
        rows.resize(most);
        std::ranges::sort(rows);
    }
    return rows;
}

Projection project(const Dataset& data, const Rows& rows, const Control& control) {
    constexpr Index mostComponents = 30;
    Rows training(rows.begin(), std::ranges::lower_bound(rows, data.rows() - data.testRows));
    Random(1).shuffle(training); // principalAxes may use only the first.
    const Preprocessor preprocessor = Preprocessor::learn(data, training, Scaling::Tuned, control);
    const PrincipalAxes principal = principalAxes(preprocessor.source(data, training), mostComponents, control);

    Projection projection{.scores = MatrixF(std::ssize(rows), principal.axes.rows())};
    for (std::size_t first = 0; first < rows.size(); first += 128) {
        control.poll();
        const RowSpan block = RowSpan(rows).subspan(first, std::min<std::size_t>(128, rows.size() - first));
        projection.scores.middleRows(Index(first), std::ssize(block)) =
            preprocessor.apply(data, block) * principal.axes.transpose();
    }
    for (const double variance : principal.variances)
        projection.shares.push_back(variance / principal.totalVariance);
    return projection;
}

} // namespace hebb
