// Draws a level. Each kind of pixel has a texture as well as a color.

/**
 * The kinds of clipcheck.h, in the order that they are drawn. `isTexturePixel` defines the pattern.
 * @type {{bit: number, name: string, background?: string, color: string, isTexturePixel: (x: number, y: number) => boolean}[]}
 */
const KINDS = [
    { bit: 32, name: "goal", color: "goal", isTexturePixel: (x, y) => (((x >> 1) + (y >> 1)) & 1) === 0 },
    {
        bit: 16,
        name: "hazard",
        color: "hazard",
        isTexturePixel: (x, y) => Math.abs((x % 4) - 2) <= (y % 4) - 1,
    },
    {
        bit: 8,
        name: "ladder",
        color: "ladder",
        isTexturePixel: (x, y) => x % 8 === 1 || x % 8 === 6 || y % 4 === 1,
    },
    {
        bit: 1,
        name: "ground",
        background: "ground",
        color: "ground-texture",
        isTexturePixel: (x, y) => y % 4 === 2 && (x + (y >> 2) * 2) % 4 === 1,
    },
    {
        bit: 2,
        name: "wall",
        background: "wall",
        color: "wall-texture",
        isTexturePixel: (x, y) => y % 4 === 3 || (x + (y >> 2) * 4) % 8 === 7,
    },
    { bit: 4, name: "one-way", color: "platform", isTexturePixel: () => true },
];

/**
 * @param {number} w
 * @param {number} h
 * @param {(x: number, y: number) => number} getKinds
 */
function createSprite(w, h, getKinds) {
    const sprite = createElement("canvas", { width: `${w}`, height: `${h}` });
    const context = getContext(sprite);
    for (const kind of KINDS) {
        const [color, background] = [getColor(kind.color), kind.background && getColor(kind.background)];
        for (let y = 0; y < h; y++) {
            for (let x = 0; x < w; x++) {
                const fill = getKinds(x, y) & kind.bit && (kind.isTexturePixel(x, y) ? color : background);
                if (!fill) continue;
                context.fillStyle = fill;
                context.fillRect(x, y, 1, 1);
            }
        }
    }
    return sprite;
}

class TileRenderer {
    /** @param {Level} level */
    constructor(level) {
        this.level = level;
        this.bounds = createRect(0, 0, level.cols * level.tile_w, level.rows * level.tile_h);
        /** @type {HTMLCanvasElement[]} */
        this.sprites = [];
        /** @type {HTMLCanvasElement | undefined} */
        this.overview = undefined;
        /** The current tile of each cell that changed after loading. @type {Map<number, number>} */
        this.changed = new Map();
    }

    /** @param {number} tile */
    getPixels(tile) {
        const area = this.level.tile_w * this.level.tile_h;
        return this.level.tiles.subarray(tile * area, (tile + 1) * area);
    }

    /** @param {number} tile */
    getKinds(tile) {
        return this.getPixels(tile).reduce((all, kinds) => all | kinds, 0);
    }

    /** @param {number} tile */
    getSprite(tile) {
        const { tile_w, tile_h } = this.level;
        if (!this.sprites[tile]) {
            const pixels = this.getPixels(tile);
            this.sprites[tile] = createSprite(tile_w, tile_h, (x, y) => pixels[y * tile_w + x]);
        }
        return this.sprites[tile];
    }

    /**
     * @param {number} col
     * @param {number} row
     */
    getTile(col, row) {
        const cell = row * this.level.cols + col;
        return this.changed.get(cell) ?? this.level.cells[cell];
    }

    /**
     * Returns the cells that `rect` covers, clamped to the level.
     * @param {Rect} rect
     * @returns {Rect}
     */
    getCoveredCells(rect) {
        const { cols, rows, tile_w, tile_h } = this.level;
        return {
            left: clampValue(Math.floor(rect.left / tile_w), 0, cols),
            top: clampValue(Math.floor(rect.top / tile_h), 0, rows),
            right: clampValue(Math.ceil(rect.right / tile_w), 0, cols),
            bottom: clampValue(Math.ceil(rect.bottom / tile_h), 0, rows),
        };
    }

    /** Renders the level at one pixel per cell, in the mean color of each tile. */
    createOverview() {
        const { cols, rows, cells } = this.level;
        const image = new ImageData(cols, rows);
        const out = new Uint32Array(image.data.buffer);
        /** @type {number[]} */
        const means = [];
        const getMeanColor = (/** @type {number} */ tile) => {
            const context = getContext(createElement("canvas", { width: "1", height: "1" }));
            context.imageSmoothingQuality = "high";
            context.drawImage(this.getSprite(tile), 0, 0, 1, 1);
            return new Uint32Array(context.getImageData(0, 0, 1, 1).data.buffer)[0];
        };
        for (let i = 0; i < cells.length; i++) out[i] = means[cells[i]] ??= getMeanColor(cells[i]);
        const canvas = createElement("canvas", { width: `${cols}`, height: `${rows}` });
        getContext(canvas).putImageData(image, 0, 0);
        return canvas;
    }

    /**
     * @param {Viewport} viewport
     * @param {() => void} [drawBackground] Called after the background is filled, before the tiles.
     * @returns {() => void} Draws the column and row numbers.
     */
    drawTiles(viewport, drawBackground) {
        const { cols, rows, tile_w, tile_h } = this.level;
        const cells = this.getCoveredCells(viewport.visibleRect);
        viewport.drawBox(viewport.visibleRect, { color: "outside", fill: 1 });
        viewport.drawBox(this.bounds, { color: "air", fill: 1 });
        drawBackground?.();
        if ((cells.right - cells.left) * (cells.bottom - cells.top) > 20000) {
            viewport.context.drawImage(
                (this.overview ??= this.createOverview()),
                ...viewport.projectRect(this.bounds),
            );
        } else {
            for (let row = cells.top; row < cells.bottom; row++) {
                for (let col = cells.left; col < cells.right; col++) {
                    const tile = this.getTile(col, row);
                    if (tile)
                        viewport.context.drawImage(
                            this.getSprite(tile),
                            ...viewport.projectRect(createRect(col * tile_w, row * tile_h, tile_w, tile_h)),
                        );
                }
            }
        }
        return viewport.drawGrid(tile_w, tile_h, createRect(0, 0, cols, rows));
    }

    /** @returns {[string, HTMLCanvasElement][]} An entry for each kind that the level uses. */
    getLegendEntries() {
        const used = [...new Set(this.level.cells)].reduce((all, tile) => all | this.getKinds(tile), 0);
        return KINDS.filter((kind) => used & kind.bit).map((kind) => [
            kind.name,
            createSprite(8, 8, (_, y) => (kind.name !== "one-way" || y === 3 ? kind.bit : 0)),
        ]);
    }
}
