// A mover's finding: the level, the body's path, and the state of the rule and the oracle on each frame.

/**
 * @typedef {object} MoverEvidence
 * @property {string[]} buttons
 * @property {string[]} labels
 * @property {[number, string][]} views
 * @property {boolean} top_down
 * @property {boolean} reads_seen
 * @property {number} first_frame
 * @property {PackedTable} frames
 * @property {PackedTable} marks
 * @property {PackedTable} trail
 */

/** @typedef {{kind: number, rect: Rect, value: number}} Mark */

/**
 * @typedef {object} Frame
 * @property {Rect} box
 * @property {number} footX
 * @property {number} buttons
 * @property {number} flags
 * @property {string | undefined} label
 * @property {number} violated
 * @property {number} surface NaN where there is none.
 * @property {number[]} refused
 * @property {number[]} inspected The cells' left, top, right and bottom.
 * @property {Mark[]} marks
 */

/** @typedef {{finding: Finding, evidence: MoverEvidence, tiles: TileRenderer, frames: Frame[], trail: number[][]}} Scene */

const MARK = { offending: 0, open: 1, read: 2, solid: 3, changed: 4, view: 5 };
const BORDERS = ["", "solid", "special", "slope"];
const TELEPORTED = 16;
const FLAG_NAMES = ["grounded", "climbing", "dropping", "dead", "teleported", "exited"];
const NO_SURFACE = -(2 ** 31);

/** @satisfies {Record<string, Style>} */
const MOVER_STYLES = {
    body: { color: "body", fill: 0.22, width: 2 },
    before: { color: "body", fill: 0.01, width: 1, dash: [2, 3] },
    path: { color: "path", width: 2 },
    read: { color: "read", fill: 0.1, width: 2, dash: [5, 3] },
    surface: { color: "surface", width: 2.5, dash: [6, 3] },
    offending: { color: "violation", fill: 1 },
    open: { color: "violation", fill: 0.1, width: 2, dash: [5, 3] },
};

/**
 * @param {Finding} finding
 * @param {MoverEvidence} evidence
 * @param {TileRenderer} tiles
 * @returns {Promise<Scene>}
 */
async function loadScene(finding, evidence, tiles) {
    const [rows, marks, trail] = await Promise.all(
        [evidence.frames, evidence.marks, evidence.trail].map(unpackRows),
    );
    /** @type {Frame[]} */
    const frames = rows.map(
        ([left, top, right, bottom, footX, buttons, flags, label, violated, surface, ...rest]) => ({
            box: { left, top, right, bottom },
            footX,
            buttons,
            flags,
            label: evidence.labels[label],
            violated,
            surface: surface === NO_SURFACE ? NaN : surface,
            refused: rest.slice(0, 2),
            inspected: rest.slice(2),
            marks: [],
        }),
    );
    for (const [frame, kind, left, top, right, bottom, value] of marks)
        frames[frame - evidence.first_frame]?.marks.push({ kind, rect: { left, top, right, bottom }, value });
    return { finding, evidence, tiles, frames, trail: trail.map(([x, y]) => [x + 0.5, y]) };
}

/**
 * @param {Frame} frame
 * @param {number} kind
 */
function getMarks(frame, kind) {
    return frame.marks.filter((mark) => mark.kind === kind);
}

/**
 * Returns [cell index, value] for each mark of `kind` up to frame `index`, oldest first.
 * @param {Scene} scene
 * @param {number} index
 * @param {number} kind
 * @returns {[number, number][]}
 */
function getPersistentMarks({ tiles, frames }, index, kind) {
    const { cols, tile_w, tile_h } = tiles.level;
    const marks = frames.slice(0, index + 1).flatMap((frame) => getMarks(frame, kind));
    return marks.map(({ rect, value }) => [(rect.top / tile_h) * cols + rect.left / tile_w, value]);
}

/**
 * Draws the foot's path up to frame `index`. A wrap or a teleport leaves a gap.
 * @param {Viewport} viewport
 * @param {Scene} scene
 * @param {number} index
 */
function drawPath(viewport, { frames, trail, tiles }, index) {
    const feet = frames.map((frame) => [frame.footX + 0.5, frame.box.bottom]);
    viewport.drawLine([...trail, feet[0]], { color: "muted", width: 1 });
    let from = 0;
    for (let i = 1; i <= index + 1; i++) {
        const isDiscontinuous =
            i > index ||
            frames[i].flags & TELEPORTED ||
            Math.abs(feet[i][0] - feet[i - 1][0]) > tiles.bounds.right / 2 ||
            Math.abs(feet[i][1] - feet[i - 1][1]) > tiles.bounds.bottom / 2;
        if (!isDiscontinuous) continue;
        viewport.drawLine(feet.slice(from, i), MOVER_STYLES.path);
        from = i;
    }
    if (!trail.length) viewport.drawCircle(feet[0][0], feet[0][1], 4, { color: "path", fill: 1 });
}

/**
 * Circles the offending pixels, and labels them with `property`.
 * @param {Viewport} viewport
 * @param {Frame} frame
 * @param {string} property
 */
function drawViolation(viewport, frame, property) {
    const offending = getMarks(frame, MARK.offending).map((mark) => mark.rect);
    const open = getMarks(frame, MARK.open).map((mark) => mark.rect);
    for (const rect of offending) viewport.drawBox(rect, MOVER_STYLES.offending);
    for (const rect of open) viewport.drawBox(rect, MOVER_STYLES.open);
    const all = getBounds(offending.length + open.length ? [...offending, ...open] : [frame.box]);
    const [x, y] = [(all.left + all.right) / 2, (all.top + all.bottom) / 2];
    const radius = (Math.hypot(all.right - all.left, all.bottom - all.top) * viewport.scale) / 2 + 9;
    const isSmall = radius < 40;
    if (isSmall) viewport.drawCircle(x, y, radius, { color: "violation", width: 2 });
    const from = isSmall
        ? [x + (0.7 * radius) / viewport.scale, y - (0.7 * radius) / viewport.scale]
        : [all.right, all.top];
    const to = [
        Math.max(from[0], frame.box.right) + 44 / viewport.scale,
        Math.max(frame.box.top - 14 / viewport.scale, viewport.visibleRect.top + 30 / viewport.scale),
    ];
    viewport.drawLine([from, to], { color: "violation", width: 1.5 });
    viewport.drawLabel(
        open.length ? "refused, but free" : property,
        viewport.projectX(to[0]),
        viewport.projectY(to[1]),
        "bad",
    );
}

/**
 * @param {Viewport} viewport
 * @param {Scene} scene
 * @param {number} index
 */
function drawFrame(viewport, scene, index) {
    const frame = scene.frames[index];
    const drawAxisLabels = scene.tiles.drawTiles(viewport);
    for (const { rect, value } of getMarks(frame, MARK.solid))
        viewport.drawBox(rect, { color: value === 4 ? "platform" : "wall-texture", fill: 0.8, width: 1 });
    for (const { rect } of getMarks(frame, MARK.read)) viewport.drawBox(rect, MOVER_STYLES.read);
    drawPath(viewport, scene, index);
    if (index) viewport.drawBox(scene.frames[index - 1].box, MOVER_STYLES.before);
    viewport.drawBox(frame.box, MOVER_STYLES.body);
    const overhang = 30 / viewport.scale;
    if (!Number.isNaN(frame.surface))
        viewport.drawLine(
            [
                [frame.box.left - overhang, frame.surface],
                [frame.box.right + overhang, frame.surface],
            ],
            MOVER_STYLES.surface,
        );
    if (frame.violated & getPropertyBit(scene.finding.property))
        drawViolation(viewport, frame, scene.finding.property);
    drawAxisLabels();
}

/** @param {Frame} frame */
function createSurfaceCard(frame) {
    const gap = frame.box.bottom - frame.surface;
    const isGrounded = (frame.flags & 1) !== 0;
    const isViolation =
        frame.violated &
        (getPropertyBit("off-surface") | getPropertyBit("in-ground") | getPropertyBit("fell-through"));
    const gapText = gap ? `${Math.abs(gap)} px ${gap > 0 ? "below" : "above"} it` : "on it";
    return createCard(
        "Oracle and rule",
        createDefinitionList([
            ["Oracle's surface", Number.isNaN(gap) ? "none in this column" : `y = ${frame.surface}`],
            ["Rule's foot", `y = ${frame.box.bottom}, ${isGrounded ? "grounded" : "airborne"}`],
            [
                "The foot is",
                !Number.isNaN(gap) && (gap && isViolation ? createBadge("bad", gapText) : gapText),
            ],
        ]),
    );
}

/**
 * @param {Scene} scene
 * @param {Frame} frame
 */
function createFrameCard({ evidence, tiles }, frame) {
    const { box, refused } = frame;
    const keys = evidence.buttons.map((name, bit) =>
        createElement("span", (frame.buttons >> bit) & 1 ? "key pressed" : "key", name),
    );
    const reads = getMarks(frame, MARK.read)
        .map(({ rect }) => tiles.getCoveredCells(rect))
        .map((cell) => `(${cell.left},\u00a0${cell.top})`);
    const violated = getPropertyNames(frame.violated).map((name) => createBadge("bad", name));
    return createCard(
        "On this frame",
        createElement("div", { class: "row", id: "buttons", "aria-label": "Buttons" }, keys),
        createDefinitionList([
            ["Foot", `(${frame.footX}, ${box.bottom})`],
            ["Box", `${box.right - box.left} × ${box.bottom - box.top} at (${box.left}, ${box.top})`],
            [
                "State",
                [frame.label, ...FLAG_NAMES.filter((_, bit) => (frame.flags >> bit) & 1)]
                    .filter(Boolean)
                    .join(", "),
            ],
            ["Refused", refused.some(Boolean) && `a move of (${refused.join(", ")})`],
            [
                "Cells read",
                evidence.reads_seen ? reads.join(" ") || "none" : "not known: the adapter declares no map",
            ],
            [
                "Violates",
                violated.length
                    ? createElement("div", { class: "row", id: "violated" }, violated)
                    : "nothing",
            ],
        ]),
    );
}

/**
 * @param {Scene} scene
 * @param {number} index
 */
function createInspectorCard(scene, index) {
    const [left, top, right, bottom] = scene.frames[index].inspected;
    if (left === right) return "";
    const views = new Map(getPersistentMarks(scene, index, MARK.view));
    const body = scene.tiles.getCoveredCells(scene.frames[index].box);
    const cols = Array.from({ length: right - left }, (_, i) => left + i);
    const grid = createElement(
        "div",
        "inspector",
        createElement("span"),
        cols.map((col) => createElement("span", "muted", `${col}`)),
    );
    grid.style.gridTemplateColumns = `auto repeat(${cols.length}, 1fr)`;
    for (let row = top; row < bottom; row++) {
        const cells = cols.map((col) => {
            const [border, text] = scene.evidence.views[
                views.get(row * scene.tiles.level.cols + col) ?? -1
            ] ?? [0, "?"];
            const isBody = col >= body.left && col < body.right && row >= body.top && row < body.bottom;
            return createElement("span", `cell ${BORDERS[border]} ${isBody ? "body" : ""}`, text);
        });
        grid.append(createElement("span", "muted", `${row}`), ...cells);
    }
    const key = [...BORDERS.slice(1), "body"].map((name) => createElement("span", `cell ${name}`, name));
    return createCard("Tiles as the rule sees them", grid, createElement("div", "inspector key-row", key));
}

/**
 * @param {Scene} scene
 * @returns {Lane[]}
 */
function createMoverLanes({ frames, evidence, finding }) {
    const buttons = evidence.buttons.map((_, bit) =>
        frames.map((frame) => ((frame.buttons >> bit) & 1) === 1),
    );
    const heights = createCurveLane("foot y", [
        [frames.map((frame) => -frame.box.bottom), MOVER_STYLES.path],
        [frames.map((frame) => -frame.surface), MOVER_STYLES.surface],
    ]);
    return [
        ...evidence.buttons.flatMap((name, bit) =>
            buttons[bit].includes(true) ? [createBarLane(name, "muted", buttons[bit])] : [],
        ),
        createBarLane(
            "✕ fails",
            "violation",
            frames.map((frame) => (frame.violated & getPropertyBit(finding.property)) !== 0),
        ),
        ...(evidence.top_down ? [] : [heights]),
    ];
}

/**
 * @param {Scene} scene
 * @returns {[string, Style | HTMLCanvasElement][]}
 */
function getMoverLegend({ frames, tiles }) {
    const hasMarks = (/** @type {number} */ kind) => frames.some((frame) => getMarks(frame, kind).length);
    /** @type {[string, Style, boolean][]} */
    const entries = [
        ["body", MOVER_STYLES.body, true],
        ["a frame earlier", MOVER_STYLES.before, true],
        ["foot's path", MOVER_STYLES.path, true],
        ["oracle's surface", MOVER_STYLES.surface, frames.some((frame) => !Number.isNaN(frame.surface))],
        ["cell read", MOVER_STYLES.read, hasMarks(MARK.read)],
        ["offending pixels", MOVER_STYLES.offending, hasMarks(MARK.offending)],
        ["free destination", MOVER_STYLES.open, hasMarks(MARK.open)],
    ];
    return [
        ...entries.flatMap(([name, style, used]) =>
            used ? [/** @type {[string, Style]} */ ([name, style])] : [],
        ),
        ...tiles.getLegendEntries(),
    ];
}

/**
 * Creates the view of a finding with no frames to play: a query, or a failed spawn.
 * @param {Finding} finding
 * @param {TileRenderer} tiles
 * @param {Rect} rect
 * @param {Rect} focus
 */
function createStaticView(finding, tiles, rect, focus) {
    const viewport = new Viewport(finding.sentence, getBounds([tiles.bounds, rect], 8), focus, () => {
        const drawAxisLabels = tiles.drawTiles(viewport);
        viewport.drawBox(getBounds([rect], finding.queries ? 0 : 4 / viewport.scale), MOVER_STYLES.open);
        viewport.drawLabel(
            finding.queries ? "the query" : "the start",
            viewport.projectX(rect.left),
            viewport.projectY(rect.top) - 18,
            "bad",
        );
        drawAxisLabels();
    });
    return [
        createCard(
            "",
            viewport.element,
            createLegend(tiles.getLegendEntries()),
            finding.queries && createElement("pre", "", finding.queries),
        ),
    ];
}

/**
 * @param {Finding} finding
 * @param {number} levelIndex
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement[]>} The picture and its side panel.
 */
async function createMoverView(finding, levelIndex, signal) {
    const tiles = new TileRenderer(await loadLevel(levelIndex));
    const evidence = /** @type {MoverEvidence | undefined} */ (finding.evidence);
    const start = createRect(finding.x, finding.y - 1, 1, 1);
    if (!evidence?.frames?.rows)
        return createStaticView(finding, tiles, start, getBounds([tiles.bounds, start], 8));
    const scene = await loadScene(finding, evidence, tiles);
    const last = scene.frames[scene.frames.length - 1];
    const failure = [last.box, ...getMarks(last, MARK.offending).map((mark) => mark.rect)];
    const focus = getBounds(failure, Math.max(12, 1.25 * tiles.level.tile_h));
    if (finding.queries) return createStaticView(finding, tiles, last.box, focus);
    let currentIndex = scene.frames.length - 1;
    const viewport = new Viewport(finding.sentence, getBounds([tiles.bounds, last.box]), focus, () =>
        drawFrame(viewport, scene, currentIndex),
    );
    const glyphs = tiles.level.glyphs;
    const panel = createElement("div", "stack");
    const showStep = (/** @type {number} */ index) => {
        const frame = scene.frames[(currentIndex = index)];
        const changes = getPersistentMarks(scene, index, MARK.changed).filter(([, glyph]) =>
            glyphs.includes(glyph),
        );
        tiles.changed = new Map(changes.map(([cell, glyph]) => [cell, glyphs.indexOf(glyph)]));
        viewport.followRect(frame.box);
        panel.replaceChildren(
            createFrameCard(scene, frame),
            evidence.top_down ? "" : createSurfaceCard(frame),
            createInspectorCard(scene, index),
        );
    };
    const timeline = {
        unit: "Frame",
        first: evidence.first_frame,
        length: scene.frames.length,
        stepsPerSecond: 30,
        lanes: createMoverLanes(scene),
        showStep,
    };
    return [
        createCard(
            "",
            viewport.element,
            createLegend(getMoverLegend(scene)),
            new PlaybackControls(timeline, signal).element,
        ),
        panel,
    ];
}
