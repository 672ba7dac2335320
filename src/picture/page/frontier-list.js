// The table of the entries that wait. Its rows can be reached and chosen with the keyboard.
import { element, onChoice, part, show, stateOf } from "./elements.js";

const MOST_ROWS = 60;
/** In a prediction, the entry that comes next has to be among the rows. */
const MOST_ROWS_TO_GUESS = 300;

/**
 * @param {import("./timeline.js").Timeline} timeline
 * @param {import("./viewport.js").Moment} moment
 * @param {{hidesOrder: boolean, choose(entry: number): void}} options
 */
export function listFrontier(timeline, { step, shown, rival }, { hidesOrder, choose }) {
  const { rules, entries, steps, student } = timeline.run;
  const waiting = [...timeline.frontier(step)];
  const listed = waiting.slice(0, hidesOrder ? MOST_ROWS_TO_GUESS : MOST_ROWS);
  if (rules.isDepthFirst || hidesOrder) listed.sort((a, b) => timeline.elder(a) - timeline.elder(b));
  const rows = listed.map((entry, index) => {
    const cells = [String(index + 1), [stateOf(timeline, entry)], ...rules.columns.map((column) => timeline.value(entry, column))];
    const row = element("tr", "", cells.map((cell) => element("td", "", cell)));
    row.classList.toggle("new", entries.added[entry] === step);
    row.classList.toggle("chosen", entry === shown);
    row.classList.toggle("rival", entry === rival);
    row.classList.toggle("yours", student?.step === step && student.entry === entry);
    row.classList.toggle("doomed", !hidesOrder && (steps.dropped[step + 1]?.includes(entry) ?? false));
    row.tabIndex = index === 0 ? 0 : -1;
    onChoice(row, () => choose(entry));
    return row;
  });
  const focused = [...part("frontier").children].indexOf(/** @type {Element} */ (document.activeElement));
  const order = hidesOrder ? "oldest first" : "in order";
  show({
    columns: ["#", "state", ...rules.columns].map((name) => element("th", "", name)),
    frontier: rows,
    waiting: rules.isDepthFirst ? "Generated next (IDA* keeps no frontier)" : `Frontier, ${order}: ${waiting.length} waiting`,
    more: waiting.length > rows.length ? `and ${waiting.length - rows.length} more` : "",
  });
  if (focused >= 0) rows[Math.min(focused, rows.length - 1)]?.focus();
}

/** Moves the focus by so many rows, or into the table. @param {number} rows */
export function focusRow(rows) {
  const all = /** @type {HTMLElement[]} */ ([...part("frontier").children]);
  const current = all.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  all[current < 0 ? 0 : Math.max(0, Math.min(current + rows, all.length - 1))]?.focus();
}
