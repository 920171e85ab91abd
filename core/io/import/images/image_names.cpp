#include "core/io/import/images/image_names.h"

#include "core/io/files/names.h"
#include "core/io/files/text_file.h"

#include <algorithm>
#include <utility>

namespace hebb {
namespace {

constexpr int noRow = -1;

/// A path in the form in which it is matched: in any letter case, and with or without its suffix or leading zeros.
std::string keyOf(const std::string& name) {
    std::string path = folded(cleanText(name).value_or(name));
    std::ranges::replace(path, '\\', '/');
    if (const std::size_t dot = path.rfind('.'); dot != std::string::npos && isImageSuffix(path.substr(dot + 1)))
        path.erase(dot);
    const std::size_t base = path.rfind('/') + 1;
    if (base < path.size() && path.find_first_not_of("0123456789", base) == std::string::npos)
        path.erase(base, std::min(path.find_first_not_of('0', base), path.size() - 1) - base);
    return path;
}

/// For each image, the rows whose cell names it: where one of the two paths ends with the other.
std::vector<Rows> rowsNaming(const std::vector<std::string>& images, const Table& labels, int column) {
    std::unordered_map<std::string, Rows> whole;
    std::unordered_map<std::string, Rows> tails;
    for (int row = 0; row < labels.rows(); ++row) {
        const double cell = labels.cells(row, column);
        const bool number = cell == std::floor(cell) && std::abs(cell) < 1e18;
        const std::string key = keyOf(number ? std::to_string(std::int64_t(cell)) : labels.texts.spell(cell));
        whole[key].push_back(row);
        for (std::size_t slash = key.find('/'); slash != std::string::npos; slash = key.find('/', slash + 1))
            tails[key.substr(slash + 1)].push_back(row);
    }
    std::vector<Rows> rows(images.size());
    for (std::size_t k = 0; k < images.size(); ++k) {
        std::string key = images[k];
        if (!whole.contains(key) && tails.contains(key)) {
            rows[k] = tails[key];
            continue;
        }
        while (!whole.contains(key) && key.find('/') != std::string::npos)
            key.erase(0, key.find('/') + 1);
        if (whole.contains(key))
            rows[k] = whole[key];
    }
    return rows;
}

} // namespace

NameColumn findNameColumn(const Table& table, const Table& labels) {
    std::vector<std::string> images(table.rowNames.size());
    std::ranges::transform(table.rowNames, images.begin(), keyOf);
    NameColumn best;
    std::ptrdiff_t most = 0;
    for (int c = 0; c < labels.columns() && labels.columns() > 1 && !images.empty(); ++c) {
        if (labels.fields[c].role == ColumnRole::Target)
            continue;
        std::vector<Rows> rows = rowsNaming(images, labels, c);
        const auto named = std::ranges::count_if(rows, [](const Rows& each) { return !each.empty(); });
        // Numbers must name most of the images, since labels are small numbers too.
        if (named > most && (isText(labels.cells(0, c)) || 2 * named > std::min(table.rows(), labels.rows()))) {
            most = named;
            best = {c, std::move(rows)};
        }
    }
    return best;
}

Rows matchedRows(Table& table, const Table& labels, const NameColumn& names, const std::vector<int>& targets) {
    Rows rows(names.rows.size(), noRow);
    std::vector<int> imageOfRow(labels.rows(), noRow);
    std::vector<std::string> unlabelled;
    for (int k = 0; k < std::ssize(rows); ++k) {
        if (names.rows[k].empty())
            unlabelled.push_back(table.rowNames[k]);
        for (const int row : names.rows[k]) {
            if (const int other = std::exchange(imageOfRow[row], k); other != noRow)
                throw InputError(concat(labels.source, ", ", labels.place(row), ": names both ", table.rowNames[other],
                                        " and ", table.rowNames[k],
                                        ". Give the folders too, or open only one of them."));
            const int first = rows[k] = names.rows[k][0];
            for (const int c : targets)
                if (labels.texts.spell(labels.cells(row, c)) != labels.texts.spell(labels.cells(first, c)))
                    throw InputError(concat(labels.source, ", ", labels.place(row), ": gives ", table.rowNames[k],
                                            " another label than ", labels.place(first), " does."));
        }
    }
    if (!unlabelled.empty())
        table.notes.push_back(concat(labels.source, " does not list ", shortList(unlabelled), "."));
    if (const auto first = std::ranges::find(imageOfRow, noRow); first != imageOfRow.end())
        table.notes.push_back(concat("No image was read for ", counted(std::ranges::count(imageOfRow, noRow), "row"),
                                     " of ", labels.source, "; ", labels.place(int(first - imageOfRow.begin())),
                                     " is the first."));
    if (std::all_of(rows.end() - table.testRows, rows.end(), [](int row) { return row == noRow; }))
        table.testRows = 0; // A split without labels cannot be scored.
    return rows;
}

} // namespace hebb
