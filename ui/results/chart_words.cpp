#include "ui/results/chart_words.h"

namespace hebb {

double scoreScale(Task task) {
    return task == Task::Regression ? 1 : 100;
}

QString scoreTitle(Task task) {
    return task == Task::Regression ? "RMSE" : "Accuracy (%)";
}

QString scoreText(Task task, const Spread& spread) {
    const auto number = [task](double value, int digits) {
        return task == Task::Regression ? QString::number(value, 'g', digits) : QString::number(100 * value, 'f', 1);
    };
    const QString text = number(spread.mean, 4) + (spread.count > 1 ? " ± " + number(spread.deviation, 2) : "");
    return task == Task::Regression ? "RMSE " + text : text + "%";
}

} // namespace hebb
