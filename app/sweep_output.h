#pragma once

#include "app/command.h"
#include "core/study/ranking.h"
#include "ui/results/table_spec.h"

#include <QJsonObject>

// What sweep and study have in common.
namespace hebb {

/// --shard I/N.
void addShardFlag(Command& command, CellStorage& cells);

/// Says how many cells were resumed, and how many are left to other shards.
void printCellCounts(const Sweep& sweep);

/// The points with their tests, the protocol and the preset.
[[nodiscard]] QJsonObject sweepJson(const RunResult& result);

[[nodiscard]] QJsonObject rankingJson(const Ranking& ranking);

/// Each under its title, as Markdown.
void printTables(const std::vector<TableSpec>& tables);

} // namespace hebb
