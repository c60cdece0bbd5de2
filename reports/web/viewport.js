// A canvas viewport with pan and zoom, over a world measured in pixels.

/** @typedef {{color: string, fill?: number, width?: number, dash?: number[]}} Style `fill` is an opacity. */

const rootStyle = getComputedStyle(document.documentElement);

/** @param {string} name A CSS variable of page.css, without the leading dashes. */
function getColor(name) {
    return rootStyle.getPropertyValue(`--${name}`);
}

/** @param {HTMLCanvasElement} canvas */
function getContext(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Clears a canvas, and sizes it so that its units are CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function resetCanvas(canvas) {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const context = getContext(canvas);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingEnabled = false;
    context.font = `11px ${getColor("mono")}`;
    return context;
}

/**
 * Fills and strokes the current path.
 * @param {CanvasRenderingContext2D} context
 * @param {Style} style
 */
function paintPath(context, style) {
    context.fillStyle = context.strokeStyle = getColor(style.color);
    context.globalAlpha = style.fill ?? 0;
    if (style.fill) context.fill();
    context.globalAlpha = 1;
    context.lineWidth = style.width ?? 1;
    context.setLineDash(style.dash ?? []);
    if (style.width) context.stroke();
    context.setLineDash([]);
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} w
 * @param {number} h
 * @returns {Rect}
 */
function createRect(x, y, w, h) {
    return { left: x, top: y, right: x + w, bottom: y + h };
}

/**
 * @param {Rect[]} rects At least one.
 * @param {number} margin
 * @returns {Rect}
 */
function getBounds(rects, margin = 0) {
    const all = rects.reduce((a, b) => ({
        left: Math.min(a.left, b.left),
        top: Math.min(a.top, b.top),
        right: Math.max(a.right, b.right),
        bottom: Math.max(a.bottom, b.bottom),
    }));
    return {
        left: all.left - margin,
        top: all.top - margin,
        right: all.right + margin,
        bottom: all.bottom + margin,
    };
}

/** @param {[string, Style | HTMLCanvasElement][]} entries A style with no fill is drawn as a line. */
function createLegend(entries) {
    const items = entries.map(([name, style]) => {
        const swatch = createElement("canvas", { width: "32", height: "32" });
        const context = getContext(swatch);
        context.scale(2, 2);
        context.imageSmoothingEnabled = false;
        if (style instanceof HTMLCanvasElement) {
            context.drawImage(style, 0, 0, 16, 16);
        } else {
            if (style.fill) context.rect(2, 2, 12, 12);
            else (context.moveTo(0, 8), context.lineTo(16, 8));
            paintPath(context, style);
        }
        return createElement("span", "", swatch, name);
    });
    return createElement("div", "legend", items);
}

class Viewport {
    /**
     * @param {string} description
     * @param {Rect} world The rectangle that the "Fit" button shows.
     * @param {Rect} focus The rectangle shown initially.
     * @param {(viewport: Viewport) => void} drawScene
     */
    constructor(description, world, focus, drawScene) {
        this.canvas = createElement("canvas", { role: "img", "aria-label": description });
        this.context = getContext(this.canvas);
        this.drawScene = drawScene;
        this.scale = this.width = this.height = this.centerX = this.centerY = 0;
        const createZoomHandler = (/** @type {number} */ factor) => () => {
            this.scale = clampValue(this.scale * factor, 1e-9, 64);
            this.redrawScene();
        };
        const buttons = [
            createButton("+", "Zoom in", createZoomHandler(2)),
            createButton("−", "Zoom out", createZoomHandler(0.5)),
            createButton("Fit", "Fit the whole level", () => this.fitRect(world)),
        ];
        this.element = createElement("div", "viewport", this.canvas, createElement("div", "row", buttons));
        this.canvas.addEventListener("pointermove", (event) => this.onPointerMove(event));
        new ResizeObserver(() => {
            this.width = this.canvas.clientWidth;
            this.height = this.canvas.clientHeight;
            if (this.scale) this.redrawScene();
            else if (this.width) this.fitRect(focus);
        }).observe(this.canvas);
    }

    /** @param {PointerEvent} event */
    onPointerMove(event) {
        if (!event.buttons) return;
        this.centerX -= event.movementX / this.scale;
        this.centerY -= event.movementY / this.scale;
        this.redrawScene();
    }

    /** @param {Rect} rect */
    fitRect(rect) {
        const fit = Math.min(
            (this.width - 50) / (rect.right - rect.left),
            (this.height - 36) / (rect.bottom - rect.top),
        );
        this.scale = fit > 4 ? Math.min(Math.floor(fit), 16) : fit;
        this.centerX = (rect.left + rect.right) / 2 - 10 / this.scale;
        this.centerY = (rect.top + rect.bottom) / 2 - 6 / this.scale;
        this.redrawScene();
    }

    /**
     * Pans by the minimum distance that keeps `rect` away from the edges, and redraws.
     * @param {Rect} rect
     */
    followRect(rect) {
        if (!this.scale) return;
        const maxOffsetX = Math.max(0, (0.4 * this.width) / this.scale - (rect.right - rect.left) / 2);
        const maxOffsetY = Math.max(0, (0.42 * this.height) / this.scale - (rect.bottom - rect.top) / 2);
        const x = (rect.left + rect.right) / 2;
        const y = (rect.top + rect.bottom) / 2;
        this.centerX = clampValue(this.centerX, x - maxOffsetX, x + maxOffsetX);
        this.centerY = clampValue(this.centerY, y - maxOffsetY, y + maxOffsetY);
        this.redrawScene();
    }

    redrawScene() {
        if (!this.scale || !this.width) return;
        resetCanvas(this.canvas);
        this.drawScene(this);
    }

    /** @param {number} x */
    projectX(x) {
        return Math.round((x - this.centerX) * this.scale + this.width / 2);
    }

    /** @param {number} y */
    projectY(y) {
        return Math.round((y - this.centerY) * this.scale + this.height / 2);
    }

    /** The visible part of the world. */
    get visibleRect() {
        const w = this.width / this.scale;
        const h = this.height / this.scale;
        return createRect(this.centerX - w / 2, this.centerY - h / 2, w, h);
    }

    /**
     * Returns the canvas x, y, width and height of `rect`. The width and height are at least 1.
     * @param {Rect} rect
     * @returns {[number, number, number, number]}
     */
    projectRect(rect) {
        const x = this.projectX(rect.left);
        const y = this.projectY(rect.top);
        return [
            x,
            y,
            Math.max(1, this.projectX(rect.right) - x),
            Math.max(1, this.projectY(rect.bottom) - y),
        ];
    }

    /**
     * @param {Rect} rect
     * @param {Style} style
     */
    drawBox(rect, style) {
        const clip = getBounds([this.visibleRect], 8 / this.scale); // very long dashed edges are slow to draw
        const [left, right] = [rect.left, rect.right].map((x) => clampValue(x, clip.left, clip.right));
        const [top, bottom] = [rect.top, rect.bottom].map((y) => clampValue(y, clip.top, clip.bottom));
        this.context.beginPath();
        this.context.rect(...this.projectRect({ left, top, right, bottom }));
        paintPath(this.context, style);
    }

    /**
     * @param {number[][]} points
     * @param {Style} style
     */
    drawLine(points, style) {
        this.context.beginPath();
        for (const [x, y] of points) this.context.lineTo(this.projectX(x), this.projectY(y));
        paintPath(this.context, style);
    }

    /**
     * Draws a circle at world position (x, y). `radius` is in screen pixels.
     * @param {number} x
     * @param {number} y
     * @param {number} radius
     * @param {Style} style
     */
    drawCircle(x, y, radius, style) {
        this.context.beginPath();
        this.context.arc(this.projectX(x), this.projectY(y), radius, 0, 2 * Math.PI);
        paintPath(this.context, style);
    }

    /**
     * Draws a label with its left edge at canvas position (x, y), moved left if it would be clipped.
     * @param {string} text
     * @param {number} x
     * @param {number} y
     * @param {string} color
     */
    drawLabel(text, x, y, color) {
        const context = this.context;
        context.font = `bold 12px ${getColor("mono")}`;
        const width = context.measureText(text).width + 10;
        if (x < 0 || x > this.width + 80 || y < 0 || y > this.height) return;
        const left = Math.min(x, this.width - width - 2);
        context.beginPath();
        context.roundRect(left, y - 9, width, 18, 4);
        paintPath(context, { color: "card", fill: 0.94 });
        paintPath(context, { color: color, width: 1 });
        context.textAlign = "left";
        context.fillText(text, left + 5, y + 4);
    }

    /**
     * Draws the lines between cells.
     * @param {number} cellW
     * @param {number} cellH
     * @param {Rect} cellRange In cells.
     * @returns {() => void} Draws the column and row numbers. Call it last.
     */
    drawGrid(cellW, cellH, cellRange) {
        const visibleRect = this.visibleRect;
        const cols = computeTicks(
            Math.max(visibleRect.left / cellW, cellRange.left),
            Math.min(visibleRect.right / cellW, cellRange.right),
            cellW * this.scale,
        );
        const rows = computeTicks(
            Math.max(visibleRect.top / cellH, cellRange.top),
            Math.min(visibleRect.bottom / cellH, cellRange.bottom),
            cellH * this.scale,
        );
        const context = this.context;
        const top = Math.max(0, this.projectY(cellRange.top * cellH));
        const left = Math.max(0, this.projectX(cellRange.left * cellW));
        context.fillStyle = getColor("grid");
        for (const col of cols.lines)
            context.fillRect(
                this.projectX(col * cellW),
                top,
                1,
                Math.min(this.height, this.projectY(cellRange.bottom * cellH)) - top,
            );
        for (const row of rows.lines)
            context.fillRect(
                left,
                this.projectY(row * cellH),
                Math.min(this.width, this.projectX(cellRange.right * cellW)) - left,
                1,
            );
        return () => {
            context.fillStyle = getColor("card");
            context.fillRect(0, 0, this.width, 16);
            context.fillRect(0, 0, 28, this.height);
            context.fillStyle = getColor("muted");
            context.font = `10px ${getColor("mono")}`;
            context.textAlign = "center";
            for (const col of cols.numbers)
                if (this.projectX((col + 0.5) * cellW) > 34)
                    context.fillText(`${col}`, this.projectX((col + 0.5) * cellW), 12);
            for (const row of rows.numbers)
                if (this.projectY((row + 0.5) * cellH) > 20)
                    context.fillText(`${row}`, 14, this.projectY((row + 0.5) * cellH) + 4, 26);
        };
    }
}

/**
 * Returns the cell indices from `low` to `high` that get a grid line, and those that get a number.
 * @param {number} low
 * @param {number} high
 * @param {number} size The size of a cell, in screen pixels.
 */
function computeTicks(low, high, size) {
    const listTicks = (/** @type {number} */ minSpacingPx) => {
        const step = 2 ** Math.max(0, Math.ceil(Math.log2(minSpacingPx / size)));
        const first = Math.ceil(Math.floor(low) / step) * step;
        return Array.from(
            { length: Math.max(0, Math.ceil((high - first) / step)) },
            (_, i) => first + i * step,
        );
    };
    return {
        lines: size >= 10 ? listTicks(10) : [],
        numbers: listTicks(Math.max(20, 7 * `${Math.floor(high)}`.length + 8)),
    };
}
