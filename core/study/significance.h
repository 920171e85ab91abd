#pragma once

#include "core/study/sweep.h"

// Nadeau and Bengio's corrected resampled t-test (Inference for the generalization error, 2003).
namespace hebb {

struct PairedTest {
    double difference = 0; ///< The mean of first - second.
    double margin = 0;     ///< Half the width of its 95% confidence interval.
    double t = 0;
    double p = 1;     ///< Two-sided.
    double holmP = 1; ///< Corrected for the other tests that were made with this one.
    int pairs = 0;
};

/// Splits share training rows, so their J differences vary less than fresh ones would: the variance of the mean is
/// taken as (1/J + testToTrain) s^2, with J - 1 degrees of freedom. Pairs with a NaN are passed over; under two allow
/// no test.
[[nodiscard]] std::optional<PairedTest> correctedPairedTest(std::span<const double> first,
                                                            std::span<const double> second, double testToTrain);

/// Holm's step-down correction: each holmP from all the p.
void correctByHolm(std::vector<std::optional<PairedTest>>& tests);

/// Each variant against the reference at one size. The reference has no test, nor has any in an untestable sweep.
[[nodiscard]] std::vector<std::optional<PairedTest>> testsAgainst(const Sweep& sweep, size_t reference, size_t size);

/// Which test was made, or why none is possible.
[[nodiscard]] std::string describeTests(const Sweep& sweep, size_t reference);

} // namespace hebb
