#include "ui/charts/layout/panel_layout.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

struct TileGrid {
    int columns = 1;
    int rows = 1;
    QSizeF tile{0, 0};
    double slotWidth = 0; ///< The tile's, or the captions' if those are wider.
};

TileGrid largestGrid(int count, double aspect, QSizeF room, double gap, QSizeF caption) {
    TileGrid best;
    double bestScore = 0;
    for (int columns = 1; columns <= count; ++columns) {
        const int rows = (count + columns - 1) / columns;
        const double slot = (room.width() + gap) / columns - gap;
        if (slot < caption.width() || slot <= 0)
            break;
        const double width = std::min(slot, ((room.height() + gap) / rows - gap - caption.height()) * aspect);
        const double score =
            width * (columns * rows == count ? 1.2 : 1); // A full grid is worth slightly smaller tiles.
        if (score > bestScore) {
            bestScore = score;
            best = {columns, rows, {width, width / aspect}, std::max(width, caption.width())};
        }
    }
    return best;
}

/// What the key under the tiles says; nothing if they need none.
QString keyText(const Tiles& tiles) {
    const bool diverging = tiles.scale == ColourScale::Diverging;
    if (tiles.shape.channels >= 3 || (!diverging && tiles.keyTitle.isEmpty()))
        return {};
    const QString range = diverging ? "− to +" : "low to high";
    return tiles.keyTitle.isEmpty() ? range : tiles.keyTitle + ", " + range;
}

} // namespace

int tileCount(const Tiles& tiles) {
    const bool valid = tiles.shape.width > 0 && tiles.shape.height > 0 && tiles.shape.channels > 0;
    return valid ? int(tiles.pixels.size() / size_t(tiles.shape.values())) : 0;
}

std::pair<int, int> shownTiles(const Tiles& tiles) {
    const int count = tileCount(tiles);
    const int shown = std::min(count, std::max(1, tiles.shown.value_or(count)));
    const int first = std::clamp(tiles.first, 0, count - shown);
    return {first, first + shown};
}

PanelLayout layoutTiles(const Tiles& tiles, const QRectF& cell, const ChartStyle& style) {
    const Typeface face{style.fontFamily, style.fontSize};
    const double em = face.size;
    PanelLayout layout{.text = {.bounds = cell}};
    const Label title = face.set(tiles.title, cell.width(), 3);
    const QSizeF bar(5 * em, 0.7 * em);
    Label key = face.scaled(0.9).set(keyText(tiles));
    const double keyWidth = bar.width() + 0.6 * em + key.width();
    const bool keyed = !key.lines.isEmpty() && cell.height() > 10 * em && cell.width() > keyWidth;
    const QRectF room =
        cell.adjusted(0, title.lines.isEmpty() ? 0 : title.height() + 0.3 * em, 0, keyed ? -1.7 * em : 0);
    const auto [first, end] = shownTiles(tiles);
    const int count = end - first;
    const bool onScreen = style.medium == Medium::Screen;
    const double gap = std::max(1.0, std::round(em * (count > 100 ? 0.08 : count > 36 ? 0.2 : 0.35)));
    const double aspect = count > 0 ? double(tiles.shape.width) / tiles.shape.height : 1;
    TileGrid grid = largestGrid(count, aspect, room.size(), gap, {0, 0});

    // Captions are kept if they cost the tiles little, on one line or wrapped.
    const Typeface small = face.scaled(0.85);
    std::vector<Label> captions;
    double captionHeight = 0;
    for (const double widthShare : {1.3, 0.85}) {
        if (tiles.captions.size() < end || count > 400)
            break;
        std::vector<Label> trial;
        QSizeF most(0, 0);
        for (int i = 0; i < count; ++i) {
            trial.push_back(small.set(tiles.captions[first + i], grid.tile.width() * widthShare, 3));
            trial.back().colour = style.quietInk();
            most = most.expandedTo(trial.back().box.size() + QSizeF(0.2 * em, 0.1 * em));
        }
        const TileGrid captioned = largestGrid(count, aspect, room.size(), gap, most);
        if (captioned.tile.width() >= (count > 25 ? 0.85 : 0.6) * grid.tile.width() &&
            std::ranges::none_of(trial, [](const Label& label) { return label.elided || label.splitWord; })) {
            grid = captioned;
            captions = std::move(trial);
            captionHeight = most.height();
            break;
        }
    }
    if (onScreen && grid.tile.width() >= 4 && grid.tile.height() >= 4) { // Whole pixels keep the gaps even.
        grid.slotWidth = std::floor(grid.slotWidth);
        grid.tile = QSizeF(std::floor(grid.tile.width()), std::floor(grid.tile.height()));
        captionHeight = std::floor(captionHeight);
    }

    const QSizeF pitch(grid.slotWidth + gap, grid.tile.height() + captionHeight + gap);
    const QSizeF whole(grid.columns * pitch.width() - gap, grid.rows * pitch.height() - gap);
    layout.spareHeight = grid.tile.isEmpty() ? 0 : room.height() - whole.height();
    layout.text.add(title.at({cell.center().x(), cell.top() + layout.spareHeight / 2}, 0.5, 0));
    if (grid.tile.isEmpty())
        return layout;
    layout.area = QRectF(room.center() - QPointF(whole.width(), whole.height()) / 2, whole);
    if (keyed) {
        const QPointF start(std::min(layout.area.left(), cell.right() - keyWidth), layout.area.bottom() + 1.1 * em);
        layout.colourBar = QRectF(start - QPointF(0, bar.height() / 2), bar);
        key.colour = style.quietInk();
        layout.text.tryAdd(key.at(start + QPointF(keyWidth, 0), 1, 0.5));
    }
    layout.tiles.resize(tileCount(tiles));
    for (int i = 0; i < count; ++i) {
        const int row = i / grid.columns;
        const QPointF corner =
            layout.area.topLeft() +
            QPointF(i % grid.columns * pitch.width() + (grid.slotWidth - grid.tile.width()) / 2, row * pitch.height());
        const QRectF tile(onScreen ? QPointF(std::floor(corner.x()), std::floor(corner.y())) : corner, grid.tile);
        layout.tiles[first + i] = tile;
        if (!captions.empty())
            layout.text.tryAdd(captions[i].at({tile.center().x(), tile.bottom()}, 0.5, 0));
    }
    return layout;
}

} // namespace hebb
