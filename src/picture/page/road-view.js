// Draws a graph at its positions once, and then only changes the classes of its nodes and the path.
import { addShape, onChoice, setClasses } from "./elements.js";
import { NEVER } from "./timeline.js";
import { LEAST_READABLE_SCALE, fittingScale, keepInSight } from "./viewport.js";

const MARGIN = 56;
const NODE_HEIGHT = 38;
/** How far each of two opposite arrows is from the line between their nodes. */
const TWIN_OFFSET = 9;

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
    this.map = map;
    const sizes = map.names.map((name) => (map.isRoomy ? [Math.max(100, name.length * 8 + 12), NODE_HEIGHT] : [7, 7]));
    const labels = map.roads.map((road) => this.addRoad(svg, road, sizes[road.ends[1]]));
    this.route = addShape(svg, "polyline", { class: "route" });
    this.studentRoute = addShape(svg, "polyline", { class: "yours" });
    map.roads.forEach(({ label }, index) => label && addShape(svg, "text", { ...labels[index], class: "edge" }, label));
    this.nodes = this.places.map(([x, y], index) => {
      const node = addShape(svg, "g", { transform: `translate(${x} ${y})` });
      const [width, height] = sizes[index];
      addShape(node, "rect", { class: "halo", x: -width / 2 - 5, y: -height / 2 - 5, width: width + 10, height: height + 10, rx: 9 });
      addShape(node, "rect", { class: "box", x: -width / 2, y: -height / 2, width, height, rx: 6 });
      addShape(node, map.isRoomy ? "text" : "title", { y: -3, class: "state" }, map.names[index]);
      const ends = [map.starts.includes(index) && "S", map.goals.includes(index) && "G"].filter(Boolean);
      ends.forEach((letter, place) => {
        const mark = addShape(node, "g", { class: `end ${letter}`, transform: `translate(${20 * place - width / 2} ${-height / 2})` });
        addShape(mark, "circle", { r: 10 });
        addShape(mark, "text", { y: 4.5 }, String(letter));
      });
      onChoice(node, () => choose(this.entries[index]));
      return node;
    });
    this.costs = map.isRoomy ? this.nodes.map((node) => addShape(node, "text", { y: 12, class: "costs" })) : [];
  }

  /** Returns the place for its label. @param {Element} svg @param {import("./timeline.js").Road} road @param {number[]} size of the node that it leads to */
  addRoad(svg, { ends, isArrow, hasTwin }, [width, height]) {
    const [from, to] = ends.map((node) => this.places[node]);
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
    const [dx, dy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    const at = (/** @type {number} */ along, across = 0) => {
      const aside = across + (hasTwin ? TWIN_OFFSET : 0);
      return { x: from[0] + dx * along - dy * aside, y: from[1] + dy * along + dx * aside };
    };
    const tip = length - Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy)) - 2;
    const [first, last] = [at(0), at(isArrow ? tip : length)];
    addShape(svg, "line", { x1: first.x, y1: first.y, x2: last.x, y2: last.y });
    const head = [at(tip), at(tip - 12, 5), at(tip - 12, -5)].map(({ x, y }) => `${x},${y}`).join(" ");
    if (isArrow) addShape(svg, "polygon", { class: "head", points: head });
    return at(length * (hasTwin ? 0.42 : 0.5));
  }

  /** @param {import("./viewport.js").Moment} moment */
  draw({ step, shown, taken, rival }) {
    const { timeline, entries, nodeOf, scale } = this;
    timeline.showByPlace(entries, step, nodeOf);
    if (shown !== NEVER && timeline.standing(shown, step) !== "discarded") entries[nodeOf[shown]] = shown;
    const ownPath = timeline.studentPath(step).map((state) => this.places[this.map.nodes[state]].map((at) => at + 8));
    this.studentRoute.setAttribute("points", ownPath.join(" "));
    const wrong = this.map.nodes[timeline.wrongState(step)];
    const path = shown === NEVER ? [] : timeline.lineage(shown).map((entry) => nodeOf[entry]);
    this.route.setAttribute("points", path.map((node) => this.places[node].join(",")).join(" "));
    const onPath = new Set(path);
    this.nodes.forEach((node, index) => {
      const standing = entries[index] === NEVER ? "unseen" : timeline.standing(entries[index], step);
      setClasses(node, ["node", standing, onPath.has(index) && "on-path", nodeOf[taken] === index && "taken", nodeOf[rival] === index && "rival", wrong === index && "yours"]);
    });
    this.costs.forEach((text, index) => {
      text.textContent = entries[index] === NEVER ? "" : timeline.caption(entries[index]).replaceAll(" ", "\u200a");
    });
    const [x, y] = this.places[path.at(-1) ?? nodeOf[0]];
    keepInSight(this.container, x * scale, y * scale);
  }
}
