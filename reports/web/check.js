// A check's page: what it covered, and the evidence that it saved.

/** @param {Check} check */
function createCoverageBadge(check) {
    if (check.failed) return createBadge("bad", "failed");
    if (check.inconclusive) return createBadge("warn", "inconclusive");
    const words =
        new Map([
            ["depth", "to a depth"],
            ["script", "one script"],
        ]).get(check.coverage ?? "") ?? check.coverage;
    return words ? createBadge("muted", words) : undefined;
}

/**
 * @param {Check} check
 * @returns {[string, string | undefined][]}
 */
function getCheckFacts(check) {
    return [
        ["Covered", check.coverage_text],
        ["Script", check.script],
        ["Room", check.room && `${check.room.cols} by ${check.room.rows} cells made of ${check.room.glyphs}`],
        [
            "Worst frame",
            check.worst_script && `frame ${check.worst_frame}, the last of ${check.worst_script}`,
        ],
        ["Proved", check.proved?.join(", ")],
        [
            "Unconfirmed",
            check.unconfirmed?.map(({ property, signature }) => `${property} (${signature})`).join(", "),
        ],
        ["Failed", check.failed],
        ["Inconclusive", check.inconclusive],
        ["Disabled", check.off?.join(", ")],
        ["Not checked", check.unjudged?.join(", ")],
        ...(check.notes ?? []).map((note) => /** @type {[string, string]} */ (["Note", note])),
    ];
}

/**
 * @param {Table} plot
 * @param {PlotImage} plotImage
 */
function createPlotCard(plot, { script, svg, error }) {
    const createDataTable = () => createTable(plot.columns, plot.rows);
    const files = createElement(
        "p",
        "muted",
        "Its script is ",
        createElement("code", "", script),
        ", and its data is in the same directory.",
    );
    if (!svg)
        return createCard(
            plot.title,
            createElement("p", "warn", `There is no plot: ${error}.`),
            createDataTable(),
            files,
        );
    // An SVG inside <img> cannot run scripts.
    const image = createElement("img", {
        alt: plot.title,
        src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    });
    return createCard(
        "",
        createElement("div", "plot", image),
        createDisclosure("Data", () => [createDataTable(), files]),
    );
}

/** @param {Pattern} pattern */
function createPatternFigure({ title, rows, foot }) {
    const classNames = new Map([
        ["?", "any"],
        ["edge", "edge"],
    ]);
    const cells = rows.flatMap((words, row) =>
        words.map((cellText, col) => {
            const className =
                classNames.get(cellText) ??
                (cellText.startsWith("not ") || cellText.includes(".") ? "" : "tile");
            return createElement(
                "span",
                col === foot[0] && row === foot[1] ? `${className} foot` : className,
                cellText,
            );
        }),
    );
    const grid = createElement("div", "pattern", cells);
    grid.style.gridTemplateColumns = `repeat(${rows[0].length}, minmax(44px, max-content))`;
    return createElement("figure", "", grid, createElement("figcaption", "muted", title));
}

/** @param {Pattern[]} patterns */
function createPatternCards(patterns) {
    const explanation =
        "Each cell lists the tiles that match, and ? is any. The outlined cell contains the foot before the step.";
    const byProperty = groupItems(patterns, (pattern) => pattern.title.split(",")[0]);
    const createFigures = (/** @type {Pattern[]} */ list) =>
        createElement("div", "patterns", list.map(createPatternFigure));
    return [...byProperty].map(([property, list], i) => {
        const widest = [...groupItems(list, (pattern) => pattern.title.split(":")[0]).values()].map(
            ([first]) => first,
        );
        const rest = list.filter((pattern) => !widest.includes(pattern));
        return createCard(
            `Tile patterns that violate ${property}`,
            i === 0 && createElement("p", "muted", explanation),
            createFigures(widest),
            rest.length > 0 &&
                createDisclosure(formatCount(rest.length, "narrower pattern"), () => createFigures(rest)),
        );
    });
}

/**
 * Shows the check's terminal section, collapsed if the page renders the same evidence itself.
 * @param {Check} check
 */
function createSectionCard({ section, evidence }) {
    const createText = () => createElement("pre", "section", section?.replace(/^ {2}/gm, "").trim());
    const isRedundant = evidence?.patterns || evidence?.sources || evidence?.tables;
    return (
        section &&
        (isRedundant
            ? createCard("", createDisclosure("Terminal output", createText))
            : createCard("Result", createText()))
    );
}

/** @param {Check} check */
async function buildCheckPage(check) {
    const { heat, plots = [], tables = [], patterns = [], sources = {} } = check.evidence ?? {};
    const figures = [
        ...tables.map(({ title, columns, rows }) => createCard(title, createTable(columns, rows))),
        ...plots.map((plot, i) => createPlotCard(plot, check.plot_images[i])),
    ];

    return [
        createElement(
            "div",
            "row",
            createElement("h1", "", `${check.search} ${check.subject}`),
            createCoverageBadge(check),
        ),
        createCard("", createDefinitionList(getCheckFacts(check))),
        heat && check.level_index !== undefined && (await createHeatCard(check, heat, check.level_index)),
        ...(check.mutants ? createMutantCards(check.mutants, check.score, sources) : []),
        figures.length > 0 && createElement("div", "columns", figures),
        ...createPatternCards(patterns),
        createSectionCard(check),
        createFindingsCard("Findings of this check", getCheckFindings(check)),
    ];
}
