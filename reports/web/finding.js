// A finding's page.

/** @param {Finding} finding */
function createFindingBadge(finding) {
    return createBadge(finding.known ? "warn" : "bad", finding.property);
}

/**
 * @param {Finding} finding
 * @param {number} offset
 * @param {string} label
 */
function createNeighborLink(finding, offset, label) {
    const other = report.findings[report.findings.indexOf(finding) + offset];
    return other && createElement("a", { href: getFindingLink(other) }, label);
}

/**
 * @param {Finding} finding
 * @param {AbortSignal} signal
 */
async function buildFindingPage(finding, signal) {
    const propertyInfo = report.properties.find((property) => property.name === finding.property);
    const evidence = finding.evidence;
    const [picture, panel] =
        finding.level_index !== undefined
            ? await createMoverView(finding, finding.level_index, signal)
            : evidence && "boxes" in evidence
              ? createProxyView(finding, evidence, signal)
              : [];
    const heading = createElement(
        "div",
        "row",
        createFindingBadge(finding),
        createBadge("muted", finding.known ? "known" : "new"),
        finding.after_effect && createBadge("muted", "after-effect"),
        createElement("span", "muted", finding.subject),
        createElement(
            "span",
            "row push",
            createNeighborLink(finding, -1, "‹ Previous"),
            createNeighborLink(finding, 1, "Next ›"),
        ),
    );
    const details = createCard(
        "About this finding",
        createDefinitionList([
            ["Property", propertyInfo?.summary],
            ["Found by", finding.settings.search],
            ["Group", `${finding.signature}, with ${formatCount(finding.alarms, "alarm")}`],
            [
                "Order",
                finding.after_effect && "The body already overlapped a solid pixel. Fix that overlap first.",
            ],
            ["Disabled", finding.settings.off],
            ["PNG and GIF", createElement("code", "", `clipcheck report ${report.directory}`)],
        ]),
        finding.script && createDisclosure("Script", () => createElement("pre", "", finding.script)),
    );
    const replay = finding.command && createCard("Replay command", createCommandBox(finding.command));
    return [
        heading,
        createElement("h1", "", finding.sentence),
        createElement(
            "div",
            panel ? "split" : "stack",
            picture,
            panel,
            createElement("div", "stack", replay, details),
        ),
    ];
}
