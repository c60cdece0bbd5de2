// The controls that step through a finding: buttons, keys, a scrubber, and lanes that plot the full run.

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {number} height
 * @property {(context: CanvasRenderingContext2D, getX: (index: number) => number) => void} drawLane
 */

/**
 * @typedef {object} Timeline
 * @property {string} unit "Frame" or "Operation".
 * @property {number} first The number of the first recorded step.
 * @property {number} length The number of recorded steps. The last one fails.
 * @property {number} stepsPerSecond
 * @property {Lane[]} lanes
 * @property {(index: number) => void} showStep
 */

/**
 * Creates a lane that is filled at each step where `values` is true.
 * @param {string} name
 * @param {string} color
 * @param {boolean[]} values
 * @returns {Lane}
 */
function createBarLane(name, color, values) {
    return {
        name,
        height: 12,
        drawLane(context, getX) {
            context.fillStyle = getColor(color);
            values.forEach((isSet, i) => {
                const width = Math.max(3, Math.ceil(getX(i) - getX(i - 1)));
                if (isSet) context.fillRect(Math.max(0, Math.round(getX(i)) - width), 1, width, 10);
            });
        },
    };
}

/**
 * Creates a lane that plots `curves` on one scale. NaN leaves a gap.
 * @param {string} name
 * @param {[number[], Style][]} curves
 * @returns {Lane}
 */
function createCurveLane(name, curves, height = 44) {
    const values = curves.flatMap(([curve]) => curve).filter((value) => !Number.isNaN(value));
    const low = values.reduce((a, b) => Math.min(a, b), Infinity);
    const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
    const span = Math.max(1, high - low);
    return {
        name,
        height,
        drawLane(context, getX) {
            for (const [curve, style] of curves) {
                context.beginPath();
                curve.forEach((value, i) => {
                    const y = height - 5 - ((value - low) / span) * (height - 10);
                    if (Number.isNaN(curve[i - 1])) context.moveTo(getX(i), y);
                    context.lineTo(getX(i), y);
                });
                paintPath(context, style);
            }
            context.fillStyle = getColor("muted");
            const ends = [low, high].map(Math.abs).sort((a, b) => a - b);
            if (low < high)
                context.fillText(`${formatCount(ends[0])} to ${formatCount(ends[1])}`, 6, height / 2 + 4);
        },
    };
}

class PlaybackControls {
    /**
     * Starts at the failing step.
     * @param {Timeline} timeline
     * @param {AbortSignal} signal
     */
    constructor(timeline, signal) {
        this.timeline = timeline;
        this.last = this.index = timeline.length - 1;
        this.timer = 0;
        const unit = timeline.unit.toLowerCase();
        this.scrubber = createElement("input", {
            type: "range",
            min: "0",
            max: `${this.last}`,
            "aria-label": timeline.unit,
        });
        this.scrubber.addEventListener("input", () => this.seekTo(this.scrubber.valueAsNumber));
        this.readout = createElement("output");
        this.state = createElement("span");
        this.playButton = createButton("Play", "Play or pause", () => this.togglePlayback());
        const controls = [
            createButton("«", "Go to the start", () => this.seekTo(0)),
            createButton("‹", `Previous ${unit}`, () => this.seekTo(this.index - 1)),
            this.playButton,
            createButton("›", `Next ${unit}`, () => this.seekTo(this.index + 1)),
            createButton("Failure »", `Go to the failing ${unit}`, () => this.seekTo(this.last)),
        ];
        const createKey = (/** @type {string} */ name) => createElement("kbd", "", name);
        const hint = createElement(
            "small",
            "muted keys",
            createKey("←"),
            createKey("→"),
            " step (ten with ",
            createKey("Shift"),
            ") · ",
            createKey("Space"),
            " play · ",
            createKey("Home"),
            " start · ",
            createKey("End"),
            " failure",
        );
        this.lanes = createElement(
            "div",
            "lanes",
            createElement("span"),
            this.scrubber,
            ...timeline.lanes.map((lane) => this.createLane(lane)),
        );
        this.element = createElement(
            "div",
            "player",
            createElement("div", "row", controls, this.readout, this.state),
            this.lanes,
            hint,
        );
        addEventListener("keydown", (event) => this.onKeyDown(event), { signal: signal });
        signal.addEventListener("abort", () => this.pausePlayback());
        this.seekTo(this.last);
    }

    /** @param {Lane} lane */
    createLane(lane) {
        const canvas = createElement("canvas", { "aria-hidden": "true" });
        canvas.style.height = `${lane.height}px`;
        const getX = (/** @type {number} */ index) =>
            (this.last ? index / this.last : 1) * canvas.clientWidth;
        new ResizeObserver(() => lane.drawLane(resetCanvas(canvas), getX)).observe(canvas);
        canvas.addEventListener("click", (event) =>
            this.seekTo(Math.round((event.offsetX / canvas.clientWidth) * this.last)),
        );
        return [createElement("span", { title: lane.name }, lane.name), createElement("div", "lane", canvas)];
    }

    /** @param {KeyboardEvent} event */
    onKeyDown(event) {
        const stride = event.shiftKey ? 10 : 1;
        const indexByKey = new Map([
            ["ArrowLeft", this.index - stride],
            ["ArrowRight", this.index + stride],
            ["Home", 0],
            ["End", this.last],
        ]);
        const targetIndex = indexByKey.get(event.key);
        const isOnControl = event.target instanceof Element && event.target.matches("button, summary");
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        if (targetIndex !== undefined) this.seekTo(targetIndex);
        else if (event.key === " " && !isOnControl) this.togglePlayback();
        else return;
        event.preventDefault();
    }

    /** @param {number} index */
    seekTo(index) {
        this.pausePlayback();
        this.showStep(index);
    }

    /** @param {number} index */
    showStep(index) {
        const { unit, first } = this.timeline;
        this.index = this.scrubber.valueAsNumber = clampValue(index, 0, this.last);
        this.readout.textContent = `${unit} ${formatCount(first + this.index)} of ${formatCount(first + this.last)}`;
        this.state.replaceChildren(this.index === this.last ? createBadge("bad", "fails here") : "");
        this.lanes.style.setProperty("--progress", `${this.last ? this.index / this.last : 1}`);
        this.timeline.showStep(this.index);
    }

    pausePlayback() {
        clearInterval(this.timer);
        this.timer = 0;
        this.playButton.textContent = "Play";
    }

    togglePlayback() {
        if (this.timer) return this.pausePlayback();
        if (this.index === this.last) this.showStep(0);
        this.playButton.textContent = "Pause";
        const advanceStep = () =>
            this.index < this.last ? this.showStep(this.index + 1) : this.pausePlayback();
        this.timer = setInterval(advanceStep, 1000 / this.timeline.stepsPerSecond);
    }
}
