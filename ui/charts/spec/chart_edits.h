#pragma once

#include "core/base/option.h"
#include "ui/charts/spec/chart_spec.h"

#include <QMap>
#include <QMetaType>

namespace hebb {

/// An end that is not given stays as the spec has it.
struct AxisRange {
    std::optional<double> least;
    std::optional<double> most;

    bool operator==(const AxisRange&) const = default;
};

/// Values by the number of a panel, from 1. That of `everyPanel` holds wherever a panel has none of its own.
template <class Value>
using PerPanel = QMap<int, Value>;
inline constexpr int everyPanel = 0;

struct AxisEdits {
    PerPanel<QString> title;
    PerPanel<AxisRange> range;
    PerPanel<bool> log;

    bool operator==(const AxisEdits&) const = default;
};

/// A user's overrides, kept beside a spec so that they outlast new data.
struct ChartEdits {
    std::optional<QString> title;
    PerPanel<QString> panelTitle;
    AxisEdits x;
    AxisEdits y;
    QMap<QString, QString> names;   ///< From a series' name in the spec to the one to show.
    QStringList hidden;             ///< Names in the spec.
    QMap<QString, QString> colours; ///< From a series' name in the spec to a colour, as "#rrggbb" or an SVG name.

    bool operator==(const ChartEdits&) const = default;
};

/// Edits by the id of their chart.
using EditsById = std::map<QString, ChartEdits>;

[[nodiscard]] ChartSpec applyEdits(ChartSpec spec, const ChartEdits& edits);

/// The names that edits can rename or hide, each once.
[[nodiscard]] QStringList seriesNames(const ChartSpec& spec);

/// Edits as text. Entries have semicolons between them, "2=" makes one hold for panel 2 only, and a backslash takes
/// the next character as it is: --y-range "1=0:1;2=:50", --rename "elm=Random weights".
[[nodiscard]] const Options<ChartEdits>& chartEditOptionTable();

/// As a project holds them: by id, the options that are set. Reading throws UsageError for a value that is wrong.
[[nodiscard]] std::map<std::string, OptionValues> editsToText(const EditsById& edits);
[[nodiscard]] EditsById editsFromText(const std::map<std::string, OptionValues>& text);

} // namespace hebb

Q_DECLARE_METATYPE(hebb::ChartEdits)
