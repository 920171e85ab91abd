#include "core/data/check.h"

#include "core/data/duplicates.h"
#include "core/data/stray_values.h"
#include "core/data/target_leaks.h"
#include "core/data/targets.h"
#include "core/data/time_order.h"

#include <algorithm>

namespace hebb {
namespace {

using Kind = Finding::Kind;

/// One training row at random from each of some equal runs of them. Half a million values take a millisecond or two.
Rows sampleOfTrainingRows(const Dataset& data) {
    const Index all = data.rows() - data.testRows;
    const Index count = std::min(all, std::clamp<Index>((1 << 19) / std::max(1, data.columns()), 40, 2000));
    Random random(1);
    Rows rows(count);
    for (Index run = 0; run < count; ++run) {
        const Index first = all * run / count;
        rows[run] = int(first) + random.below(all * (run + 1) / count - first);
    }
    return rows;
}

void findTestOverlap(Dataset& data) {
    if (data.testRows == 0 || data.groups.empty() || data.schema.task == Task::None)
        return;
    const int firstTest = data.rows() - data.testRows;
    const Split split{rowRange(0, firstTest), rowRange(firstTest, data.rows())};
    Rows shared;
    std::ranges::set_difference(split.test, independentTestRows(data, split), std::back_inserter(shared));
    if (shared.empty())
        return;
    std::string message =
        concat(shared.size(), " of the ", counted(data.testRows, "test row"),
               shared.size() == 1 ? " copies a training row or shares" : " copy a training row or share", " its group",
               std::ssize(shared) < data.testRows ? "; the score is also given without these."
                                                  : ", so the score says nothing about new rows.");
    data.findings.push_back({.kind = Kind::TestOverlap, .message = std::move(message), .rows = std::move(shared)});
}

void findSmallClasses(const Dataset& data, const Protocol& protocol, std::vector<Finding>& findings) {
    if (data.schema.task != Task::Classification || usesTestSplit(data, protocol) || protocol.holdout)
        return;
    const int folds = protocol.folds.value_or(defaultFolds);
    const VectorD counts = classCounts(data, rowRange(0, data.rows() - data.testRows));
    std::vector<std::string> small;
    for (Index label = 0; label < counts.size(); ++label)
        if (const int rows = int(counts[label]); rows > 0 && rows < folds)
            small.push_back(concat(inQuotes(data.schema.classes[label]), " (", counted(rows, "row"), ")"));
    if (small.empty())
        return;
    Rows theirs = rowRange(0, data.rows() - data.testRows);
    std::erase_if(theirs, [&](int row) { return data.labels[row] < 0 || counts[data.labels[row]] >= folds; });
    findings.push_back({.kind = Kind::SmallClass,
                        .message = concat(small.size() == 1 ? "The class " : "The classes ", shortList(small),
                                          small.size() == 1 ? " is" : " are", " too small to be in each of ", folds,
                                          " folds. Figures for so few rows are rough."),
                        .columns = data.schema.targets,
                        .rows = std::move(theirs)});
}

} // namespace

void checkData(Dataset& data, const ReadOptions& options, const Control& control) {
    if (data.schema.image) {
        groupCopies(data, {}, options.groupCopies.value_or(true), control);
    } else if (data.schema.task != Task::None && data.columns() > 0) {
        const Rows rows = sampleOfTrainingRows(data);
        const MatrixD sample = inputsOf(data, rows);
        groupCopies(data, sample, options.groupCopies, control);
        findTimeOrder(data, control);
        findTargetLeaks(data, rows, sample);
        findStrayValues(data, rows, sample);
    }
    findTestOverlap(data);
    findSmallClasses(data, {}, data.findings);
}

std::vector<Finding> findingsUnder(const Dataset& data, const Protocol& protocol) {
    std::vector<Finding> findings = data.findings;
    std::erase_if(findings, [&](const Finding& finding) {
        return finding.kind == Kind::SmallClass ||
               (finding.kind == Kind::TimeOrder && (protocol.timeOrder || usesTestSplit(data, protocol))) ||
               (finding.kind == Kind::TestOverlap && !usesTestSplit(data, protocol));
    });
    findSmallClasses(data, protocol, findings);
    return findings;
}

} // namespace hebb
