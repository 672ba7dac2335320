// Which run and step are shown, playing, and predicting.
import { part, say, show, stateOf } from "./elements.js";
import { listFrontier } from "./frontier-list.js";
import { MapView } from "./map-view.js";
import { Narrator } from "./narrator.js";
import { describeEntry, describeStep } from "./panels.js";
import { RoadView } from "./road-view.js";
import { describeStudent } from "./student-panel.js";
import { NEVER, Timeline } from "./timeline.js";
import { TreeView } from "./tree-view.js";


export class Player {
  /** @param {{runs: import("./timeline.js").Recording[], total: number}} page */
  constructor(page) {
    this.page = page;
    this.timeline = new Timeline(page.runs[0]);
    /** @type {import("./viewport.js").View | null} */
    this.view = null;
    this.step = 0;
    this.chosen = NEVER;
    /** The request for the next frame, while playing. */
    this.frame = 0;
    /** The ids of the lists that the user has set. Those stay as they are from run to run. */
    this.settled = new Set();
    this.wantsToPredict = false;
    /** By step: whether the first guess at it was right. @type {Map<number, boolean>} */
    this.guesses = new Map();
  }

  get isPredicting() {
    return this.wantsToPredict && !this.timeline.run.rules.isDepthFirst;
  }

  /** @param {number} index @param {number} [step] */
  open(index, step) {
    this.pause();
    this.timeline = new Timeline(this.page.runs[index]);
    const { lastStep, run } = this.timeline;
    [this.step, this.chosen, this.guesses] = [Math.min(step ?? this.timeline.openingStep(), lastStep), NEVER, new Map()];
    part("runs").value = String(index);
    part("slider").max = String(lastStep);
    if (!this.settled.has("speed")) part("speed").value = String([2, 10, 100, 1000].find((speed) => lastStep / speed <= 40) ?? 10000);
    part("predict").disabled = run.rules.isDepthFirst;
    part("predict").title = run.rules.isDepthFirst ? "IDA* keeps no frontier to choose from" : "Choose the entry that comes next";
    part("queue").classList.toggle("long-numbers", run.numbers.some((number) => number.length > 6));
    part("stage").classList.toggle("on-map", run.map !== null);
    part("stage").classList.toggle("of-pictures", stateOf(this.timeline, 0).role === "img");
    show({ conventions: run.rules.lines.join(" · "), verdict: "" });
    if (!this.settled.has("scale")) part("scale").value = "fit";
    this.layOut();
    if (!this.settled.has("scale") && !this.view?.isReadableIfFitted) {
      part("scale").value = "medium";
      this.layOut();
    }
  }

  layOut() {
    const { timeline, page } = this;
    const { map, roads, result, steps, rules, student } = timeline.run;
    const zoom = /** @type {import("./viewport.js").Zoom} */ (part("scale").value);
    const options = { zoom, choose: (/** @type {number} */ entry) => this.chooseInPicture(entry) };
    if (map) this.view = new MapView(part("view"), timeline, map, options);
    else if (roads) this.view = new RoadView(part("view"), timeline, roads, options);
    else this.view = new TreeView(part("view"), timeline, options);
    const omissions = [
      !result && `only the beginning is shown: the first ${steps.expanded[timeline.lastStep]} expansions`,
      page.runs.length < page.total && `this page holds ${page.runs.length} of the ${page.total} runs`,
    ];
    show({ remark: [...omissions, this.view?.remark].filter(Boolean).join("; ") });
    const keys = [...(this.view?.keys ?? []), !rules.isDepthFirst && "rival", (rules.dropsCopies || rules.isDepthFirst || rules.beamWidth !== null) && "struck", student && "yours"];
    for (const item of part("legend").querySelectorAll("li")) item.hidden = Boolean(item.dataset.key) && !keys.includes(item.dataset.key ?? "");
    this.draw();
  }

  /** @param {number} step */
  goTo(step) {
    [this.step, this.chosen] = [Math.max(0, Math.min(step, this.timeline.lastStep)), NEVER];
    if (this.step === 0) this.guesses.clear();
    show({ verdict: "" });
    this.draw();
    part("story").scrollTop = 0;
    part("rows").scrollTop = 0;
  }

  /** @param {number} entry */
  choose(entry) {
    this.pause();
    const next = this.timeline.run.steps.taken[this.step + 1] ?? NEVER;
    if (this.isPredicting && next !== NEVER && entry !== NEVER && this.timeline.standing(entry, this.step) === "frontier") {
      this.judge(entry);
    } else {
      this.chosen = entry;
      this.draw();
    }
  }

  /** Where a place holds several states, a click only shows the next of them. @param {number} entry */
  chooseInPicture(entry) {
    const { map, entries } = this.timeline.run;
    const sharesCell = (/** @type {number} */ state) => state !== entries.state[entry] && map?.blocks[state] === map?.blocks[entries.state[entry]];
    const isCrowded = map?.hasVariables && entries.state.some((state, other) => entries.added[other] <= this.step && sharesCell(state));
    if (!isCrowded) return this.choose(entry);
    this.pause();
    this.chosen = entry;
    this.draw();
  }

  /** Goes through the entries that there are so far, from the one that is shown. @param {number} direction */
  chooseNeighbour(direction) {
    const count = this.timeline.run.entries.added.findLastIndex((added) => added <= this.step) + 1;
    const shown = this.chosen === NEVER ? this.timeline.focus(this.step) : this.chosen;
    this.pause();
    this.chosen = (shown + direction + count) % count;
    this.draw();
  }

  /** @param {number} guess */
  judge(guess) {
    const { isRight, words } = new Narrator(this.timeline).verdict(guess, this.step + 1);
    if (!this.guesses.has(this.step)) this.guesses.set(this.step, isRight);
    this.goTo(this.step + 1);
    part("verdict").className = isRight ? "right" : "wrong";
    show({ verdict: words });
  }

  togglePrediction() {
    this.pause();
    this.wantsToPredict = !this.wantsToPredict;
    this.guesses.clear();
    this.goTo(this.wantsToPredict && this.step === this.timeline.lastStep ? 0 : this.step);
  }

  play() {
    if (this.step === this.timeline.lastStep) this.goTo(0);
    let [then, due] = [performance.now(), 1];
    const advance = () => {
      const now = performance.now();
      due += (Math.min(now - then, 250) / 1000) * Number(part("speed").value);
      then = now;
      if (due >= 1) this.goTo(this.step + Math.floor(due));
      due %= 1;
      if (this.step === this.timeline.lastStep) this.pause();
      else this.frame = requestAnimationFrame(advance);
    };
    show({ play: "Pause" });
    advance();
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    show({ play: "Play" });
  }

  draw() {
    const { timeline, step, isPredicting } = this;
    const { taken, runnerUp } = timeline.run.steps;
    const shown = this.chosen === NEVER ? timeline.focus(step) : this.chosen;
    // The rival is most often the entry that comes next.
    const moment = { step, shown, taken: taken[step], rival: isPredicting ? NEVER : runnerUp[step] };
    const right = [...this.guesses.values()].filter(Boolean).length;
    const score = this.guesses.size > 0 ? ` ${right}\u00a0of\u00a0${this.guesses.size}\u00a0right.` : "";
    const question = (taken[step + 1] ?? NEVER) === NEVER ? "No more is expanded." : "Choose the one that is expanded next.";
    part("slider").value = String(step);
    part("predict").ariaPressed = String(isPredicting);
    show({ position: `${step} / ${timeline.lastStep}`, question: isPredicting ? say`${question}${score}` : "" });
    describeStudent(timeline, step);
    describeStep(timeline, step, isPredicting);
    describeEntry(timeline, shown, step);
    listFrontier(timeline, moment, { hidesOrder: isPredicting, choose: (entry) => this.choose(entry) });
    this.view?.draw(moment);
  }
}
