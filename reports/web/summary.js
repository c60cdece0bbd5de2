// The first page: the verdict, the findings and what was covered.

/** @type {Severity} */
const verdictSeverity = /** @type {const} */ ({ pass: "good", fail: "bad", inconclusive: "warn" })[
    report.verdict
];

/**
 * Groups `findings` by rule, level and property. Their order, most severe first, is kept.
 * @param {Finding[]} findings
 */
function groupFindings(findings) {
    return [
        ...groupItems(
            findings,
            (finding) => `${finding.known} ${finding.property} ${finding.subject}`,
        ).values(),
    ];
}

/** @param {Finding} finding */
function createFindingEntry(finding) {
    const subtitle = finding.subject + (finding.after_effect ? " · after-effect" : "");
    return createElement(
        "a",
        { class: "entry", href: getFindingLink(finding) },
        createElement("span", "", createFindingBadge(finding)),
        createElement("span", "", finding.sentence, createElement("small", "", subtitle)),
        createElement("small", "number", formatCount(finding.alarms, "alarm")),
    );
}

/**
 * @param {string} heading
 * @param {Finding[]} findings
 */
function createFindingsCard(heading, findings) {
    const entries = groupFindings(findings).flatMap(([lead, ...rest]) => {
        const more = createDisclosure(`${formatCount(rest.length, "more finding")} of ${lead.property}`, () =>
            rest.map(createFindingEntry),
        );
        more.className = "more";
        return [createFindingEntry(lead), rest.length > 0 && more];
    });
    return findings.length > 0 && createCard(`${heading} (${formatCount(findings.length)})`, entries);
}

/** @param {Check} check */
function createCheckEntry(check) {
    const { heat, sources, tables, plots, patterns } = check.evidence ?? {};
    const linkText =
        (heat && "Heat map") ??
        (sources && "Source") ??
        (tables && "Tables") ??
        (plots && "Plots") ??
        (patterns && "Patterns");
    const lines = getCheckFacts(check).map(
        ([name, text]) =>
            text &&
            createElement("small", "", name === "Covered" ? capitalizeText(text) : `${name}: ${text}`),
    );
    return createElement(
        "a",
        { class: "entry", href: getCheckLink(check) },
        createElement("b", "", check.search),
        createElement("span", "", check.subject, lines),
        createElement(
            "span",
            "number",
            createCoverageBadge(check),
            createElement("small", "more-link", linkText && `${linkText} ›`),
        ),
    );
}

function buildSummaryPage() {
    const off = [...new Set(report.checks.flatMap((check) => check.off ?? []))];
    const isPartial = report.checks.some((check) => check.coverage && check.coverage !== "complete");
    const rules = Object.entries(report.by_rule);
    const banner = createElement(
        "div",
        `banner ${verdictSeverity}`,
        createElement("h1", "", SEVERITY_ICONS[verdictSeverity] + capitalizeText(report.verdict)),
        createElement("p", "", `${capitalizeText(report.verdict_text)}.`),
        report.verdict === "pass" &&
            isPartial &&
            createElement("p", "", "Not every input was tried: see what was covered."),
        off.length > 0 && createElement("p", "", `Disabled in at least one check: ${off.join(", ")}.`),
    );
    return [
        banner,
        rules.length > 0 && createCard("By rule", createDefinitionList(rules)),
        createFindingsCard(
            "New findings",
            report.findings.filter((finding) => !finding.known),
        ),
        createFindingsCard(
            "Known findings",
            report.findings.filter((finding) => finding.known),
        ),
        createCard("What was covered", report.checks.map(createCheckEntry)),
        createElement(
            "small",
            "muted",
            `clipcheck ${report.version}. In the same directory: results.json, junit.xml and summary.md.`,
        ),
    ];
}
