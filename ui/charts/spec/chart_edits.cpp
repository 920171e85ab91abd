#include "ui/charts/spec/chart_edits.h"

#include "core/base/error.h"
#include "ui/charts/spec/palette.h"
#include "ui/charts/spec/rich_title.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

template <class Value>
std::optional<Value> forPanel(const PerPanel<Value>& values, int number) {
    for (const int key : {number, everyPanel})
        if (values.contains(key))
            return values[key];
    return std::nullopt;
}

void retitle(QString& title, const std::optional<QString>& typed) {
    if (typed)
        title = withMathSet(*typed);
}

void applyToAxis(Axis& axis, const AxisEdits& edits, int number) {
    retitle(axis.title, forPanel(edits.title, number));
    axis.log = forPanel(edits.log, number).value_or(axis.log);
    const AxisRange range = forPanel(edits.range, number).value_or(AxisRange());
    axis.least = range.least ? range.least : axis.least;
    axis.most = range.most ? range.most : axis.most;
}

/// "value" or "key=value", with escapes undone.
struct Entry {
    std::optional<QString> key;
    QString value;

    [[nodiscard]] QString whole() const { return key ? *key + '=' + value : value; }
};

std::vector<Entry> parseEntries(std::string_view text) {
    if (text == "auto")
        return {};
    std::vector<Entry> entries(1);
    bool literal = false;
    for (const QChar letter : QString::fromUtf8(text)) {
        Entry& entry = entries.back();
        if (std::exchange(literal, false) || (letter != u'\\' && letter != u';' && (letter != u'=' || entry.key)))
            entry.value += letter;
        else if (letter == u'\\')
            literal = true;
        else if (letter == u'=')
            entry.key = std::exchange(entry.value, {});
        else
            entries.emplace_back();
    }
    return entries;
}

QString escaped(QString text) {
    static const QRegularExpression special(R"(([\\;=]|^auto$))");
    return text.replace(special, R"(\\1)");
}

std::string printEntries(const QStringList& entries) {
    return entries.isEmpty() ? "auto" : entries.join(';').toStdString();
}

[[noreturn]] void refuse(const std::string& name, const char* expected, const QString& found) {
    throw UsageError(concat(mention(name), " takes ", expected, "; found \"", found.toStdString(), "\"."));
}

QString printValue(const QString& text) {
    return escaped(text);
}

QString printValue(bool log) {
    return log ? "log" : "linear";
}

QString printValue(const AxisRange& range) {
    const auto end = [](std::optional<double> value) { return value ? exactNumber(*value) : ""; };
    return QString::fromStdString(end(range.least) + ':' + end(range.most));
}

void parseValue(const std::string& /*name*/, const QString& text, QString& value) {
    value = text;
}

void parseValue(const std::string& name, const QString& text, bool& log) {
    if (text != "log" && text != "linear")
        refuse(name, "linear or log", text);
    log = text == "log";
}

void parseValue(const std::string& name, const QString& text, AxisRange& range) {
    const QStringList ends = text.split(':');
    bool valid = ends.size() == 2;
    const auto end = [&](int i) {
        const QString digits = ends.value(i).trimmed();
        const std::optional<double> value = parseNumber(digits.toStdString());
        valid = valid && (digits.isEmpty() || (value && std::isfinite(*value)));
        return value;
    };
    range = {end(0), end(1)};
    if (!valid)
        refuse(name, "two ends, such as 0.8:1, 0: or :100", text);
}

OptionInfo describe(const std::string& name, const std::string& label, const std::string& help) {
    return {.name = name, .label = label, .help = help, .group = "Figure text and axes", .automatic = true};
}

/// `field` picks a PerPanel out of a ChartEdits.
template <class Field>
Option<ChartEdits> perPanelOption(const OptionInfo& info, Field field) {
    const auto get = [field](const ChartEdits& edits) {
        QStringList entries;
        for (const auto& [number, value] : field(edits).asKeyValueRange())
            entries.append((number == everyPanel ? "" : QString::number(number) + '=') + printValue(value));
        return printEntries(entries);
    };
    const auto set = [field, name = info.name](ChartEdits& edits, std::string_view text) {
        std::remove_reference_t<decltype(field(edits))> values;
        for (const Entry& entry : parseEntries(text)) {
            const int number = std::max(everyPanel, entry.key.value_or("").toInt());
            parseValue(name, number == everyPanel ? entry.whole() : entry.value, values[number]);
        }
        field(edits) = values;
    };
    return {info, get, set};
}

/// `check` throws for an entry that the option does not take.
Option<ChartEdits> perSeriesOption(const OptionInfo& info, QMap<QString, QString> ChartEdits::* field,
                                   void (*check)(const Entry&)) {
    const auto get = [field](const ChartEdits& edits) {
        QStringList entries;
        for (const auto& [name, value] : (edits.*field).asKeyValueRange())
            entries.append(escaped(name) + '=' + escaped(value));
        return printEntries(entries);
    };
    const auto set = [field, check](ChartEdits& edits, std::string_view text) {
        QMap<QString, QString> values;
        for (const Entry& entry : parseEntries(text)) {
            check(entry);
            values[entry.key.value_or("")] = entry.value;
        }
        edits.*field = values;
    };
    return {info, get, set};
}

Options<ChartEdits> declareOptions() {
    Options<ChartEdits> table;
    table.push_back({describe("title", "Title",
                              "The figure's title; empty for none. In any title or name, math{Delta w_i^2} gives Greek "
                              "letters, subscripts and superscripts."),
                     [](const ChartEdits& edits) {
                         return edits.title == "auto" ? "auto " : edits.title.value_or("auto").toStdString();
                     },
                     [](ChartEdits& edits, std::string_view text) {
                         edits.title = text == "auto" ? std::nullopt : std::optional(QString::fromUtf8(text));
                     }});
    table.push_back(
        perPanelOption(describe("panel-title", "Panel title", "Panels' titles, such as \"1=Before;2=After\"."),
                       [](auto& edits) -> auto& { return edits.panelTitle; }));
    for (const auto axis : {&ChartEdits::x, &ChartEdits::y}) {
        const std::string name = axis == &ChartEdits::x ? "x" : "y";
        const std::string label = axis == &ChartEdits::x ? "X" : "Y";
        table.push_back(perPanelOption(describe(name + "-title", label + " title",
                                                "The " + name + " axis's title. 2=TEXT sets that of panel 2 only."),
                                       [axis](auto& edits) -> auto& { return (edits.*axis).title; }));
        table.push_back(perPanelOption(
            describe(name + "-range", label + " range", "The " + name + " axis's ends, such as 0.8:1, 0: or 2=:100."),
            [axis](auto& edits) -> auto& { return (edits.*axis).range; }));
        table.push_back(
            perPanelOption(describe(name + "-scale", label + " scale", "The " + name + " axis's scale: linear or log."),
                           [axis](auto& edits) -> auto& { return (edits.*axis).log; }));
    }
    table.push_back(
        perSeriesOption(describe("rename", "Series names", "New names for series, such as \"ELM=Random;PSLELM=Ours\"."),
                        &ChartEdits::names, [](const Entry& entry) {
                            if (!entry.key)
                                refuse("rename", "OLD=NEW, with semicolons between several", entry.value);
                        }));
    table.push_back(perSeriesOption(describe("colours", "Series colours",
                                             "Colours for series, such as \"ELM=grey;PSLELM=#0072b2\". One without a "
                                             "name is for the series that have none."),
                                    &ChartEdits::colours, [](const Entry& entry) {
                                        if (!QColor(entry.value).isValid())
                                            refuse("colours", "SERIES=COLOUR, with a colour such as red or #0072b2",
                                                   entry.value);
                                    }));
    table.push_back({describe("hide", "Hidden series", "Series to leave out, with semicolons between their names."),
                     [](const ChartEdits& edits) {
                         QStringList entries;
                         std::ranges::transform(edits.hidden, std::back_inserter(entries), escaped);
                         return printEntries(entries);
                     },
                     [](ChartEdits& edits, std::string_view text) {
                         edits.hidden.clear();
                         std::ranges::transform(parseEntries(text), std::back_inserter(edits.hidden), &Entry::whole);
                     }});
    return table;
}

} // namespace

ChartSpec applyEdits(ChartSpec spec, const ChartEdits& edits) {
    retitle(spec.title, edits.title);
    int number = 0;
    for (Panel& panel : spec.panels) {
        ++number;
        retitle(headingOf(spec, number - 1), forPanel(edits.panelTitle, number));
        auto* plot = std::get_if<Plot>(&panel.content);
        if (!plot)
            continue;
        applyToAxis(plot->x, edits.x, number);
        applyToAxis(plot->y, edits.y, number);
        for (Series& series : plot->series) {
            if (const QString key = colourKey(*plot, series); edits.colours.contains(key)) {
                series.colour = withOwnColour(series.colour, QColor(edits.colours[key]));
                series.shade.reset();
            }
            if (series.name.isEmpty())
                continue;
            series.hidden = series.hidden || edits.hidden.contains(series.name);
            if (edits.names.contains(series.name))
                series.name = withMathSet(edits.names[series.name]);
        }
    }
    return spec;
}

QStringList seriesNames(const ChartSpec& spec) {
    QStringList names;
    for (const Panel& panel : spec.panels)
        if (const auto* plot = std::get_if<Plot>(&panel.content))
            for (const Series& series : plot->series)
                if (!series.name.isEmpty())
                    names.append(series.name);
    names.removeDuplicates();
    return names;
}

const Options<ChartEdits>& chartEditOptionTable() {
    static const Options<ChartEdits> table = declareOptions();
    return table;
}

std::map<std::string, OptionValues> editsToText(const EditsById& edits) {
    std::map<std::string, OptionValues> text;
    for (const auto& [id, edit] : edits)
        if (edit != ChartEdits())
            text[id.toStdString()] = changedOptions(chartEditOptionTable(), edit);
    return text;
}

EditsById editsFromText(const std::map<std::string, OptionValues>& text) {
    EditsById edits;
    for (const auto& [id, values] : text)
        edits[QString::fromStdString(id)] = withOptions(chartEditOptionTable(), values);
    return edits;
}

} // namespace hebb
