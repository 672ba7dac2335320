// Draws a grid on a canvas. A large map is one pixel to a square, scaled, so a frame stays cheap.
import { onChoice } from "./elements.js";
import { NEVER } from "./timeline.js";
import { fittingScale, keepInSight } from "./viewport.js";

/** Squares of so many pixels have room for marks, for their own text, and for the search's number too. */
const [ROOMY, WITH_TEXT, WITH_NUMBER] = [16, 26, 44];
const LARGEST_SIDE = 150;
const LARGEST_CANVAS = 4096;
const [UNTOUCHED, EXPANDED, WAITING] = [0, 1, 2];
/** After the ten shades of open ground. */
const WALL = 10;

/** @param {string} name */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {string} name */
function channels(name) {
  return [1, 3, 5].map((at) => parseInt(themeColour(name).slice(at, at + 2), 16));
}

/** @param {number[]} from @param {number[]} to @param {number} share */
function blend(from, to, share) {
  return from.map((channel, index) => Math.round(channel + (to[index] - channel) * share));
}

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

export class MapView {
  /**
   * @param {HTMLElement} container
   * @param {import("./timeline.js").Timeline} timeline
   * @param {import("./timeline.js").MapData} map
   * @param {import("./viewport.js").ViewOptions} options
   */
  constructor(container, timeline, map, { zoom, choose }) {
    this.container = container;
    this.timeline = timeline;
    this.map = map;
    this.remark = map.remark ?? "";
    const extras = { wall: map.ground.includes("#"), shade: /[1-9]/.test(map.ground), count: map.hasVariables };
    this.keys = Object.entries(extras).flatMap(([key, isUsed]) => (isUsed ? [key] : []));
    this.isReadableIfFitted = true;
    this.step = 0;
    this.shown = NEVER;
    const fitting = Math.min(fittingScale(container, map.width, map.height), LARGEST_SIDE);
    const wanted = { fit: 0, medium: Math.max(8, 1.5 * fitting), full: Math.max(WITH_NUMBER, 2 * fitting) }[zoom];
    const side = Math.max(fitting, Math.min(wanted, LARGEST_SIDE, LARGEST_CANVAS / Math.max(map.width, map.height)));
    this.side = side >= 8 ? Math.floor(side) : side;

    const canvas = document.createElement("canvas");
    const [width, height] = [map.width * this.side, map.height * this.side];
    const density = Math.min(devicePixelRatio, LARGEST_CANVAS / Math.max(width, height));
    Object.assign(canvas, { width: Math.ceil(width * density), height: Math.ceil(height * density) });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", `A map of ${map.width} by ${map.height}`);
    onChoice(canvas, ({ offsetX, offsetY }) => {
      choose(this.entryToChoose(Math.floor(offsetY / this.side) * map.width + Math.floor(offsetX / this.side)));
    });
    container.replaceChildren(canvas);
    this.pen = penOf(canvas);
    this.pen.scale(density, density);

    this.squares = Object.assign(document.createElement("canvas"), { width: map.width, height: map.height });
    this.image = new ImageData(map.width, map.height);
    this.shades = Uint8Array.from(map.ground, (ground) => (ground === "#" ? WALL : Number(ground)));
    this.marks = new Uint8Array(this.shades.length);
    this.shownEntry = new Int32Array(this.shades.length);
    this.blockOf = Int32Array.from(timeline.run.entries.state, (state) => map.blocks[state]);
    this.pixels = this.pixelTable();
    const names = ["ink", "panel", "rule", "expanded", "expanded-fill", "frontier", "frontier-fill", "path", "yours"];
    this.colours = Object.fromEntries(names.map((name) => [name, themeColour(name)]));
  }

  /** By block: the latest entry of each state that has been added there so far. */
  statesByBlock() {
    /** @type {Map<number, Map<number, number>>} */
    const blocks = new Map();
    const { added, state } = this.timeline.run.entries;
    for (let entry = 0; this.map.hasVariables && added[entry] <= this.step; entry++) {
      const block = this.blockOf[entry];
      blocks.set(block, (blocks.get(block) ?? new Map()).set(state[entry], entry));
    }
    return blocks;
  }

  /** @param {number} block */
  entryToChoose(block) {
    const entries = [...(this.statesByBlock().get(block)?.values() ?? [])];
    return entries.length > 1 ? entries[(entries.indexOf(this.shown) + 1) % entries.length] : (this.shownEntry[block] ?? NEVER);
  }

  /** A pixel for each mark on each shade. Each mark has shades of its own colour, as a mixture would be dull. */
  pixelTable() {
    const ramps = [["low", "high"], ["expanded-fill", "expanded"], ["frontier", "frontier"]].map((ends) => ends.map(channels));
    const row = (/** @type {number[][]} */ [low, high]) => [...Array(WALL).keys()].map((shade) => blend(low, high, shade / 9)).concat([channels("wall")]);
    const bytes = ramps.flatMap((ramp) => row(this.side >= ROOMY ? ramps[UNTOUCHED] : ramp)).flatMap((colour) => [...colour, 255]);
    return new Uint32Array(Uint8Array.from(bytes).buffer);
  }

  /** @param {import("./viewport.js").Moment} moment */
  draw({ step, shown, taken, rival }) {
    const { pen, map, marks, side, timeline, colours } = this;
    [this.step, this.shown] = [step, shown];
    timeline.showByPlace(this.shownEntry, step, this.blockOf);
    // Of the states in a cell, the current one counts.
    if (shown !== NEVER && timeline.standing(shown, step) !== "discarded") this.shownEntry[this.blockOf[shown]] = shown;
    const pixels = new Uint32Array(this.image.data.buffer);
    this.shownEntry.forEach((entry, block) => {
      marks[block] = entry === NEVER ? UNTOUCHED : timeline.standing(entry, step) === "frontier" ? WAITING : EXPANDED;
      pixels[block] = this.pixels[marks[block] * (WALL + 1) + this.shades[block]];
    });
    penOf(this.squares).putImageData(this.image, 0, 0);
    pen.imageSmoothingEnabled = side < 1;
    pen.drawImage(this.squares, 0, 0, map.width * side, map.height * side);
    if (side >= ROOMY) this.drawTiles();

    const path = shown === NEVER ? [] : timeline.lineage(shown).map((entry) => this.middle(this.blockOf[entry]));
    const width = Math.max(3.5, side * 0.13);
    this.stroke(path, colours.panel, width * 1.3 + 2);
    this.stroke(path, colours.path, width);
    if (rival !== NEVER) this.frame(rival, [side / 8 + 2, side / 12 + 2]);
    if (taken !== NEVER) this.frame(taken, []);
    map.starts.forEach((block) => this.drawEnd(block, "S", colours.panel, colours.ink));
    map.goals.forEach((block) => this.drawEnd(block, "G", colours.ink, colours.panel));
    this.drawPieces(timeline.run.entries.state[shown === NEVER ? 0 : shown]);
    this.drawStudent(step);
    if (side >= WITH_TEXT) this.drawTexts();
    const [x, y] = this.middle(this.blockOf[[shown, taken, 0].find((entry) => entry !== NEVER) ?? 0]);
    keepInSight(this.container, x, y);
  }

  /** An expanded cell is square and a waiting one is round, so that colour is not all that tells them apart. */
  drawTiles() {
    const { pen, map, side, colours } = this;
    Object.assign(pen, { strokeStyle: colours.rule, lineWidth: 1 });
    pen.beginPath();
    for (let col = 0; col < map.width; col++) pen.rect(col * side, 0, side, map.height * side);
    for (let row = 0; row < map.height; row++) pen.rect(0, row * side, map.width * side, side);
    pen.stroke();
    const half = side * 0.42;
    for (const [mark, name, radius] of /** @type {const} */ ([[EXPANDED, "expanded", 0.04], [WAITING, "frontier", side >= WITH_TEXT ? 0.2 : 0.42]])) {
      Object.assign(pen, { fillStyle: colours[`${name}-fill`], strokeStyle: colours[name], lineWidth: Math.max(1.5, side * 0.03) });
      this.marks.forEach((own, block) => {
        if (own !== mark) return;
        const [x, y] = this.middle(block);
        pen.beginPath();
        pen.roundRect(x - half, y - half, 2 * half, 2 * half, side * radius);
        pen.fill();
        pen.stroke();
      });
    }
  }

  /** Boxes, dots and the like, where `state` has them. @param {number} state */
  drawPieces(state) {
    const { pen, side, colours } = this;
    const { symbols, arrangements, ofState } = this.map.pieces;
    const half = Math.max(2, side * 0.2);
    (arrangements[ofState[state]] ?? []).forEach((blocks, variable) => {
      for (const [x, y] of blocks.map((block) => this.middle(block))) {
        Object.assign(pen, { fillStyle: colours.panel, strokeStyle: colours.ink, lineWidth: Math.max(1, side * 0.04) });
        pen.beginPath();
        pen.roundRect(x - half, y - half, 2 * half, 2 * half, half / 4);
        pen.fill();
        pen.stroke();
        if (side >= ROOMY) this.write(symbols[variable], x, y + 1, `bold ${half * 1.5}px`, "center");
      }
    });
  }

  /** A dotted line for the student's path, and a cross on the state that their program takes wrongly. @param {number} step */
  drawStudent(step) {
    const { pen, side, map, timeline, colours } = this;
    const [width, aside] = [Math.max(2.5, side * 0.08), side * 0.16];
    const path = timeline.studentPath(step).map((state) => this.middle(map.blocks[state]).map((at) => at + aside));
    pen.setLineDash([0.1, 1.8 * width]);
    this.stroke(path, colours.yours, width);
    pen.setLineDash([]);
    if (timeline.wrongState(step) === NEVER) return;
    const [[x, y], half] = [this.middle(map.blocks[timeline.wrongState(step)]), Math.max(5, side * 0.25)];
    for (const slope of [half, -half]) this.stroke([[x - half, y - slope], [x + half, y + slope]], colours.yours, width);
  }

  drawTexts() {
    const { map, side, timeline } = this;
    const [held, size, { measure }] = [this.statesByBlock(), Math.max(11, side * 0.2), timeline.run.rules];
    const [across, down] = [side * 0.35, side * 0.37 - size / 2];
    this.marks.forEach((mark, block) => {
      const [x, y] = this.middle(block);
      if (map.texts[block]) this.write(map.texts[block], x - across, y - down, `${size}px`, "left");
      if (mark !== UNTOUCHED && side >= WITH_NUMBER) {
        this.write(`${measure[0]}\u2009${timeline.value(this.shownEntry[block])}`, x + across, y + down + 1, `bold ${size}px`, "right");
      }
      const states = held.get(block)?.size ?? 0;
      if (states > 1) this.write(`×${states}`, x + across, y - down, `${size}px`, "right");
    });
  }

  /** @param {number} entry @param {number[]} dashes */
  frame(entry, dashes) {
    const { pen, side } = this;
    const [[x, y], half] = [this.middle(this.blockOf[entry]), Math.max(side * 0.46, 5)];
    Object.assign(pen, { strokeStyle: this.colours.ink, lineWidth: Math.max(2, side * (dashes.length > 0 ? 0.045 : 0.07)), lineCap: "butt" });
    pen.setLineDash(dashes);
    pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
    pen.setLineDash([]);
  }

  /** @param {number} block @param {string} letter @param {string} inside @param {string} ink */
  drawEnd(block, letter, inside, ink) {
    const radius = Math.max(8, this.side * 0.16);
    // On a large map the mark is wider than its square, and must not be cut off at an edge.
    const inView = (/** @type {number} */ at, /** @type {number} */ squares) => Math.max(radius + 1, Math.min(at, squares * this.side - radius - 1));
    const [x, y] = this.middle(block).map((at, axis) => inView(at, axis === 0 ? this.map.width : this.map.height));
    const pen = Object.assign(this.pen, { fillStyle: inside, strokeStyle: ink, lineWidth: 2 });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    this.write(letter, x, y + 1, `bold ${radius * 1.25}px`, "center", ink);
  }

  /** @param {number} block */
  middle(block) {
    return [(block % this.map.width) + 0.5, Math.floor(block / this.map.width) + 0.5].map((at) => at * this.side);
  }

  /** @param {number[][]} points @param {string} strokeStyle @param {number} lineWidth */
  stroke(points, strokeStyle, lineWidth) {
    const pen = Object.assign(this.pen, { strokeStyle, lineWidth, lineJoin: "round", lineCap: "round" });
    pen.beginPath();
    points.forEach(([x, y]) => pen.lineTo(x, y));
    pen.stroke();
  }

  /** @param {string} text @param {number} x @param {number} y @param {string} style @param {CanvasTextAlign} textAlign */
  write(text, x, y, style, textAlign, fillStyle = this.colours.ink) {
    Object.assign(this.pen, { fillStyle, textAlign, textBaseline: "middle", font: `${style} system-ui, Arial, sans-serif` });
    this.pen.fillText(text, x, y, Math.max(this.side * 0.72, 12));
  }
}
