#include <core/data/targets.h>
#include <core/io/model_file.h>
#include <core/io/read_dataset.h>
#include <core/model/fit.h>

#include <iostream>

namespace {

/// Trains on four fifths of a bundled sample, and scores the rest. A file's path would do as well as its name.
void classifyDigits() {
    const hebb::Dataset digits = hebb::readDataset("sample:digits");
    const hebb::Split split = hebb::makeSplits(digits, {.holdout = 0.2}, /*seed=*/1).front().unpacked();
    const hebb::Model model = hebb::fit(digits, split, {.method = hebb::Method::Pslelm, .nodes = 300});
    hebb::saveModel(model, "digits.hbmodel");

    const hebb::MatrixD scores = hebb::predict(model, digits, split.test);
    double right = 0;
    for (hebb::Index row = 0; row < scores.rows(); ++row)
        right += hebb::predictedClass(scores, row) == digits.labels[split.test[row]] ? 1 : 0;
    std::cout << "accuracy " << right / double(scores.rows()) << '\n';
}

/// Learns y = sin x from a matrix of its own, and predicts at a new point.
void fitSine() {
    const hebb::MatrixD x = Eigen::VectorXd::LinSpaced(500, -3, 3);
    const hebb::Schema schema{.inputs = {{.name = "x"}}, .task = hebb::Task::Regression, .targets = {"y"}};
    const hebb::Dataset known{.schema = schema, .values = x, .targets = x.array().sin()};
    const hebb::Model model =
        hebb::fit(known, {.train = hebb::rowRange(0, known.rows())}, {.method = hebb::Method::Elm, .nodes = 100});

    const hebb::Dataset fresh{.schema = schema, .values = hebb::MatrixD{{1.0}}};
    std::cout << "sin(1) " << hebb::predict(model, fresh, hebb::rowRange(0, 1))(0, 0) << '\n';
}

} // namespace

int main() {
    try {
        classifyDigits();
        fitSine();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
