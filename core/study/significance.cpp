#include "core/study/significance.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>

namespace hebb {

std::optional<PairedTest> correctedPairedTest(std::span<const double> first, std::span<const double> second,
                                              double testToTrain) {
    std::vector<double> differences(first.size());
    std::ranges::transform(first, second, differences.begin(), std::minus());
    Spread spread = spreadOf(differences);
    if (std::abs(spread.mean) < 1e-13 * std::abs(spreadOf(second).mean))
        spread.mean = 0; // A tie, but for rounding.
    if (spread.count < 2 || !std::isfinite(spread.deviation))
        return std::nullopt;
    const double error = spread.deviation * std::sqrt(1.0 / spread.count + testToTrain);
    const double t = spread.mean == 0 ? 0 : spread.mean / error;
    const boost::math::students_t student(spread.count - 1);
    const double p = 2 * cdf(complement(student, std::abs(t)));
    return PairedTest{spread.mean, quantile(student, 0.975) * error, t, p, p, spread.count};
}

void correctByHolm(std::vector<std::optional<PairedTest>>& tests) {
    std::vector<PairedTest*> made;
    for (std::optional<PairedTest>& test : tests)
        if (test)
            made.push_back(&*test);
    std::ranges::sort(made, {}, &PairedTest::p);
    double least = 0;
    for (size_t left = made.size(); PairedTest * test : made)
        test->holmP = least = std::clamp(test->p * double(left--), least, 1.0);
}

std::vector<std::optional<PairedTest>> testsAgainst(const Sweep& sweep, size_t reference, size_t size) {
    std::vector<std::optional<PairedTest>> tests(sweep.variants.size());
    const std::vector<double> theirs = sweep.scores(reference, size);
    for (size_t variant = 0; variant < tests.size(); ++variant)
        if (variant != reference && sweep.testToTrain > 0)
            tests[variant] = correctedPairedTest(sweep.scores(variant, size), theirs, sweep.testToTrain);
    correctByHolm(tests);
    return tests;
}

std::string describeTests(const Sweep& sweep, size_t reference) {
    if (sweep.variants.size() < 2)
        return "There is one curve, and nothing to test it against.";
    if (sweep.splits() < 2)
        return "There is one split, so no test of significance is possible: use folds, or repeat a hold-out.";
    if (sweep.testToTrain == 0)
        return "Every repeat has the same test rows, so the spread is that of training alone and no test of "
               "significance is possible: use folds.";
    return concat("p: Nadeau and Bengio's corrected resampled paired t-test against ", sweep.variants[reference].title,
                  ", two-sided, over ", sweep.splits(), " splits. Holm's p allows for the other tests at that size.");
}

} // namespace hebb
