// DOM construction helpers. Text is always inserted as text nodes, never parsed as markup.

/** @typedef {Node | string | false | undefined | null} Child */
/** @typedef {"good" | "bad" | "warn" | "muted"} Severity */

const MAX_TABLE_ROWS = 500;
const SEVERITY_ICONS = { good: "✓ ", bad: "✕ ", warn: "! ", muted: "" };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes A class, or attributes by name.
 * @param {...(Child | Child[])} children
 */
function createElement(tag, attributes = "", ...children) {
    const element = document.createElement(tag);
    const attributeMap = typeof attributes === "string" ? { class: attributes } : attributes;
    for (const [name, value] of Object.entries(attributeMap)) if (value) element.setAttribute(name, value);
    for (const child of children.flat()) if (child) element.append(child);
    return element;
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => void} action
 */
function createButton(label, title, action) {
    const element = createElement("button", { type: "button", title, "aria-label": title }, label);
    element.addEventListener("click", action);
    return element;
}

/**
 * @param {string} heading
 * @param {...(Child | Child[])} children
 */
function createCard(heading, ...children) {
    return createElement("section", "card", heading && createElement("h2", "", heading), ...children);
}

/**
 * @param {Severity} severity
 * @param {string} text
 */
function createBadge(severity, text) {
    return createElement("span", `badge ${severity}`, SEVERITY_ICONS[severity] + text);
}

/**
 * @param {number} number
 * @param {string} [noun]
 */
function formatCount(number, noun) {
    const digits = number.toLocaleString("en-US");
    return noun ? `${digits} ${noun}${number === 1 ? "" : "s"}` : digits;
}

/** @param {string} text */
function capitalizeText(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {[string, Child][]} pairs Pairs with no value are omitted. */
function createDefinitionList(pairs) {
    return createElement(
        "dl",
        "",
        ...pairs.map(([name, value]) =>
            value ? [createElement("dt", "", name), createElement("dd", "", value)] : [],
        ),
    );
}

/** @param {string} text */
function createCommandBox(text) {
    const box = createElement("pre", "", text);
    const copy = createButton("Copy", "Copy the command", () => {
        getSelection()?.selectAllChildren(box);
        navigator.clipboard?.writeText(text).then(
            () => (copy.textContent = "Copied"),
            () => (copy.textContent = "Selected"),
        );
    });
    return createElement("div", "command", box, copy);
}

/**
 * @param {string[]} columns
 * @param {(Child | number)[][]} rows
 */
function createTable(columns, rows) {
    const align = columns.map((_, i) => (rows.some((row) => typeof row[i] === "number") ? "number" : ""));
    const decimals = columns.map((_, i) =>
        Number(rows.some((row) => typeof row[i] === "number" && !Number.isInteger(row[i]))),
    );
    const lines = rows.slice(0, MAX_TABLE_ROWS).map((row) =>
        createElement(
            "tr",
            "",
            row.map((cell, i) =>
                createElement(
                    "td",
                    align[i],
                    typeof cell === "number"
                        ? cell.toLocaleString("en-US", { minimumFractionDigits: decimals[i] })
                        : cell,
                ),
            ),
        ),
    );
    const head = createElement(
        "tr",
        "",
        columns.map((name, i) => createElement("th", align[i], name)),
    );
    const omittedCount = rows.length - lines.length;
    return createElement(
        "div",
        "scroll",
        createElement("table", "", createElement("thead", "", head), createElement("tbody", "", lines)),
        omittedCount > 0 &&
            createElement("p", "muted", `results.json has ${formatCount(omittedCount, "more row")}.`),
    );
}

/**
 * Creates a <details> element. `buildContent` runs when it is first opened.
 * @param {HTMLElement | string} summary
 * @param {() => Child | Child[]} buildContent
 */
function createDisclosure(summary, buildContent) {
    const element = createElement(
        "details",
        "",
        typeof summary === "string" ? createElement("summary", "", summary) : summary,
    );
    element.addEventListener("toggle", () => element.append(createElement("div", "", buildContent())), {
        once: true,
    });
    return element;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string | number} getKey
 */
function groupItems(items, getKey) {
    /** @type {Map<string | number, Item[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = getKey(item);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key)?.push(item);
    }
    return groups;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clampValue(value, low, high) {
    return Math.max(low, Math.min(high, value));
}
