// A partitioner's finding: its boxes on the cells, the operations, and the pool's count over time.

/** @typedef {{x: number, y: number, w: number, h: number}} Box */
/** @typedef {Box & {id: number, from: number, until?: number, removed?: boolean}} ProxyBox */

/**
 * @typedef {object} ProxyEvidence
 * @property {number} cell_w
 * @property {number} cell_h
 * @property {string[]} [operations]
 * @property {ProxyBox[]} boxes
 * @property {ProxyBox[]} earlier_boxes
 * @property {boolean} some_left_out
 * @property {Box} [query]
 * @property {number[]} culprits
 * @property {[number, number][]} [pool]
 */

/** @satisfies {Record<string, Style>} */
const PROXY_STYLES = {
    proxy: { color: "body", fill: 0.12, width: 1.5 },
    before: { color: "muted", fill: 0.01, width: 1, dash: [2, 3] },
    failing: { color: "violation", fill: 0.16, width: 3 },
    removed: { color: "violation", fill: 0.01, width: 3, dash: [3, 3] },
    cells: { color: "warn", fill: 0.13 },
    query: { color: "read", fill: 0.06, width: 2, dash: [6, 3] },
    live: { color: "violation", width: 2 },
    expected: { color: "surface", width: 2.5, dash: [6, 3] },
};

const MAX_NAMED_PROXIES = 16;

/** @param {Box} box */
function convertBoxToRect({ x, y, w, h }) {
    return createRect(x, y, w, h);
}

/**
 * @param {ProxyEvidence} evidence
 * @param {number} operationNumber The 1-based number of an operation.
 */
function getBoxesAfter(evidence, operationNumber) {
    return [...evidence.earlier_boxes, ...evidence.boxes].filter(
        (box) => box.from <= operationNumber && operationNumber < (box.until ?? Infinity),
    );
}

/**
 * @param {Viewport} viewport
 * @param {ProxyEvidence} evidence
 * @param {number} operationNumber
 * @param {boolean} isFailing
 */
function drawProxies(viewport, evidence, operationNumber, isFailing) {
    const { cell_w, cell_h, culprits } = evidence;
    const boxes = getBoxesAfter(evidence, operationNumber);
    const failingBoxes = boxes.filter((box) => culprits.includes(box.id));
    viewport.drawBox(viewport.visibleRect, { color: "air", fill: 1 });
    for (const { x, y, w, h } of failingBoxes) {
        const [left, top] = [Math.floor(x / cell_w) * cell_w, Math.floor(y / cell_h) * cell_h];
        const [right, bottom] = [Math.ceil((x + w) / cell_w) * cell_w, Math.ceil((y + h) / cell_h) * cell_h];
        viewport.drawBox({ left, top, right, bottom }, PROXY_STYLES.cells);
    }
    const drawAxisLabels = viewport.drawGrid(cell_w, cell_h, createRect(-1e12, -1e12, 2e12, 2e12));
    for (const box of evidence.earlier_boxes) {
        if ((box.until ?? 0) > operationNumber) continue;
        const next = boxes.find((other) => other.id === box.id && other.from === box.until && !other.removed);
        viewport.drawBox(convertBoxToRect(box), PROXY_STYLES.before);
        if (next)
            viewport.drawLine(
                [box, next].map(({ x, y, w, h }) => [x + w / 2, y + h / 2]),
                { color: "muted", width: 1 },
            );
    }
    for (const box of boxes)
        if (!failingBoxes.includes(box)) viewport.drawBox(convertBoxToRect(box), PROXY_STYLES.proxy);
    for (const box of failingBoxes)
        viewport.drawBox(convertBoxToRect(box), box.removed ? PROXY_STYLES.removed : PROXY_STYLES.failing);
    if (isFailing && evidence.query) viewport.drawBox(convertBoxToRect(evidence.query), PROXY_STYLES.query);
    const view = viewport.visibleRect;
    for (const box of boxes.length <= MAX_NAMED_PROXIES ? boxes : failingBoxes) {
        const rank = failingBoxes.indexOf(box); // two failing boxes may share a corner
        if (box.x + box.w < view.left || box.y + box.h < view.top) continue;
        const [x, y] = [Math.max(32, viewport.projectX(box.x)), Math.max(42, viewport.projectY(box.y))];
        const isSmall = Math.min(box.w, box.h) * viewport.scale < 30;
        const name = rank < 0 ? `${box.id}` : `✕ proxy ${box.id}${box.removed ? ", removed" : ""}`;
        const bottom = Math.min(viewport.height - 26, viewport.projectY(box.y + box.h));
        viewport.drawLabel(
            name,
            x + 4,
            rank === 1 ? bottom + 13 : y + (isSmall || rank === 0 ? -13 : 13),
            rank < 0 ? "body" : "bad",
        );
    }
    drawAxisLabels();
}

/**
 * @param {[number, number]} counts
 */
function createPoolCard([live, expected]) {
    const actual = live === expected ? formatCount(live) : createBadge("bad", formatCount(live));
    return createCard(
        "The pool",
        createDefinitionList([
            ["Expected entries", formatCount(expected)],
            ["Live entries", actual],
        ]),
    );
}

/** @param {ProxyEvidence} evidence */
function createFailureCard({ boxes, culprits, query }) {
    const formatBox = (/** @type {Box} */ { x, y, w, h }) => `${w} × ${h} at (${x}, ${y})`;
    /** @type {[string, string][]} */
    const rows = boxes
        .filter((box) => culprits.includes(box.id))
        .map((box) => [`Proxy ${box.id}`, formatBox(box) + (box.removed ? ", removed" : "")]);
    if (query) rows.push(["Query", formatBox(query)]);
    return rows.length ? createCard("At the failure", createDefinitionList(rows)) : "";
}

/**
 * @param {ProxyEvidence} evidence
 * @returns {[string, Style][]}
 */
function getProxyLegend({ culprits, earlier_boxes, query, pool }) {
    /** @type {[string, Style, unknown][]} */
    const entries = [
        ["proxy", PROXY_STYLES.proxy, true],
        ["earlier position", PROXY_STYLES.before, earlier_boxes.length],
        ["failing proxy", PROXY_STYLES.failing, culprits.length],
        ["its cells", PROXY_STYLES.cells, culprits.length],
        ["query", PROXY_STYLES.query, query],
        ["live entries", PROXY_STYLES.live, pool?.length],
        ["expected entries (new instance)", PROXY_STYLES.expected, pool?.length],
    ];
    return entries.filter(([, , used]) => used).map(([name, style]) => [name, style]);
}

/**
 * @param {Finding} finding
 * @param {ProxyEvidence} evidence
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]} The picture and its side panel.
 */
function createProxyView(finding, evidence, signal) {
    const { operations = [], pool = [], culprits } = evidence;
    if (!operations.length) return [];
    const first = finding.frames - operations.length + 1;
    const all = [...evidence.boxes, ...evidence.earlier_boxes].map(convertBoxToRect);
    const failingBoxes = evidence.boxes.filter((box) => culprits.includes(box.id)).map(convertBoxToRect);
    const margin = Math.max(evidence.cell_w, evidence.cell_h);
    const world = getBounds(all.length ? all : [createRect(0, 0, 1, 1)], margin);
    const isWide = Math.max(world.right - world.left, world.bottom - world.top) > 30 * margin;
    const latest = [...evidence.boxes]
        .sort((a, b) => b.from - a.from)
        .slice(0, isWide ? 1 : 0)
        .map(convertBoxToRect);
    const focus = failingBoxes.length
        ? getBounds(failingBoxes, margin)
        : latest.length
          ? getBounds(latest, 3 * margin)
          : world;
    let currentOperation = finding.frames;
    const viewport = new Viewport(finding.sentence, world, focus, () =>
        drawProxies(viewport, evidence, currentOperation, currentOperation === finding.frames),
    );
    const steps = operations.map((line, i) =>
        createElement("li", "", createElement("span", "muted", `${first + i} `), line),
    );
    const list = createElement("ol", "steps", steps);
    const counts = createElement("div");
    const showStep = (/** @type {number} */ index) => {
        currentOperation = first + index;
        const changed = getBoxesAfter(evidence, currentOperation)
            .filter((box) => box.from === currentOperation)
            .map(convertBoxToRect);
        viewport.followRect(changed.length === 1 && currentOperation < finding.frames ? changed[0] : focus);
        steps.forEach((step, i) => step.classList.toggle("current", i === index));
        requestAnimationFrame(() => (list.scrollTop = steps[index].offsetTop - list.offsetTop - 120));
        counts.replaceChildren(pool[index] ? createPoolCard(pool[index]) : "");
    };
    const lane = createCurveLane(
        "pool",
        [
            [pool.map(([live]) => live), PROXY_STYLES.live],
            [pool.map(([, expected]) => expected), PROXY_STYLES.expected],
        ],
        90,
    );
    const player = new PlaybackControls(
        {
            unit: "Operation",
            first,
            length: operations.length,
            stepsPerSecond: 2,
            lanes: pool.length ? [lane] : [],
            showStep,
        },
        signal,
    );
    const size = `Cells are ${evidence.cell_w} × ${evidence.cell_h} px.${evidence.some_left_out ? " Not every proxy is drawn." : ""}`;
    return [
        createCard(
            "",
            viewport.element,
            createLegend(getProxyLegend(evidence)),
            createElement("p", "legend", size),
            player.element,
        ),
        createElement("div", "stack", createFailureCard(evidence), counts, createCard("Operations", list)),
    ];
}
