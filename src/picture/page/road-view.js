// Draws a graph at its positions once, and then only changes the classes of its nodes and the path.
import { addShape, setClasses } from "./elements.js";
import { NEVER } from "./timeline.js";
import { LEAST_READABLE_SCALE, fittingScale, keepInSight } from "./viewport.js";

const MARGIN = 56;

export class RoadView {
  /**
   * @param {HTMLElement} container
   * @param {import("./timeline.js").Timeline} timeline
   * @param {import("./timeline.js").RoadData} map
   * @param {import("./viewport.js").ViewOptions} options
   */
  constructor(container, timeline, map, { zoom, choose }) {
    this.container = container;
    this.timeline = timeline;
    this.remark = "";
    this.keys = map.isRoomy && timeline.run.rules.measure === "f" ? ["sum"] : [];
    this.places = map.places.map(([x, y]) => [x + MARGIN, y + MARGIN / 2]);
    this.nodeOf = Int32Array.from(timeline.run.entries.state, (state) => map.nodes[state]);
    /** By node: the entry that it shows. */
    this.entries = new Int32Array(map.places.length);

    const [right, bottom] = [0, 1].map((axis) => this.places.reduce((most, place) => Math.max(most, place[axis]), 0) + MARGIN / (1 + axis));
    const fitting = Math.min(fittingScale(container, right, bottom), 2);
    this.isReadableIfFitted = !map.isRoomy || fitting >= LEAST_READABLE_SCALE;
    this.scale = Math.max(fitting, { fit: 0, medium: 0.75, full: 2 }[zoom]);
    container.replaceChildren();
    const size = { width: right * this.scale, height: bottom * this.scale, viewBox: `0 0 ${right} ${bottom}` };
    const svg = addShape(container, "svg", { ...size, role: "img", "aria-label": "The graph as a map" });
    for (const [[x1, y1], [x2, y2]] of map.roads.map((ends) => ends.map((node) => this.places[node]))) {
      addShape(svg, "line", { x1, y1, x2, y2 });
    }
    this.route = addShape(svg, "polyline", { class: "route" });
    this.nodes = this.places.map(([x, y], index) => {
      const node = addShape(svg, "g", { transform: `translate(${x} ${y})` });
      const [width, height] = map.isRoomy ? [Math.max(100, map.names[index].length * 8 + 12), 38] : [7, 7];
      addShape(node, "rect", { class: "halo", x: -width / 2 - 5, y: -height / 2 - 5, width: width + 10, height: height + 10, rx: 9 });
      addShape(node, "rect", { class: "box", x: -width / 2, y: -height / 2, width, height, rx: 6 });
      addShape(node, map.isRoomy ? "text" : "title", { y: -3, class: "state" }, map.names[index]);
      node.addEventListener("click", () => choose(this.entries[index]));
      return node;
    });
    this.costs = map.isRoomy ? this.nodes.map((node) => addShape(node, "text", { y: 12, class: "costs" })) : [];
  }

  /** @param {import("./viewport.js").Moment} moment */
  draw({ step, shown, taken, rival }) {
    const { timeline, entries, nodeOf, scale } = this;
    timeline.showByPlace(entries, step, nodeOf);
    const path = shown === NEVER ? [] : timeline.lineage(shown).map((entry) => nodeOf[entry]);
    this.route.setAttribute("points", path.map((node) => this.places[node].join(",")).join(" "));
    const onPath = new Set(path);
    this.nodes.forEach((node, index) => {
      const standing = entries[index] === NEVER ? "unseen" : timeline.standing(entries[index], step);
      setClasses(node, ["node", standing, onPath.has(index) && "on-path", nodeOf[taken] === index && "taken", nodeOf[rival] === index && "rival"]);
    });
    this.costs.forEach((text, index) => {
      text.textContent = entries[index] === NEVER ? "" : timeline.caption(entries[index]).replaceAll(" ", "\u200a");
    });
    const [x, y] = this.places[path.at(-1) ?? nodeOf[0]];
    keepInSight(this.container, x * scale, y * scale);
  }
}
