// Draws the search tree. Its shapes are made once, and then only moved and given other classes.
import { addShape, onChoice, setAttributes, setClasses } from "./elements.js";
import { NEVER } from "./timeline.js";
import { placesAcross } from "./tree-layout.js";
import { LEAST_READABLE_SCALE, fittingScale, keepInSight } from "./viewport.js";

const [LINE, GAP_ACROSS, GAP_DOWN, INSET] = [15, 16, 36, 22];
const LARGEST_SCALE = 1.7;
const MOST_NODES = 3000;

/** @typedef {Map<number, {x: number, y: number}>} Layout */

export class TreeView {
  /**
   * @param {HTMLElement} container
   * @param {import("./timeline.js").Timeline} timeline
   * @param {import("./viewport.js").ViewOptions} options
   */
  constructor(container, timeline, { zoom, choose }) {
    const { state } = timeline.run.entries;
    this.container = container;
    this.timeline = timeline;
    this.zoom = zoom;
    this.keys = ["struck", "badge", ...(timeline.run.rules.measure === "f" ? ["sum"] : [])];
    this.remark = state.length > MOST_NODES ? `only the first ${MOST_NODES} entries are drawn` : "";
    this.entries = [...state.slice(0, MOST_NODES).keys()];
    const captions = this.entries.map((entry) => timeline.caption(entry));
    const moves = this.entries.map((entry) => timeline.moveTo(entry));
    const widths = [...timeline.run.lines.flat().map((line) => line.length * 8), ...[...captions, ...moves].map((text) => text.length * 6.2)];
    const width = widths.reduce((most, own) => Math.max(most, own), 30) + 14;
    const height = LINE * timeline.run.lines.reduce((most, lines) => Math.max(most, lines.length), 1) + 26;
    this.node = { width, height };
    this.whole = this.layOut(this.entries);
    const extent = this.extent(this.entries, this.whole);
    this.isReadableIfFitted = fittingScale(container, extent.width, extent.height) >= LEAST_READABLE_SCALE;

    container.replaceChildren();
    const svg = addShape(container, "svg", { role: "img", "aria-label": "The search tree" });
    this.svg = svg;
    this.edges = this.entries.map(() => addShape(svg, "line", {}));
    this.nodes = this.entries.map((entry) => {
      const node = addShape(svg, "g", { "data-entry": entry });
      const lines = timeline.run.lines[state[entry]];
      addShape(node, "rect", { class: "halo", x: -width / 2 - 5, y: -5, width: width + 10, height: height + 10, rx: 9 });
      addShape(node, "rect", { class: "box", x: -width / 2, width, height, rx: 6 });
      lines.forEach((line, row) => addShape(node, "text", { y: 18 + row * LINE, class: lines.length > 1 ? "board" : "state" }, line));
      addShape(node, "text", { y: height - 8, class: "costs" }, captions[entry]);
      if (moves[entry]) addShape(node, "text", { y: -9, class: "edge" }, moves[entry]);
      if (timeline.order(entry) > 0) {
        const number = String(timeline.order(entry));
        const badge = addShape(node, "g", { class: "badge", transform: `translate(${-width / 2} -3)` });
        const length = Math.max(20, 8 * number.length + 8);
        addShape(badge, "rect", { x: -length / 2, y: -10, width: length, height: 20, rx: 10 });
        addShape(badge, "text", { y: 4, class: "order" }, number);
      }
      onChoice(node, () => choose(entry));
      return node;
    });
  }

  /** @param {number[]} entries @returns {Layout} */
  layOut(entries) {
    const { parent, depth } = this.timeline.run.entries;
    const [across, { width, height }] = [placesAcross(entries, parent), this.node];
    return new Map(entries.map((entry) => [entry, { x: (across.get(entry) ?? 0) * (width + GAP_ACROSS), y: depth[entry] * (height + GAP_DOWN) }]));
  }

  /** The box around `entries`. @param {number[]} entries @param {Layout} layout */
  extent(entries, layout) {
    const places = entries.flatMap((entry) => layout.get(entry) ?? []);
    const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
    const left = Math.min(...xs) - this.node.width / 2 - INSET;
    const width = Math.max(...xs) + this.node.width / 2 + INSET - left;
    return { left, width, height: Math.max(...ys) + this.node.height + 2 * INSET };
  }

  /** The entry that the student's program takes wrongly, and those of its path as far as the tree has that. @param {number} step */
  studentEntries(step) {
    const { student, entries } = this.timeline.run;
    const found = new Set(student?.step === step ? [student.entry] : []);
    let above = NEVER;
    for (const state of this.timeline.studentPath(step)) {
      const next = this.entries.findLast((entry) => entries.parent[entry] === above && entries.state[entry] === state);
      if (next === undefined) break;
      found.add(next);
      above = next;
    }
    return found;
  }

  /** @param {import("./viewport.js").Moment} moment */
  draw({ step, shown, taken, rival }) {
    const { timeline, container } = this;
    const { added, parent } = timeline.run.entries;
    const present = this.entries.filter((entry) => added[entry] <= step);
    // A small tree stands still. In a large one, the room for what is still to come would keep children far from their parent.
    const layout = this.isReadableIfFitted ? this.whole : this.layOut(present);
    const path = new Set(shown === NEVER ? [] : timeline.lineage(shown));
    const yours = this.studentEntries(step);
    this.nodes.forEach((node, entry) => {
      const [standing, onPath] = [timeline.standing(entry, step), path.has(entry) && "on-path"];
      const [own, above] = [layout.get(entry), layout.get(parent[entry])];
      setClasses(node, ["node", standing, onPath, entry === taken && "taken", entry === rival && "rival", yours.has(entry) && "yours"]);
      setClasses(this.edges[entry], [standing, onPath]);
      if (own) setAttributes(node, { transform: `translate(${own.x} ${own.y})` });
      if (own && above) setAttributes(this.edges[entry], { x1: above.x, y1: above.y + this.node.height, x2: own.x, y2: own.y });
    });
    const { left, width, height } = this.extent(present, layout);
    const fitting = Math.min(fittingScale(container, width, height), LARGEST_SCALE);
    const scale = Math.max(fitting, { fit: 0, medium: 0.9, full: LARGEST_SCALE }[this.zoom]);
    setAttributes(this.svg, { width: width * scale, height: height * scale, viewBox: `${left} ${-INSET} ${width} ${height}` });
    const place = layout.get(step === 0 && shown === NEVER ? 0 : shown);
    // Its children are below it, so the point to keep in sight is its foot.
    if (place) keepInSight(container, (place.x - left) * scale, (place.y + INSET + this.node.height) * scale);
  }
}
