#pragma once

#include <QComboBox>
#include <QDoubleSpinBox>

// Controls that several parts of the Evaluate page have.
namespace hebb {

template <class Control>
[[nodiscard]] Control* namedControl(const QString& name, const QString& tip) {
    auto* control = new Control;
    control->setObjectName(name);
    control->setToolTip(tip);
    control->setAccessibleName(tip);
    return control;
}

/// It is about so many characters wide, however long its items are.
[[nodiscard]] inline QComboBox* chooser(const QString& name, const QString& tip, int characters = 16) {
    auto* box = namedControl<QComboBox>(name, tip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(characters);
    return box;
}

[[nodiscard]] inline QDoubleSpinBox* numberBox(const QString& name, const QString& tip, double least, double most,
                                               int decimals) {
    auto* box = namedControl<QDoubleSpinBox>(name, tip);
    box->setDecimals(decimals);
    box->setRange(least, most);
    box->setKeyboardTracking(false);
    return box;
}

/// In percent.
[[nodiscard]] inline QDoubleSpinBox* levelBox(const QString& name) {
    QDoubleSpinBox* box = numberBox(name, QObject::tr("The share of rows that intervals are to cover"), 1, 99.9, 1);
    box->setPrefix(QObject::tr("Interval "));
    box->setSuffix("%");
    box->setValue(90);
    return box;
}

} // namespace hebb
