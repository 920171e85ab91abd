#include "core/data/steps.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace hebb {
namespace {

constexpr int mostBins = 100;

/// Fills in a step from its text.
class StepReader {
public:
    explicit StepReader(DataStep& step) : m_step(step), m_text(step.text) {}

    void read() {
        using Verb = std::pair<std::string_view, DataStep::Kind>;
        constexpr std::array<Verb, 11> verbs{{{"filter", DataStep::Filter},
                                              {"derive", DataStep::Derive},
                                              {"log", DataStep::Log},
                                              {"missing", DataStep::Missing},
                                              {"clip", DataStep::Clip},
                                              {"bin", DataStep::Bin},
                                              {"cut", DataStep::Cut},
                                              {"rename", DataStep::Rename},
                                              {"merge", DataStep::Merge},
                                              {"drop", DataStep::Drop},
                                              {"keep", DataStep::Keep}}};
        const std::string word = takeUntil({" "});
        const auto verb = std::ranges::find(verbs, word, &Verb::first);
        require(verb != verbs.end(),
                "A step starts with filter, derive, log, missing, clip, bin, cut, rename, merge, drop or keep.");
        m_step.kind = verb->second;
        if (m_step.kind == DataStep::Filter) {
            readFormula();
        } else if (m_step.kind == DataStep::Drop || m_step.kind == DataStep::Keep) {
            readRows();
        } else {
            m_step.column = m_step.kind == DataStep::Derive ? takeUntil({"="})
                            : m_step.kind == DataStep::Log  ? takeUntil({"+"})
                                                            : takeUntil({" "});
            m_step.columnPlace = m_start;
            require(!m_step.column.empty(), "The name of a column belongs here.");
            readArguments();
        }
        require(atEnd(), "This is not expected here. A name with spaces goes in square brackets.");
    }

private:
    /// The fault is with what was read last.
    void require(bool sound, std::string_view cause) const {
        if (!sound)
            m_step.fail(m_start, std::string(cause));
    }
    bool atEnd() {
        m_start = m_place = std::min(m_text.size(), m_text.find_first_not_of(" \t", m_place));
        return m_place == m_text.size();
    }
    bool take(std::string_view sign) {
        const bool found = !atEnd() && m_text.substr(m_place).starts_with(sign);
        m_place += found ? sign.size() : 0;
        return found;
    }
    /// Text in brackets or quotes, or else all up to the first of these ends.
    std::string takeUntil(std::initializer_list<std::string_view> ends) {
        if (!atEnd() && std::string_view("[`\"'").find(m_text[m_place]) != std::string_view::npos)
            return takeEnclosed(m_text, m_place);
        const auto endsHere = [this](std::string_view end) { return m_text.substr(m_place).starts_with(end); };
        while (m_place < m_text.size() && std::ranges::none_of(ends, endsHere))
            ++m_place;
        return std::string(trimmed(m_text.substr(m_start, m_place - m_start)));
    }
    double takeNumber(std::string_view wanted) {
        const double number = parseNumber(takeUntil({" ", ",", "%"})).value_or(NAN);
        require(!std::isnan(number), wanted);
        return m_step.numbers.emplace_back(number);
    }

    void readFormula() try {
        atEnd();
        m_step.formulaPlace = m_place;
        m_step.formula.emplace(m_text.substr(m_place), Expression::Over::Columns);
        m_place = m_text.size();
    } catch (const ExpressionError& error) {
        m_step.fail(m_step.formulaPlace + error.position, error.cause);
    }

    void readRows() {
        do {
            const std::string run = takeUntil({","});
            const bool test = run.starts_with('t');
            const std::vector<std::string> ends = splitList(std::string_view(run).substr(test), '-');
            const auto rowOf = [](const std::string& end) {
                const double row = parseNumber(end).value_or(0);
                return row >= 1 && row < 1e9 && row == std::floor(row) ? int(row) : 0;
            };
            const bool sound = (ends.size() == 1 || ends.size() == 2) && rowOf(ends.front()) > 0 &&
                               rowOf(ends.front()) <= rowOf(ends.back());
            if (!sound)
                require(false, concat("Rows are given by number, such as 3, 7-9. ", mention("ignore"),
                                      " leaves out a column."));
            m_step.rows.push_back({test, rowOf(ends.front()), rowOf(ends.back())});
        } while (take(","));
    }

    void readClip() {
        constexpr std::string_view wanted = "Give two limits, such as 0 to 100, or a share of each end, such as 1%.";
        const double first = takeNumber(wanted);
        if (const size_t place = m_start; take("%")) {
            m_start = place;
            require(first > 0 && first < 50, "The share of each end must be above 0% and below 50%.");
            m_step.kind = DataStep::ClipEnds;
            return;
        }
        require(take("to") || take(","), wanted);
        require(takeNumber(wanted) > first, "The upper limit must be above the lower one.");
    }

    void readArguments() {
        const std::vector<double>& numbers = m_step.numbers;
        switch (m_step.kind) {
        case DataStep::Derive:
            require(take("="), "A column is derived as NAME = FORMULA.");
            return readFormula();
        case DataStep::Log:
            if (take("+"))
                require(std::isfinite(takeNumber("A number to add belongs here.")), "It must be finite.");
            m_step.name =
                numbers.empty() ? "log " + m_step.column : concat("log(", m_step.column, " + ", numbers[0], ")");
            return;
        case DataStep::Missing:
            do
                (void)takeNumber("Give the numbers that stand for a missing value in this column.");
            while (take(","));
            return;
        case DataStep::Clip:
            return readClip();
        case DataStep::Bin: {
            const std::string wanted = concat("Give the number of bins, from 2 to ", mostBins, ".");
            const double bins = takeNumber(wanted);
            return require(bins >= 2 && bins <= mostBins && bins == std::floor(bins), wanted);
        }
        case DataStep::Cut:
            do {
                const double edge = takeNumber("Give the edges between the bands, such as 18, 65.");
                require(std::isfinite(edge) && (numbers.size() == 1 || numbers.end()[-2] < edge),
                        "Each edge must be finite, and above the one before.");
            } while (take(","));
            return;
        case DataStep::Merge:
            do {
                m_step.values.push_back(takeUntil({",", " into "}));
                require(!m_step.values.back().empty(), "A value of the column belongs here.");
            } while (take(","));
            require(take("into "), "Values are merged as: merge COLUMN a, b into NAME.");
            break;
        default:
            require(take("to "),
                    "A column is renamed as: rename COLUMN to NAME. A name with spaces goes in square brackets.");
        }
        m_step.name = takeUntil({});
        require(!m_step.name.empty(), "A name belongs here.");
    }

    DataStep& m_step;
    std::string_view m_text;
    size_t m_place = 0;
    size_t m_start = 0; ///< Of what was read last.
};

/// "3, 7-9, t2": rows from 1, with a t for those of the test data.
std::string rowList(const Dataset& data, RowSpan rows) {
    std::vector<std::pair<bool, int>> places;
    places.reserve(rows.size());
    for (const int row : rows) {
        const int place = sourceRow(data, row);
        places.emplace_back(place < 0, place < 0 ? -place : place + 1);
    }
    std::ranges::sort(places);
    std::vector<std::string> runs;
    for (size_t first = 0, last = 0; first < places.size(); first = ++last) {
        const auto [test, from] = places[first];
        while (last + 1 < places.size() && places[last + 1] <= std::pair(test, places[last].second + 1))
            ++last;
        const int to = places[last].second;
        runs.push_back(concat(test ? "t" : "", from, to > from ? concat("-", to) : ""));
    }
    return joinList(runs);
}

} // namespace

DataStep::DataStep(std::string line) : text(std::move(line)) {
    StepReader(*this).read();
}

void DataStep::fail(size_t place, std::string cause) const {
    throw ExpressionError(text, place, std::move(cause));
}

std::string spelledValue(std::string_view value) {
    if (value.find_first_of(" ,[`\"'") == std::string_view::npos)
        return std::string(value);
    std::string spelled = "\"";
    for (const char byte : value)
        spelled.append(byte == '"' ? 2 : 1, byte);
    return spelled + '"';
}

std::string rangeName(double least, double end) {
    return std::isinf(least) ? concat("under ", end)
           : std::isinf(end) ? concat(least, " or more")
                             : concat(least, " to ", end);
}

std::string shortStep(const std::string& step) {
    constexpr size_t longest = 120;
    const size_t end = step.size() > longest ? step.find(' ', longest - 20) : std::string::npos;
    return end == std::string::npos ? step : step.substr(0, end) + " ...";
}

std::vector<std::string> describeSteps(const ReadOptions& options, const Dataset& data) {
    std::vector<std::string> sentences(std::min(options.steps.size(), data.reading.stepEffects.size()));
    for (size_t step = 0; step < sentences.size(); ++step)
        sentences[step] =
            concat("Step ", step + 1, ", ", shortStep(options.steps[step]), ": ", data.reading.stepEffects[step], ".");
    return sentences;
}

ReadOptions withoutStep(ReadOptions options, size_t step) {
    if (const DataStep removed(options.steps.at(step)); removed.renames()) {
        for (auto* names : {&options.target, &options.ignore, &options.group, &options.numeric, &options.categorical,
                            &options.time, &options.knownAhead})
            std::ranges::replace(*names, removed.name, removed.column);
    }
    options.steps.erase(options.steps.begin() + std::ptrdiff_t(step));
    return options;
}

ReadOptions leavingOutRows(ReadOptions options, const Dataset& data, RowSpan rows) {
    options.steps.push_back("drop " + rowList(data, rows));
    return options;
}

ReadOptions keepingRows(ReadOptions options, const Dataset& data, RowSpan rows) {
    options.steps.push_back("keep " + rowList(data, rows));
    return options;
}

} // namespace hebb
