#pragma once

#include "core/data/schema.h"
#include "core/math/matrix.h"

#include <QScrollArea>

#include <functional>

namespace hebb {

/// A field for each input of one row: a box of categories, or a number with a slider. A blank is a missing value.
class CaseForm : public QScrollArea {
    Q_OBJECT
public:
    /// Of wider tables, the other inputs keep the values that were set.
    static constexpr int mostFields = 200;

    explicit CaseForm(QWidget* parent = nullptr);

    /// Each slider spans its input's grid, and there is a grid for each field.
    void setInputs(const std::vector<Column>& inputs, const std::vector<std::vector<double>>& grids);
    void setValues(const VectorD& values);
    [[nodiscard]] const VectorD& values() const { return m_values; }
    /// The name of an input whose text is no number, if there is one.
    [[nodiscard]] QString unreadable() const;

signals:
    void changed();

private:
    [[nodiscard]] QWidget* categoryField(int input, const Column& column);
    [[nodiscard]] QWidget* numberField(int input, const Column& column, const std::vector<double>& grid);
    void setValue(int input, double value);

    VectorD m_values;
    std::vector<std::function<void(double)>> m_show; ///< Per field.
};

} // namespace hebb
