// A level's heat map: the positions that a search reached, and each position where a property was violated.

/** @typedef {{patch_px: number, cols: number, patches: PackedTable}} Heat */

/** @typedef {{x: number, y: number, violated: number}} FailingPosition */

// RGB colors from low to high density. Lightness decreases monotonically, so the ramp works in grayscale.
const HEAT_RAMP = [
    [178, 226, 240],
    [104, 186, 232],
    [60, 130, 220],
    [58, 78, 190],
];

/** @type {Style} */
const UNREACHED_STYLE = { color: "warn", fill: 0.2, width: 1.5, dash: [4, 3] };

function isDarkTheme() {
    return matchMedia("(prefers-color-scheme: dark)").matches;
}

/**
 * @param {string} color As #rrggbb.
 * @returns {number[]} Red, green, blue and alpha.
 */
function parseHexColor(color) {
    return [...[1, 3, 5].map((start) => parseInt(color.trim().slice(start, start + 2), 16)), 255];
}

function getHeatShades() {
    return (isDarkTheme() ? [...HEAT_RAMP].reverse() : HEAT_RAMP).map((shade) => [...shade, 200]);
}

/**
 * @param {ImageData} image
 */
function createImageCanvas(image) {
    const canvas = createElement("canvas", { width: `${image.width}`, height: `${image.height}` });
    getContext(canvas).putImageData(image, 0, 0);
    return canvas;
}

/**
 * Returns two images: `areas`, about one pixel per cell and shaded by the number of positions reached, and
 * `exact`, with one pixel for each saved patch.
 * @param {Heat} heat
 * @param {Int32Array} patches
 * @param {TileRenderer} tiles
 */
function createHeatImages(heat, patches, tiles) {
    const exact = new ImageData(heat.cols, Math.ceil(tiles.bounds.bottom / heat.patch_px));
    const span = Math.max(1, Math.floor(tiles.level.tile_w / heat.patch_px));
    const areas = new ImageData(Math.ceil(exact.width / span), Math.ceil(exact.height / span));
    const totals = new Float64Array(areas.width * areas.height);
    const dot = parseHexColor(getColor("body"));
    for (let i = 0; i < patches.length; i += 3) {
        const [col, row] = [patches[i] % heat.cols, Math.floor(patches[i] / heat.cols)];
        totals[Math.floor(row / span) * areas.width + Math.floor(col / span)] += patches[i + 1];
        if (patches[i + 1]) exact.data.set(dot, patches[i] * 4);
    }
    const maxCount = Math.max(
        HEAT_RAMP.length,
        totals.reduce((a, b) => Math.max(a, b)),
    );
    const shades = getHeatShades();
    totals.forEach(
        (total, i) =>
            total && areas.data.set(shades[Math.ceil((total / maxCount) * shades.length) - 1], i * 4),
    );
    return {
        areas: createImageCanvas(areas),
        exact: createImageCanvas(exact),
        maxCount,
        areaSizePx: span * heat.patch_px,
    };
}

/**
 * Draws a cross at each position. Positions in the same screen bucket share one.
 * @param {Viewport} viewport
 * @param {FailingPosition[]} positions
 */
function drawCrosses(viewport, positions) {
    const occupied = new Set();
    const arm = positions.length > 2000 && viewport.scale < 1 ? 2 : 4;
    const context = viewport.context;
    context.beginPath();
    for (const position of positions) {
        const [x, y] = [viewport.projectX(position.x), viewport.projectY(position.y)];
        const bucket = Math.floor(y / (2.5 * arm)) * 4096 + Math.floor(x / (2.5 * arm));
        if (x < 0 || y < 0 || x > viewport.width || y > viewport.height || occupied.has(bucket)) continue;
        occupied.add(bucket);
        for (const slant of [-arm, arm]) {
            context.moveTo(x - arm, y - slant);
            context.lineTo(x + arm, y + slant);
        }
    }
    paintPath(context, { color: "card", width: arm });
    paintPath(context, { color: "violation", width: arm / 2 });
}

/**
 * Creates a row of mutually exclusive buttons. The first is pressed initially.
 * @template Value
 * @param {string} label
 * @param {[string, Value][]} choices
 * @param {(value: Value) => void} onSelect
 */
function createToggleGroup(label, choices, onSelect) {
    const buttons = choices.map(([name, value], i) => {
        const element = createButton(name, `${label} ${name}`, () => {
            for (const other of buttons) other.setAttribute("aria-pressed", `${other === element}`);
            onSelect(value);
        });
        element.setAttribute("aria-pressed", `${i === 0}`);
        return element;
    });
    return createElement("div", "row", createElement("span", "muted", label), buttons);
}

/**
 * @param {Check} check
 * @param {Heat} heat
 * @param {Int32Array} patches
 */
function getFailingPositions(check, heat, patches) {
    /** @type {FailingPosition[]} */
    const positions = getCheckFindings(check).map(({ x, y, property }) => ({
        x,
        y,
        violated: getPropertyBit(property),
    }));
    for (let i = 0; i < patches.length; i += 3) {
        const [col, row] = [patches[i] % heat.cols, Math.floor(patches[i] / heat.cols)];
        if (patches[i + 2])
            positions.push({
                x: (col + 0.5) * heat.patch_px,
                y: (row + 0.5) * heat.patch_px,
                violated: patches[i + 2],
            });
    }
    return positions;
}

/**
 * @param {number} maxCount
 * @param {number} areaSizePx
 * @returns {[string, Style | HTMLCanvasElement][]}
 */
function getHeatLegend(maxCount, areaSizePx) {
    return getHeatShades().map((shade, step, shades) => [
        `≤ ${formatCount(Math.floor((maxCount * (step + 1)) / shades.length))}` +
            (step + 1 < shades.length ? "" : ` foot positions in ${areaSizePx} × ${areaSizePx} px`),
        createImageCanvas(new ImageData(Uint8ClampedArray.from(shade), 1)),
    ]);
}

/**
 * @param {Check} check
 * @param {Heat} heat
 * @param {number} levelIndex
 */
async function createHeatCard(check, heat, levelIndex) {
    const tiles = new TileRenderer(await loadLevel(levelIndex));
    const patches = await unpackTable(heat.patches);
    const { areas, exact, maxCount, areaSizePx } = createHeatImages(heat, patches, tiles);
    const positions = getFailingPositions(check, heat, patches);
    const violated = positions.reduce((bits, position) => bits | position.violated, 0);
    const options = { properties: violated, isExact: false };
    const viewport = new Viewport(
        "The positions reached, and the failing positions",
        tiles.bounds,
        tiles.bounds,
        () => {
            const drawLayer = (/** @type {HTMLCanvasElement} */ image, /** @type {number} */ size) =>
                viewport.context.drawImage(
                    image,
                    ...viewport.projectRect(createRect(0, 0, image.width * size, image.height * size)),
                );
            const drawAxisLabels = tiles.drawTiles(
                viewport,
                () => options.isExact || drawLayer(areas, areaSizePx),
            );
            if (options.isExact) drawLayer(exact, heat.patch_px);
            for (const box of check.unreached ?? []) viewport.drawBox(convertBoxToRect(box), UNREACHED_STYLE);
            const { start_x: x, start_y: y } = tiles.level;
            viewport.drawCircle(x, y, 5, { color: "text", width: 2 });
            viewport.drawLabel("start", viewport.projectX(x) - 22, viewport.projectY(y) - 20, "text");
            drawCrosses(
                viewport,
                positions.filter((position) => position.violated & options.properties),
            );
            drawAxisLabels();
        },
    );
    viewport.element.classList.add("tall");
    const entries = getHeatLegend(maxCount, areaSizePx);
    if (check.unreached?.length) entries.push(["looks reachable, not reached", UNREACHED_STYLE]);
    /** @type {[string, number][]} */
    const properties = getPropertyNames(violated).map((name) => [name, getPropertyBit(name)]);
    const controls = [
        createToggleGroup(
            "Show",
            [
                ["density", false],
                ["each position", true],
            ],
            (isExact) => {
                options.isExact = isExact;
                viewport.redrawScene();
            },
        ),
        violated
            ? createToggleGroup(
                  "✕ marks a failure of",
                  [["any property", violated], ...properties],
                  (bits) => {
                      options.properties = bits;
                      viewport.redrawScene();
                  },
              )
            : createBadge("good", "no failing position"),
    ];
    return createCard(
        "Positions reached",
        createElement("div", "row spread", controls),
        viewport.element,
        createLegend([...entries, ...tiles.getLegendEntries()]),
    );
}
