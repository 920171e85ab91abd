#include "core/io/files/text_file.h"
#include "core/io/names.h"
#include "core/io/readers.h"

#include <algorithm>
#include <charconv>

// A row is "label index:value index:value ...", and what it leaves out is zero.
namespace hebb {
namespace {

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

/// Calls row(line, label) at the start of each row, and feature(index, value) for each of its features.
template <class OnRow, class OnFeature>
void scan(const File& file, const Control& control, const OnRow& row, const OnFeature& feature) {
    for (Lines lines(file); const auto line = lines.next();) {
        if (lines.number() % 256 == 0)
            control.report("Reading", lines.fraction());
        std::string_view rest = trimmed(line->substr(0, line->find('#')));
        if (rest.empty())
            continue;
        const bool labelled = rest.substr(0, rest.find_first_of(" \t")).find(':') == std::string_view::npos;
        row(lines.number(), labelled ? takeWord(rest) : std::string_view());
        while (!rest.empty()) {
            const std::string_view word = takeWord(rest);
            if (const auto pair = featureOf(word))
                feature(pair->first, pair->second);
            else if (!word.starts_with("qid:"))
                file.failAt(lines.number(), "expected index:value, but found ", inQuotes(word), ".");
        }
    }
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
        }
        rows += features > 0;
    }
    return features > 0;
}

Table readLibsvm(const File& source, const ReadRequest& request) {
    const File file = asUtf8(source, request.options.encoding).loaded();
    double rows = 0;
    double least = 1;
    double most = 0;
    const auto include = [&](double index) {
        least = std::min(least, index);
        most = std::max(most, index);
    };
    scan(
        file, request.control.part(0, 0.5), [&rows](int, std::string_view) { ++rows; },
        [&include](std::uint64_t index, double) { include(double(index)); });
    if (request.schema) // A feature that is zero throughout does not show in the file.
        for (const Column& input : request.schema->inputs)
            if (input.name.starts_with(featurePrefix))
                include(std::max(0.0, parseNumber(input.name.substr(featurePrefix.size())).value_or(1)));

    if (const auto size = requestedImageSize(request.options))
        include(least + size->values() - 1);

    Table table{.source = file.name()};
    requireSize(table.source, rows, most - least + 2, sizeof(double));
    table.fields.push_back({.name = "target", .role = ColumnRole::Target});
    for (int index = int(least); index <= int(most); ++index)
        table.fields.push_back({.name = concat(featurePrefix, index), .type = ColumnType::Number});
    table.allocate(rows);
    table.cells.setZero();
    Index row = -1;
    const auto startRow = [&](int line, std::string_view label) {
        table.lines.push_back(line);
        const double number = parseNumber(label).value_or(missingCell);
        const bool plain = std::isfinite(number) && !label.starts_with('+');
        table.cells(++row, 0) = plain                           ? number
                                : label.empty() || label == "?" ? missingCell
                                                                : table.texts.cell(cleanText(label, file, line));
    };
    scan(file, request.control.part(0.5, 1), startRow,
         [&](std::uint64_t index, double value) { table.cells(row, Index(index) - Index(least) + 1) = value; });
    if (std::ranges::any_of(table.texts.all(),
                            [](const std::string& label) { return label.find(',') != std::string::npos; })) {
        table.fields[0].type = ColumnType::Category;
        table.notes.emplace_back("Rows have several labels; each combination is one class.");
    }
    return table;
}

} // namespace hebb
