// Answers questions about one recorded search at any of its steps. It decides nothing itself.

/**
 * What recording.rs writes. Lists under `entries` are by entry, and those under `steps` by step.
 * @typedef {object} Recording
 * @property {string} name
 * @property {Rules} rules
 * @property {{cost: string | null, expanded: number, generated: number} | null} result
 * @property {number} answer
 * @property {string | null} hopeless
 * @property {string[]} states
 * @property {string[][]} lines
 * @property {boolean} hasPictures
 * @property {string | null} blank
 * @property {Student | null} student
 * @property {string[]} numbers
 * @property {string[]} bounds
 * @property {Record<"state" | "parent" | Measure | "added" | "gone" | "dropReason", number[]>} entries
 * @property {Record<"taken" | "expanded" | "runnerUp" | "round", number[]> & {dropped: number[][]}} steps
 * @property {Record<"first" | "via" | "fate" | "entry" | "other" | "g", number[]> & {moves: string[]}} children
 * @property {number[]} inOrder
 * @property {number[]} decidedBy
 * @property {MapData | null} map
 * @property {RoadData | null} roads
 *
 * @typedef {object} Rules
 * @property {string[]} lines
 * @property {Measure} measure
 * @property {Measure[]} columns
 * @property {{reason: string, measure: Measure | null}[]} deciders
 * @property {boolean} isDepthFirst
 * @property {boolean} isLifo
 * @property {boolean} inheritsAge
 * @property {boolean} dropsCopies
 * @property {string} duplicates
 * @property {string} stop
 * @property {number | null} depthLimit
 * @property {number | null} beamWidth
 *
 * @typedef {object} MapData
 * @property {number} width
 * @property {number} height
 * @property {string} ground
 * @property {string[]} texts
 * @property {number[]} blocks
 * @property {number[]} starts
 * @property {number[]} goals
 * @property {boolean} hasVariables
 * @property {{symbols: string[], arrangements: number[][][], ofState: number[]}} pieces
 * @property {string | null} remark
 *
 * @typedef {{ends: number[], label: string, isArrow: boolean, hasTwin: boolean}} Road
 * @typedef {{names: string[], places: number[][], isRoomy: boolean, roads: Road[], nodes: number[], starts: number[], goals: number[]}} RoadData
 * @typedef {{failures: string[], step: number, expansions: number, state: number, entry: number, path: number[]}} Student
 * @typedef {"g" | "h" | "f" | "depth"} Measure
 * @typedef {"future" | "frontier" | "expanded" | "discarded"} Standing
 * @typedef {{move: string, fate: typeof FATES[number], entry: number, other: number, g: string}} Child
 */

/** An entry that is missing, or a step that never comes. */
export const NEVER = -1;

/** As children.rs numbers them. */
const FATES = /** @type {const} */ (["added", "refused", "replaces", "reopens", "joins", "repeats"]);

/** As recording.rs numbers them. */
const DROP_REASONS = /** @type {const} */ ([null, "copy", "bound", "beam"]);

export class Timeline {
  /** @param {Recording} run */
  constructor(run) {
    this.run = run;
    this.lastStep = run.steps.taken.length - 1;
    this.latest = { step: NEVER, waiting: /** @type {number[]} */ ([]) };
    /** By entry: its index in `inOrder`, and among the children. */
    this.places = new Int32Array(run.inOrder.length);
    this.births = new Int32Array(run.inOrder.length).fill(NEVER);
    run.inOrder.forEach((entry, place) => (this.places[entry] = place));
    run.children.entry.forEach((entry, child) => entry === NEVER || (this.births[entry] = child));
  }

  /** @param {number} entry */
  name(entry) {
    return this.run.states[this.run.entries.state[entry]];
  }

  /** @param {number} first @param {number} second */
  shareState(first, second) {
    return this.run.entries.state[first] === this.run.entries.state[second];
  }

  /** @param {number} entry @param {Measure} measure */
  value(entry, measure = this.run.rules.measure) {
    const own = this.run.entries[measure][entry];
    return measure === "depth" ? String(own) : this.run.numbers[own];
  }

  /** The number that the search goes by, as a node of a picture has it. @param {number} entry */
  caption(entry) {
    const { measure } = this.run.rules;
    return `${measure === "f" ? `${this.value(entry, "g")} + ${this.value(entry, "h")}` : measure} = ${this.value(entry)}`;
  }

  /** @param {number} entry @param {number} step @returns {Standing} */
  standing(entry, step) {
    const gone = this.run.entries.gone[entry];
    if (this.run.entries.added[entry] > step) return "future";
    if (gone === NEVER || gone > step) return "frontier";
    return this.run.steps.taken[gone] === entry ? "expanded" : "discarded";
  }

  /** Why it is dropped, if it is at any step. @param {number} entry */
  dropReason(entry) {
    return DROP_REASONS[this.run.entries.dropReason[entry]];
  }

  /** The name of the move that leads to `entry`, unless that only repeats the name of its node. @param {number} entry */
  moveTo(entry) {
    const move = this.births[entry] === NEVER ? "" : this.child(this.births[entry]).move;
    return move === this.name(entry) ? "" : move;
  }

  /** The state that the student's program expands at `step`, if it goes wrong there. @param {number} step */
  wrongState(step) {
    return this.run.student?.step === step ? this.run.student.state : NEVER;
  }

  /** The states of the student's path. It is drawn at the last step, beside the answer. @param {number} step */
  studentPath(step) {
    return step === this.lastStep ? (this.run.student?.path ?? []) : [];
  }

  /** Where the student's program goes wrong or, if only its path is known, the end. */
  openingStep() {
    const { student } = this.run;
    if (student && student.step !== NEVER) return student.step;
    return student?.path.length ? this.lastStep : 0;
  }

  /** The number of an entry's expansion, or 0 if it has none that counts. @param {number} entry */
  order(entry) {
    const step = this.run.entries.gone[entry];
    const { taken, expanded } = this.run.steps;
    return taken[step] === entry && expanded[step] > expanded[step - 1] ? expanded[step] : 0;
  }

  /** The entries that wait after `step`, in order. @param {number} step @returns {readonly number[]} */
  frontier(step) {
    const { added, gone } = this.run.entries;
    if (this.latest.step !== step) {
      const waits = (/** @type {number} */ entry) => added[entry] <= step && (gone[entry] === NEVER || gone[entry] > step);
      this.latest = { step, waiting: this.run.inOrder.filter(waits) };
    }
    return this.latest.waiting;
  }

  /** The entries from a start down to `entry`. @param {number} entry */
  lineage(entry) {
    const entries = [];
    for (let at = entry; at !== NEVER; at = this.run.entries.parent[at]) entries.push(at);
    return entries.reverse();
  }

  /** The entry whose path is shown when none is chosen. @param {number} step */
  focus(step) {
    return step === this.lastStep && this.run.result ? this.run.answer : this.run.steps.taken[step];
  }

  /** @param {number} index @returns {Child} */
  child(index) {
    const { moves, via, fate, entry, other, g } = this.run.children;
    return { move: moves[via[index]], fate: FATES[fate[index]], entry: entry[index], other: other[index], g: this.run.numbers[g[index]] };
  }

  /** Those that are generated between this step's expansion and the next. @param {number} step */
  children(step) {
    const [first, end] = this.run.children.first.slice(step, step + 2);
    return Array.from({ length: end - first }, (_, index) => this.child(first + index));
  }

  /** The entry whose age this one has. Of two, the lower is the older. @param {number} entry */
  elder(entry) {
    let own = entry;
    while (this.run.rules.inheritsAge && this.births[own] !== NEVER && this.child(this.births[own]).fate === "replaces") {
      own = this.child(this.births[own]).other;
    }
    return own;
  }

  /**
   * Which of the rules' deciders puts `first` before `second`. As with words in a dictionary, that is the earliest
   * on which any two neighbours between them differ.
   * @param {number} first @param {number} second
   */
  decider(first, second) {
    const between = this.run.decidedBy.slice(this.places[first], this.places[second]);
    return between.reduce((earliest, own) => Math.min(earliest, own), this.run.rules.deciders.length - 1);
  }

  /** The first step of the round that `step` is in. @param {number} step */
  roundStart(step) {
    return Math.max(1, this.run.steps.round.indexOf(this.run.steps.round[step]));
  }

  /** The depth at which an entry gets no children, if there is one. @param {number} step */
  depthLimit(step) {
    const { bounds, rules, steps } = this.run;
    return bounds.length > 0 && !rules.isDepthFirst ? Number(bounds[steps.round[step]]) : rules.depthLimit;
  }

  /**
   * Fills `shown` with the entry that each place of a picture stands for: its last expansion in this round, or
   * else its first waiting entry. A state that waits to be expanded again shows that entry.
   * @param {Int32Array} shown @param {number} step @param {Int32Array} placeOf by entry
   */
  showByPlace(shown, step, placeOf) {
    const { entries, steps, rules } = this.run;
    shown.fill(NEVER);
    for (let earlier = this.roundStart(step); earlier <= step; earlier++) {
      if (steps.taken[earlier] !== NEVER) shown[placeOf[steps.taken[earlier]]] = steps.taken[earlier];
    }
    for (const entry of this.frontier(step)) {
      const known = shown[placeOf[entry]];
      const isAgain = () =>
        !rules.dropsCopies && this.shareState(known, entry) && this.standing(known, step) === "expanded" && entries.added[entry] > entries.gone[known];
      if (known === NEVER || isAgain()) shown[placeOf[entry]] = entry;
    }
  }
}
