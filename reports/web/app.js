// The header and sidebar, and routing by the URL fragment.

/** @param {string} id */
function getRegion(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} href
 * @param {string} name
 * @param {string} subject
 */
function createSidebarLink(href, name, subject) {
    return createElement(
        "a",
        { href, title: subject },
        name,
        createElement("small", "", subject.replace(/ on .*\//, " on ")),
    );
}

/**
 * @param {string} heading
 * @param {boolean} known
 */
function createSidebarFindings(heading, known) {
    const links = groupFindings(report.findings.filter((finding) => finding.known === known)).map(
        ([lead, ...rest]) => {
            const link = createSidebarLink(
                getFindingLink(lead),
                lead.property + (rest.length ? ` (${rest.length + 1})` : ""),
                lead.subject,
            );
            link.dataset.groupLinks = rest.map(getFindingLink).join(" ");
            return link;
        },
    );
    return links.length ? [createElement("h2", "", heading), ...links] : [];
}

function buildLayout() {
    document.title = `${capitalizeText(report.verdict)}: clipcheck report`;
    getRegion("top").append(
        createElement("a", { class: "brand", href: "#summary" }, "clipcheck"),
        createBadge(verdictSeverity, report.verdict),
        createElement("span", "muted verdict-text", report.verdict_text),
        createElement("a", { class: "push", href: "#summary" }, "Summary"),
    );
    getRegion("sidebar").append(
        createElement("a", { href: "#summary" }, "Summary"),
        ...createSidebarFindings("New findings", false),
        ...createSidebarFindings("Known findings", true),
        createElement("h2", "", "Checks"),
        ...report.checks.map((check) => createSidebarLink(getCheckLink(check), check.search, check.subject)),
    );
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Child[]>}
 */
async function buildCurrentPage(signal) {
    const [kind, number] = location.hash.split("/");
    const finding = kind === "#finding" && report.findings[Number(number) - 1];
    const check = kind === "#check" && report.checks[Number(number) - 1];
    return finding ? buildFindingPage(finding, signal) : check ? buildCheckPage(check) : buildSummaryPage();
}

let pageAbortController = new AbortController();

async function showPage() {
    pageAbortController.abort();
    const signal = (pageAbortController = new AbortController()).signal;
    const page = await buildCurrentPage(signal);
    if (signal.aborted) return;
    const hash = location.hash || "#summary";
    getRegion("main").replaceChildren(createElement("div", { class: "stack", "data-page": hash }, page));
    getRegion("main").focus({ preventScroll: true });
    scrollTo(0, 0);
    for (const link of getRegion("sidebar").querySelectorAll("a")) {
        if (link.hash === hash || link.dataset.groupLinks?.split(" ").includes(hash))
            link.setAttribute("aria-current", "page");
        else link.removeAttribute("aria-current");
    }
}

buildLayout();
showPage();
addEventListener("hashchange", showPage);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showPage);
