// The types of the data that the page embeds (reports/model/page.h), and functions that decode it.

/** @typedef {{columns: number, rows: number, data: string}} PackedTable A compressed table of integers. */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */

/**
 * @typedef {object} PackedLevel
 * @property {number} cols
 * @property {number} rows
 * @property {number} tile_w
 * @property {number} tile_h
 * @property {number[]} glyphs Indexed by tile id.
 * @property {PackedTable} tiles The kind bits of each pixel of each tile.
 * @property {PackedTable} cells
 * @property {number} start_x
 * @property {number} start_y
 */

/** @typedef {Omit<PackedLevel, "tiles" | "cells"> & {tiles: Int32Array, cells: Int32Array}} Level */

/**
 * @typedef {object} Finding
 * @property {string} property
 * @property {string} signature
 * @property {string} sentence
 * @property {string} subject The rule, its break and the level.
 * @property {string} [command]
 * @property {string} [script]
 * @property {string} [queries] Set instead of `script` for a query finding.
 * @property {number} frames
 * @property {number} x
 * @property {number} y
 * @property {number} alarms
 * @property {boolean} known
 * @property {boolean} secondary
 * @property {boolean} after_effect
 * @property {Record<string, string>} settings
 * @property {number} [level_index]
 * @property {MoverEvidence | ProxyEvidence} [evidence]
 */

/** @typedef {{title: string, columns: string[], rows: (string | number)[][]}} Table */
/** @typedef {{title: string, rows: string[][], foot: [number, number]}} Pattern */
/** @typedef {{script: string, svg?: string, error?: string}} PlotImage */

/**
 * @typedef {object} Check
 * @property {string} search
 * @property {string} subject
 * @property {string} coverage_text
 * @property {string} [coverage]
 * @property {string} [script]
 * @property {string} [failed]
 * @property {string} [inconclusive]
 * @property {string[]} [off]
 * @property {string[]} [unjudged]
 * @property {string[]} [notes]
 * @property {{cols: number, rows: number, glyphs: string}} [room]
 * @property {string[]} [proved]
 * @property {number} [worst_frame]
 * @property {string} [worst_script]
 * @property {{property: string, signature: string}[]} [unconfirmed]
 * @property {number} [level_index]
 * @property {{x: number, y: number, w: number, h: number}[]} [unreached]
 * @property {string} [section] The search-specific section of the terminal output.
 * @property {number | null} [score]
 * @property {Mutant[]} [mutants]
 * @property {PlotImage[]} plot_images One for each of `evidence.plots`.
 * @property {CheckEvidence} [evidence]
 */

/**
 * @typedef {object} CheckEvidence
 * @property {Heat} [heat]
 * @property {Table[]} [plots]
 * @property {Table[]} [tables]
 * @property {Pattern[]} [patterns]
 * @property {Record<string, string>} [sources]
 */

/**
 * @typedef {object} PageData
 * @property {string} version
 * @property {"pass" | "fail" | "inconclusive"} verdict
 * @property {string} verdict_text The reason for the verdict.
 * @property {Record<string, string>} by_rule The verdict text of each rule. Empty if there is only one.
 * @property {string} directory The output directory, quoted for a shell.
 * @property {{name: string, summary: string}[]} properties Indexed by bit number.
 * @property {Finding[]} findings
 * @property {Check[]} checks
 * @property {PackedLevel[]} levels
 */

/** @type {PageData} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * @param {PackedTable} table
 * @returns {Promise<Int32Array>}
 */
async function unpackTable(table) {
    const text = atob(table.data);
    const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const values = new Int32Array(await new Response(stream).arrayBuffer());
    for (let i = table.columns; i < values.length; i++) values[i] += values[i - table.columns];
    return values;
}

/**
 * @param {PackedTable} table
 * @returns {Promise<Int32Array[]>}
 */
async function unpackRows(table) {
    const values = await unpackTable(table);
    return Array.from({ length: table.rows }, (_, i) =>
        values.subarray(i * table.columns, (i + 1) * table.columns),
    );
}

/**
 * @param {number} index
 * @returns {Promise<Level>}
 */
async function loadLevel(index) {
    const level = report.levels[index];
    return { ...level, tiles: await unpackTable(level.tiles), cells: await unpackTable(level.cells) };
}

/** @param {number} bits */
function getPropertyNames(bits) {
    return report.properties.filter((_, bit) => (bits >> bit) & 1).map((property) => property.name);
}

/** @param {string} name */
function getPropertyBit(name) {
    return 1 << report.properties.findIndex((property) => property.name === name);
}

/** @param {Finding} finding */
function getFindingLink(finding) {
    return `#finding/${report.findings.indexOf(finding) + 1}`;
}

/** @param {Check} check */
function getCheckLink(check) {
    return `#check/${report.checks.indexOf(check) + 1}`;
}

/**
 * Returns the findings with the same rule, break and level as `check`.
 * @param {Check} check
 */
function getCheckFindings(check) {
    return report.findings.filter((finding) => finding.subject === check.subject);
}
