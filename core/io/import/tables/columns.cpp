#include "core/io/import/tables/columns.h"

#include "core/data/dataset.h"
#include "core/io/files/names.h"
#include "core/io/import/tables/cell_map.h"
#include "core/math/parallel.h"

#include <QString>

#include <hwy/cache_control.h>

#include <algorithm>
#include <unordered_set>

namespace hebb {
namespace {

/// For a walk down a column, whose every cell lies on a cache line of its own.
double cellAt(const Table& table, int row, int column) {
    hwy::Prefetch(&table.cells(std::min(row + 32, table.rows() - 1), column));
    return table.cells(row, column);
}

/// What the ways of typing one word share: Red, RED and "red." Case does count in short codes, such as Aa and AA.
std::string wordKey(const std::string& name) {
    const QString word = QString::fromStdString(name).normalized(QString::NormalizationForm_KC);
    const QString bare = word.size() > 1 && word.endsWith(u'.') ? word.chopped(1) : word;
    const bool code = bare.size() < 3 && bare.compare(u"no", Qt::CaseInsensitive) != 0;
    return (code ? bare : bare.toCaseFolded()).toStdString();
}

/// The name of each distinct cell. A slip in typing a word takes the commonest spelling. A spelling that holds a fair
/// share of the rows is no slip, and neither is one that is a known category.
std::vector<std::string> namesOf(const std::vector<Tally>& tallies, const Table& table, int column,
                                 const std::vector<std::string>& categories) {
    std::vector<std::string> names;
    std::vector<std::size_t*> leaders;
    std::unordered_map<std::string, std::size_t> commonest;
    for (std::size_t k = 0; k < tallies.size(); ++k) {
        const std::string& name = names.emplace_back(table.texts.spell(tallies[k].cell));
        std::size_t& leader = commonest.emplace(table.fields[column].type ? name : wordKey(name), k).first->second;
        leader = tallies[k].count > tallies[leader].count ? k : leader;
        leaders.push_back(&leader);
    }
    const std::unordered_set<std::string> known(categories.begin(), categories.end());
    for (std::size_t k = 0; k < names.size(); ++k) {
        const bool fairShare = tallies[k].count >= 5 && 3 * double(tallies[k].count) >= tallies[*leaders[k]].count;
        if (!fairShare && !known.contains(names[k]))
            names[k] = names[*leaders[k]];
    }
    return names;
}

struct Coding {
    CellMap<int> codeOfCell;
    std::string note;
};

Coding codingOf(const Table& table, int column, std::vector<std::string>& categories, int most) {
    const std::vector<Tally> tallies = tallyColumn(table, column, most + 1);
    const auto requireFew = [&](const auto& values) {
        if (std::ssize(values) > most)
            throw InputError(concat(table.source, ": ", inQuotes(table.fields[column].name), " has over ", most,
                                    " different values, too many for categories or classes. ", mention("ignore"),
                                    " leaves a column out."));
    };
    requireFew(tallies);
    const std::vector<std::string> names = namesOf(tallies, table, column, categories);
    std::vector<std::string> sorted = names;
    std::ranges::sort(sorted, labelLess);
    (void)codesOf(sorted, categories);
    requireFew(categories);
    const std::vector<int> codes = codesOf(names, categories);
    CellMap codeOfCell(table, 0);
    std::vector<std::string> changes;
    for (std::size_t k = 0; k < tallies.size(); ++k) {
        codeOfCell.set(tallies[k].cell, codes[k]);
        const std::string typed = table.texts.spell(tallies[k].cell);
        if (const std::string& read = categories[codes[k]]; typed != read && wordKey(typed) == wordKey(read))
            changes.push_back(concat(inQuotes(typed), " as ", inQuotes(read)));
    }
    return {codeOfCell, changes.empty() ? ""
                                        : concat("In ", inQuotes(table.fields[column].name), ", read ",
                                                 shortList(changes, 4), ".")};
}

} // namespace

std::string looseKey(const std::string& name) {
    const std::optional<double> number = parseNumber(name);
    return number && std::abs(*number) < 1e15 ? exactNumber(*number + 0.0) : wordKey(name);
}

std::vector<ColumnCounts> countCells(const Table& table) {
    std::vector<ColumnCounts> total(table.columns());
    const Index blockRows = std::max(64, (1 << 18) / std::max(1, table.columns()));
    parallelReduce(table.rows(), blockRows, [&](Index first, Index size) -> MergeStep {
        // Most rows hold only numbers, and most columns soon show a fraction. Then only the bounds are left to find.
        std::vector<ColumnCounts> counts(total.size(), {.numbers = int(size)});
        std::vector<int> wholeSoFar = rowRange(0, table.columns());
        VectorD least = VectorD::Constant(table.columns(), INFINITY);
        VectorD most = -least;
        for (Index row = first; row < first + size; ++row) {
            const auto cells = table.cells.row(row);
            const bool training = row < table.rows() - table.testRows;
            if (training && !std::isnan(cells.sum())) {
                least = least.cwiseMin(cells);
                most = most.cwiseMax(cells);
            } else {
                for (Index c = 0; c < cells.size(); ++c) {
                    counts[c].numbers -= std::isnan(cells[c]);
                    counts[c].texts += isText(cells[c]);
                    least[c] = training && cells[c] < least[c] ? cells[c] : least[c];
                    most[c] = training && cells[c] > most[c] ? cells[c] : most[c];
                }
            }
            std::erase_if(wholeSoFar, [&](int c) {
                return counts[c].fractions = std::abs(cells[c]) < 1e18 && cells[c] != double(std::int64_t(cells[c]));
            });
        }
        return [&total, counts = std::move(counts), least, most] {
            for (Index c = 0; c < least.size(); ++c)
                total[c] = {total[c].numbers + counts[c].numbers, total[c].texts + counts[c].texts,
                            total[c].fractions || counts[c].fractions, std::min(total[c].least, least[c]),
                            std::max(total[c].most, most[c])};
        };
    });
    return total;
}

std::vector<Tally> tallyColumn(const Table& table, int column, int mostNumbers) {
    std::vector<Tally> tallies;
    CellMap places(table, -1);
    for (int row = 0; row < table.rows(); ++row) {
        const double cell = cellAt(table, row, column);
        if (isMissing(cell))
            continue;
        if (const int place = places.at(cell); place >= 0) {
            ++tallies[place].count;
        } else if (isText(cell) || mostNumbers-- > 0) {
            places.set(cell, int(tallies.size()));
            tallies.push_back({cell, 1, row});
        }
    }
    return tallies;
}

std::vector<int> codesOf(const std::vector<std::string>& names, std::vector<std::string>& known) {
    std::unordered_map<std::string, int> codes;
    for (std::size_t k = 0; k < known.size(); ++k)
        codes.emplace(known[k], int(k));
    for (std::size_t k = 0; k < known.size(); ++k)
        codes.emplace(looseKey(known[k]), int(k));
    const int before = int(known.size());
    std::vector<int> result;
    for (const std::string& name : names) {
        auto found = codes.find(name);
        if (found == codes.end())
            if (const auto alike = codes.find(looseKey(name)); alike != codes.end() && alike->second < before)
                found = alike;
        if (found == codes.end()) {
            found = codes.emplace(name, int(known.size())).first;
            known.push_back(name);
        }
        result.push_back(found->second);
    }
    return result;
}

void convertToCodes(Table& table, const std::vector<CodedColumn>& columns) {
    const Index width = std::ssize(columns);
    std::vector<Coding> codings(width);
    parallelBlocks(width, 1 + width / 64, [&](Index first, Index count) {
        for (Index k = first; k < first + count; ++k)
            codings[k] = codingOf(table, columns[k].column, *columns[k].categories, columns[k].most);
    });
    // By rows, since threads that write to neighbouring columns fight over each cache line.
    parallelBlocks(table.rows(), 64 + 16384 / (width + 1), [&](Index first, Index count) {
        for (Index k = 0; k < width; ++k)
            for (double& cell : table.cells.col(columns[k].column).segment(first, count))
                if (!isMissing(cell))
                    cell = codings[k].codeOfCell.at(cell);
    });
    for (const Coding& coding : codings)
        if (!coding.note.empty())
            table.notes.push_back(coding.note);
}

} // namespace hebb
