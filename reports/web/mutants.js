// Mutation results, on the rule's source.

/**
 * @typedef {object} Mutant
 * @property {string} name
 * @property {string} status
 * @property {string} file
 * @property {number} [line] Absent for a named break, whose `file` is its patch.
 * @property {string} [before]
 * @property {string} [after]
 * @property {string} [expected]
 * @property {boolean} [unexpected]
 * @property {boolean} [unreached]
 * @property {string} [killed_by]
 * @property {string} [killed_in]
 * @property {string} [symptom]
 * @property {string} [remark]
 * @property {string} [note]
 * @property {Record<string, string>} [test] The files of a test that would kill it, by name.
 */

const EXPANDED_SURVIVOR_COUNT = 5;

/** @type {Map<string, Severity>} */
const STATUS_SEVERITIES = new Map([
    ["killed", "good"],
    ["timeout", "good"],
    ["survived", "bad"],
    ["equivalent", "muted"],
    ["invalid", "muted"],
]);

/**
 * @param {Mutant} mutant
 * @param {string} [source] The text of its file, if its line or patch is to be shown.
 */
function createMutantEntry(mutant, source) {
    const change =
        mutant.before !== undefined &&
        createElement(
            "span",
            "",
            createElement("del", "", mutant.before),
            " → ",
            createElement("ins", "", mutant.after || "nothing"),
        );
    const line = source && mutant.line && source.split("\n", mutant.line)[mutant.line - 1];
    return createElement(
        "div",
        mutant.status === "survived" ? "mutant survived" : "mutant",
        createElement(
            "div",
            "row",
            createBadge(STATUS_SEVERITIES.get(mutant.status) ?? "muted", mutant.status),
            mutant.unexpected && createBadge("bad", `expected: ${mutant.expected}`),
            createElement("code", "", mutant.name),
            change,
        ),
        !!line && createElement("pre", "", line.trim()),
        mutant.killed_by &&
            createElement(
                "p",
                "",
                createElement("span", "muted", `By ${mutant.killed_by} in ${mutant.killed_in}. `),
                mutant.symptom,
            ),
        mutant.unreached && createElement("p", "", "No test runs this code."),
        mutant.remark && createElement("p", "", capitalizeText(mutant.remark)),
        mutant.note && createElement("p", "muted", mutant.note),
        source && !mutant.line && createDisclosure("Patch", () => createElement("pre", "", source)),
        mutant.test &&
            createDisclosure("A test that would kill it", () =>
                Object.entries(mutant.test ?? {}).map(([name, text]) =>
                    createElement("pre", "", `; ${name}\n${text}`),
                ),
            ),
    );
}

/**
 * @param {string} text
 * @param {number} number
 * @param {Mutant[]} mutants
 */
function createSourceLine(text, number, mutants) {
    const survived = mutants.filter((mutant) => mutant.status === "survived").length;
    const killed = mutants.filter((mutant) => STATUS_SEVERITIES.get(mutant.status) === "good").length;
    const statusLabel = survived
        ? createElement("b", "bad", `✕ ${survived} survived`)
        : createElement(
              "span",
              killed ? "good" : "muted",
              killed ? `✓ ${killed} killed` : mutants.length ? `= ${mutants[0].status}` : "",
          );
    const cells = [createElement("span", "", `${number}`), statusLabel, createElement("span", "", text)];
    if (!mutants.length) return createElement("div", "line", cells);
    const ordered = [...mutants].sort(
        (a, b) => Number(b.status === "survived") - Number(a.status === "survived"),
    );
    return createDisclosure(createElement("summary", survived ? "line survived" : "line", cells), () =>
        ordered.map((mutant) => createMutantEntry(mutant)),
    );
}

/**
 * @param {string} file
 * @param {string} text
 * @param {Mutant[]} mutants
 */
function createSourceCard(file, text, mutants) {
    const byLine = groupItems(mutants, (mutant) => mutant.line ?? 0);
    const lines = text
        .trimEnd()
        .split(/\r?\n/)
        .map((line, i) => createSourceLine(line, i + 1, byLine.get(i + 1) ?? []));
    const heading = createElement(
        "p",
        "",
        createElement("code", "", file),
        createElement("span", "muted", " · open a line to see its mutants"),
    );
    return createCard("Source", heading, createElement("div", "source", lines));
}

/**
 * @param {Mutant[]} mutants
 * @param {number | null | undefined} score
 * @param {Record<string, string>} sources
 */
function createMutantCards(mutants, score, sources) {
    const byStatus = groupItems(mutants, (mutant) => mutant.status);
    const figures = [...STATUS_SEVERITIES].map(([status, severity]) => {
        const number = byStatus.get(status)?.length ?? 0;
        return createElement(
            "span",
            "",
            createElement("b", number ? severity : "muted", formatCount(number)),
            status,
        );
    });
    if (typeof score === "number")
        figures.unshift(
            createElement("span", "", createElement("b", "", `${Math.floor(score * 10) / 10}%`), "score"),
        );
    const createEntries = (/** @type {Mutant[]} */ list) =>
        list.map((mutant) => createMutantEntry(mutant, sources[mutant.file]));
    const named = mutants.filter((mutant) => !mutant.line);
    const automatic = mutants.filter((mutant) => mutant.line);
    const survivors = automatic
        .filter((mutant) => mutant.status === "survived")
        .sort(
            (a, b) => Number(!!b.unexpected) - Number(!!a.unexpected) || Number(!!b.test) - Number(!!a.test),
        );
    const rest = survivors.slice(EXPANDED_SURVIVOR_COUNT);
    return [
        createCard("Mutants", createElement("div", "figures", figures)),
        named.length > 0 && createCard("Named breaks", createEntries(named)),
        survivors.length > 0 &&
            createCard(
                "Survivors",
                createEntries(survivors.slice(0, EXPANDED_SURVIVOR_COUNT)),
                rest.length > 0 &&
                    createDisclosure(formatCount(rest.length, "more survivor"), () => createEntries(rest)),
            ),
        ...[...groupItems(automatic, (mutant) => mutant.file)].map(([file, list]) =>
            createSourceCard(`${file}`, sources[file] ?? "", list),
        ),
    ];
}
