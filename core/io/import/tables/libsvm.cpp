#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/sparse_table.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <charconv>
#include <span>

// A row is "label index:value index:value ...", and what it leaves out is zero.
namespace hebb {
namespace {

constexpr Index blockRows = 512;
constexpr std::string_view featurePrefix = "feature ";

std::string_view takeWord(std::string_view& text) {
    const std::string_view word(text.begin(), std::ranges::find_if(text, [](char c) { return c == ' ' || c == '\t'; }));
    text = trimmed(text.substr(word.size()));
    return word;
}

std::optional<std::pair<std::uint64_t, double>> featureOf(std::string_view word) {
    std::uint64_t index = 0;
    const auto [colon, error] = std::from_chars(word.data(), word.data() + word.size(), index);
    if (error != std::errc() || colon == word.data() + word.size() || *colon != ':')
        return std::nullopt;
    const std::optional<double> value = parseNumber(word.substr(colon + 1 - word.data()));
    if (!value)
        return std::nullopt;
    return std::pair(index, std::isfinite(*value) ? *value : missingCell);
}

/// One label or several numbers. The fields of a CSV row before a time such as 8:00 are neither.
bool isLabel(std::string_view word) {
    const std::vector<std::string> parts = splitList(word);
    const auto isNumber = [](const std::string& part) { return parseNumber(part).has_value(); };
    return word.find_first_of(";|") == std::string_view::npos &&
           (parts.size() == 1 ? !readSpelling(word).date : std::ranges::all_of(parts, isNumber));
}

struct SparseRow {
    int line = 0;
    std::string_view label;
    std::string_view features;
};

/// Calls take(index, value) for each feature of a row.
template <class OnFeature>
void forFeatures(const SparseRow& row, const File& file, const OnFeature& take) {
    for (std::string_view features = row.features; !features.empty();) {
        const std::string_view word = takeWord(features);
        if (const auto pair = featureOf(word))
            take(pair->first, pair->second);
        else if (!word.starts_with("qid:"))
            file.failAt(row.line, "expected index:value, but found ", inQuotes(word), ".");
    }
}

/// They refer to the bytes of the file, which is in memory.
std::vector<SparseRow> rowsOf(const File& file) {
    std::vector<SparseRow> rows;
    for (Lines lines(file); const auto line = lines.next();) {
        std::string_view rest = trimmed(line->substr(0, line->find('#')));
        if (rest.empty())
            continue;
        const bool labelled = rest.substr(0, rest.find_first_of(" \t")).find(':') == std::string_view::npos;
        const std::string_view label = labelled ? takeWord(rest) : std::string_view();
        rows.push_back({lines.number(), label, rest});
    }
    return rows;
}

} // namespace

bool looksLikeLibsvm(const File& file) {
    std::string head = file.head(1 << 14);
    if (head.size() < file.size())
        head.erase(std::min(head.find_last_of(" \t\n"), head.size()));
    int features = 0;
    int rows = 0;
    for (Lines lines(File({}, head)); const auto line = lines.next();) {
        std::string_view rest = trimmed(line->substr(0, line->find('#')));
        for (bool first = true; !rest.empty(); first = false) {
            const std::string_view word = takeWord(rest);
            if (featureOf(word))
                ++features;
            else if (!first && !word.starts_with("qid:"))
                return rows > 1; // A fault further down is for the reader to report.
            else if (first && rows < 2 && !isLabel(word))
                return false;
        }
        rows += features > 0;
    }
    return features > 0;
}

Table readLibsvm(const File& source, const ReadRequest& request) {
    const File file = asUtf8(source, request.options.encoding).loaded();
    const std::vector<SparseRow> rows = rowsOf(file);
    double least = 1;
    double most = 0;
    double entries = 0;
    const auto include = [&](double index) {
        least = std::min(least, index);
        most = std::max(most, index);
    };
    parallelReduce(std::ssize(rows), blockRows, [&](Index first, Index count) -> MergeStep {
        request.control.report("Reading", 0.5 * double(first) / double(rows.size()));
        std::uint64_t low = 1;
        std::uint64_t high = 0;
        double seen = 0;
        for (const SparseRow& row : std::span(rows).subspan(first, count))
            forFeatures(row, file, [&](std::uint64_t index, double) {
                low = std::min(low, index);
                high = std::max(high, index);
                ++seen;
            });
        return [&, low, high, seen] {
            entries += seen;
            least = std::min(least, double(low));
            most = std::max(most, double(high));
        };
    });
    if (request.schema) // A feature that is zero throughout does not show in the file.
        for (const Column& input : request.schema->inputs)
            if (input.name.starts_with(featurePrefix))
                include(std::max(0.0, parseNumber(input.name.substr(featurePrefix.size())).value_or(1)));

    if (const auto size = requestedImageSize(request.options))
        include(least + size->values() - 1);

    Table table{.source = file.name()};
    table.record(&ReadOptions::encoding, request.options.encoding);
    const bool sparse = staysSparse(double(rows.size()), most - least + 2, entries);
    if (sparse)
        requireSparseSize(table.source, double(rows.size()), most - least + 2);
    else
        requireSize(table.source, double(rows.size()), most - least + 2, sizeof(double));
    table.fields.push_back({.name = "target", .role = ColumnRole::Target});
    for (int index = int(least); index <= int(most); ++index)
        table.fields.push_back({.name = concat(featurePrefix, index), .type = ColumnType::Number});
    std::vector<double> labels;
    labels.reserve(rows.size());
    for (const auto& [line, label, features] : rows) {
        const double number = parseNumber(label).value_or(missingCell);
        const bool plain = std::isfinite(number) && !label.starts_with('+');
        labels.push_back(plain                           ? number
                         : label.empty() || label == "?" ? missingCell
                                                         : table.texts.cell(cleanText(label, file, line)));
        table.lines.push_back(line);
    }
    if (std::ranges::any_of(table.texts.all(),
                            [](const std::string& label) { return label.find(',') != std::string::npos; })) {
        table.fields[0].type = ColumnType::Category;
        table.notes.emplace_back("Rows have several labels; each combination is one class.");
    }
    if (sparse) {
        SparseCells cells{.omitted = std::vector<double>(table.columns())};
        for (std::size_t row = 0; row < rows.size(); ++row) {
            cells.entries.emplace_back(0, labels[row]);
            forFeatures(rows[row], file, [&](std::uint64_t index, double value) {
                cells.entries.emplace_back(int(index) - int(least) + 1, value);
            });
            cells.ends.push_back(cells.entries.size());
        }
        offerSparse(table, std::move(cells));
        return table;
    }
    table.allocate(double(rows.size()));
    parallelBlocks(table.rows(), blockRows, [&](Index first, Index count) {
        request.control.report("Reading", 0.5 + 0.5 * double(first) / table.rows());
        table.cells.middleRows(first, count).setZero();
        for (Index row = first; row < first + count; ++row) {
            table.cells(row, 0) = labels[row];
            forFeatures(rows[row], file, [&](std::uint64_t index, double value) {
                table.cells(row, Index(index) - Index(least) + 1) = value;
            });
        }
    });
    return table;
}

} // namespace hebb
