// Helper functions that the browser tests inject into a report.

/** Waits until the page named by the URL fragment has been built and drawn. */
async function waitForPage() {
    const waitForFrame = () => new Promise(requestAnimationFrame);
    const isBuilt = () => document.querySelector(`[data-page="${location.hash || "#summary"}"]`);
    for (let frames = 0; frames < 2 || !isBuilt(); frames++) {
        if (frames > 3000) throw new Error(`${location.hash} was never built`);
        await waitForFrame();
    }
    await waitForFrame();
}

/** @param {string} hash */
async function navigateTo(hash) {
    location.hash = hash;
    await waitForPage();
}

/** @param {string} selector */
function getElementCenter(selector) {
    const element = /** @type {Element} */ (document.querySelector(selector));
    element.scrollIntoView({ block: "center" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
}

/**
 * Counts the viewport's pixels that have the color of the CSS variable `name`.
 * @param {string} name
 */
function countPixels(name) {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector(".viewport canvas"));
    const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
        new OffscreenCanvas(canvas.width, canvas.height).getContext("2d")
    );
    copy.drawImage(canvas, 0, 0);
    copy.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${name}`);
    copy.fillRect(0, 0, 1, 1);
    const pixels = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    return pixels.filter((pixel) => pixel === pixels[0]).length - 1;
}

/** Opens every page and <details>. Returns all their text, and any layout or escaping errors. */
async function visitAllPages() {
    const links = [...document.querySelectorAll("#sidebar a")].map((link) => link.getAttribute("href") ?? "");
    let text = "";
    const errors = [];
    for (const hash of links) {
        await navigateTo(hash);
        for (let depth = 0; depth < 2; depth++) {
            for (const disclosure of document.querySelectorAll("details")) disclosure.open = true;
            await waitForPage();
        }
        text += document.body.innerText;
        if (document.documentElement.scrollWidth > innerWidth) errors.push(`${hash} is too wide`);
        if (document.querySelector("[onerror], [onload], #main script, svg"))
            errors.push(`${hash} has markup from a user`);
        if ([...document.images].some((image) => image.complete && !image.naturalWidth))
            errors.push(`${hash} has a broken image`);
    }
    return { text, errors: errors.join(", ") };
}
