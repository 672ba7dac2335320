// The panel that tells of a step, and the strip that tells of one entry.
import { element, joined, part, say, show, stateOf } from "./elements.js";
import { Narrator } from "./narrator.js";
import { NEVER } from "./timeline.js";

const MOST_CHILDREN = 100;
const MOST_IN_ROUTE = 200;

/** @param {import("./timeline.js").Timeline} timeline @param {number} step @param {boolean} isPredicting */
export function describeStep(timeline, step, isPredicting) {
  const { result, steps, hopeless, rules, map } = timeline.run;
  const [narrator, children] = [new Narrator(timeline), timeline.children(step)];
  const rows = children.slice(0, MOST_CHILDREN).map((child) => {
    const { verdict, detail } = narrator.fate(child, step);
    const entry = child.entry === NEVER ? child.other : child.entry;
    // An edge without a name of its own is named after its node.
    const move = !map && child.move === timeline.name(entry) ? "to" : child.move;
    const fate = say`${element("b", "", verdict)} ${detail}`;
    const cells = [element("td", "move", move), element("td", "", [stateOf(timeline, entry)]), element("td", "fate", fate)];
    return element("tr", verdict, cells);
  });
  const answer = result?.cost === null ? "There is no path" : `The path costs ${result?.cost}`;
  const caption = rules.isDepthFirst ? "Then it generates" : `Its children, under duplicates ${rules.duplicates}`;
  const more = children.length > rows.length ? ` (the first ${rows.length} of ${children.length})` : "";
  show({
    heading: `Step ${step}: ${steps.expanded[step]} expanded`,
    hopeless: hopeless ? `There is no path: ${hopeless}. The search cannot see that, and goes on.` : "",
    round: narrator.round(step),
    why: narrator.why(step, isPredicting),
    goal: narrator.goal(step),
    result: result && step === timeline.lastStep ? `${answer}. Expanded ${result.expanded}, generated ${result.generated}.` : "",
    offspring: rows.length > 0 ? `${caption}${more}:` : narrator.childless(step),
    children: rows,
  });
}

/** @param {import("./timeline.js").Timeline} timeline @param {number} entry @param {number} step */
export function describeEntry(timeline, entry, step) {
  if (entry === NEVER) {
    show({ chosen: "", numbers: "Choose a state that the search has reached, for its numbers and its path.", route: "" });
    return;
  }
  const { rules } = timeline.run;
  const [path, reason] = [timeline.lineage(entry), timeline.dropReason(entry)];
  const dropped = { copy: "dropped as a copy", bound: "beyond the bound", beam: "dropped from the beam" };
  const standing = {
    future: "",
    frontier: "waiting",
    expanded: timeline.order(entry) > 0 ? `expansion ${timeline.order(entry)}` : "the goal, not counted",
    discarded: reason ? dropped[reason] : "replaced by a cheaper entry",
  }[timeline.standing(entry, step)];
  const numbers = rules.columns.filter((column) => column !== "depth").map((column) => `${column} = ${timeline.value(entry, column)}`);
  // On a map, a step shows in the picture, unless it is a declared move.
  const isNamed = (/** @type {number} */ each) => timeline.moveTo(each) && (!timeline.run.map || timeline.run.map.hasVariables);
  const arrow = (/** @type {number} */ each) => (isNamed(each) ? say` ${element("i", "move", timeline.moveTo(each))} → ` : [" → "]);
  const states = path.slice(-MOST_IN_ROUTE).map((each, index) => say`${index > 0 ? arrow(each) : ""}${stateOf(timeline, each)}`);
  show({
    chosen: [stateOf(timeline, entry)],
    numbers: say`${joined([...numbers, `depth ${path.length - 1}`].map((text) => [element("span", "whole", text)]), ", ")}; ${standing}`,
    route: say`Path: ${path.length > states.length ? "… → " : ""}${states.flat()}`,
  });
  part("route").scrollLeft = part("route").scrollWidth;
}
