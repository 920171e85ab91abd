#pragma once

#include "core/data/schema.h"
#include "core/math/matrix.h"

#include <QScrollArea>

#include <functional>

namespace hebb {

/// A field for each input of one row: a box of categories, or a number or a date with a slider. A blank is a missing
/// value.
class CaseForm : public QScrollArea {
    Q_OBJECT
public:
    /// Of wider tables, the other inputs keep the values that were set.
    static constexpr int mostFields = 200;

    explicit CaseForm(QWidget* parent = nullptr);

    /// Each slider spans its input's grid, and there is a grid for each field. The parts of a date follow it unseen.
    void setInputs(const Schema& schema, const std::vector<std::vector<double>>& grids);
    void setValues(const VectorD& values);
    [[nodiscard]] const VectorD& values() const { return m_values; }
    /// What is wrong with the text of a field, if anything is.
    [[nodiscard]] QString unreadable() const;

signals:
    void changed();

private:
    [[nodiscard]] QWidget* categoryField(int input, const Column& column);
    [[nodiscard]] QWidget* numberField(int input, const Column& column, const std::vector<double>& grid);
    void setValue(int input, double value);

    Schema m_schema;
    VectorD m_values;
    std::vector<std::function<void(double)>> m_show; ///< Per field.
};

} // namespace hebb
