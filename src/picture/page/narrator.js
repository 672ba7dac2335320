// Puts a recorded search into words.
import { joined, say, stateOf } from "./elements.js";
import { NEVER } from "./timeline.js";

/** @typedef {import("./elements.js").Phrase} Phrase */

const MOST_DROPPED_NAMED = 3;


/** It does not break across lines. @param {string} text */
function unbroken(text) {
  return text.replaceAll(" ", "\u00a0");
}

export class Narrator {
  /** @param {import("./timeline.js").Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.run = timeline.run;
  }

  /** @param {number} entry @param {import("./timeline.js").Measure} measure */
  number(entry, measure = this.run.rules.measure) {
    return unbroken(`${measure} = ${this.timeline.value(entry, measure)}`);
  }

  /** With the number that the search goes by. @param {number} entry */
  entry(entry) {
    const sum = this.run.rules.measure === "f" ? "f = " : "";
    return say`${stateOf(this.timeline, entry)} with ${unbroken(sum + this.timeline.caption(entry))}`;
  }

  /** What is said when `step` begins a round. @param {number} step */
  round(step) {
    const { bounds, steps, rules } = this.run;
    const round = steps.round[step];
    if (bounds.length === 0 || step !== this.timeline.roundStart(step)) return "";
    if (!rules.isDepthFirst) return `Round ${round + 1} begins, with a depth limit of ${bounds[round]}.`;
    const origin = round === 0 ? "h of the start" : `the least f that was over ${bounds[round - 1]}`;
    return `Round ${round + 1} begins, with a bound of ${bounds[round]}: ${origin}.`;
  }

  /**
   * Why the entry of this step came next. Its rival is most often the next, so a prediction `hidesRival`.
   * @param {number} step @param {boolean} hidesRival @returns {Phrase}
   */
  why(step, hidesRival) {
    const { steps, rules, bounds, entries } = this.run;
    const [taken, rival] = [steps.taken[step], steps.runnerUp[step]];
    if (step === 0) return ["The search begins with an entry for each start."];
    if (taken === NEVER) return say`${this.dropped(step)}The search ends.`;
    if (rules.isDepthFirst && entries.parent[taken] === NEVER) return say`${this.entry(taken)} comes next: each round begins at the start.`;
    if (rules.isDepthFirst) {
      const bound = bounds[steps.round[step]];
      return say`${this.entry(taken)} comes next: it is the next child, in move order, whose f is within the bound of ${bound}.`;
    }
    if (hidesRival) return say`${this.dropped(step)}${this.entry(taken)} is expanded.`;
    if (rival === NEVER) return say`${this.dropped(step)}${this.entry(taken)} comes next: nothing else is waiting.`;
    return say`${this.dropped(step)}${this.entry(taken)} comes next, ${this.aheadOf(taken, rival)}`;
  }

  /** @param {number} first @param {number} second */
  aheadOf(first, second) {
    const { deciders } = this.run.rules;
    const decider = this.timeline.decider(first, second);
    const { reason, measure } = deciders[decider];
    const values = measure ? ` (${this.number(first, measure)} against ${this.timeline.value(second, measure)})` : "";
    const ages = decider === deciders.length - 1 ? ` ${this.ages(first, second)}` : "";
    const other = this.timeline.shareState(first, second) ? "another entry for " : "";
    return say`ahead of ${other}${this.entry(second)}: ${reason}${values}.${ages}`;
  }

  /** What "older" or "newer" means for these two. @param {number} first @param {number} second */
  ages(first, second) {
    const { timeline } = this;
    const { parent, added } = this.run.entries;
    const [own, other] = [timeline.elder(first), timeline.elder(second)];
    const inherited = own !== first || other !== second ? "An entry has the age of the one that it replaced. " : "";
    const side = this.run.rules.isLifo ? "later" : "earlier";
    if (parent[own] !== parent[other]) return `${inherited}It dates from step ${added[own]}, and the other from step ${added[other]}.`;
    if (parent[own] === NEVER) return `Both are starts, and it is listed ${side}.`;
    const [ownMove, otherMove] = [own, other].map((entry) => timeline.child(timeline.births[entry]).move);
    const order = `${ownMove} comes ${this.run.rules.isLifo ? "after" : "before"} ${otherMove}`;
    return `${inherited}Both date from step ${added[own]}, so that means ${side} in the move order: ${order}.`;
  }

  /** Why an entry is dropped. @param {number} entry */
  whyDropped(entry) {
    const isBeyondBeam = this.timeline.dropReason(entry) === "beam";
    return isBeyondBeam ? `the beam of ${this.run.rules.beamWidth} is full at that depth` : "that state is expanded already";
  }

  /** The first few of `entries`. @param {number[]} entries */
  some(entries) {
    const named = joined(entries.slice(0, MOST_DROPPED_NAMED).map((entry) => this.entry(entry)), ", ");
    return say`${named}${entries.length > MOST_DROPPED_NAMED ? ` and ${entries.length - MOST_DROPPED_NAMED} more` : ""}`;
  }

  /** The entries that are dropped just before `step`. @param {number} step @returns {Phrase} */
  dropped(step) {
    const all = this.run.rules.isDepthFirst ? [] : this.run.steps.dropped[step];
    const [beyond, copies] = ["beam", "copy"].map((reason) => all.filter((entry) => this.timeline.dropReason(entry) === reason));
    const sentences = [];
    if (beyond.length > 0) sentences.push(say`${this.some(beyond)} ${beyond.length === 1 ? "is" : "are"} dropped, as ${this.whyDropped(beyond[0])}. `);
    if (copies.length === 1) sentences.push(say`First a copy of ${this.some(copies)} is dropped, as that state is expanded already. `);
    if (copies.length > 1) sentences.push(say`First copies of ${this.some(copies)} are dropped, as those states are expanded already. `);
    return sentences.flat();
  }

  /** What this step means for the goal, and for the end of the search. @param {number} step @returns {Phrase} */
  goal(step) {
    const { timeline } = this;
    const { answer, entries, rules, steps, result } = this.run;
    const isEnd = step === timeline.lastStep && result !== null;
    if (answer === NEVER) return isEnd ? [rules.isDepthFirst ? "No child was over the bound, so no round follows." : "Nothing is waiting."] : [];
    if (rules.stop === "at_generation") {
      const goal = stateOf(timeline, answer);
      return step === entries.added[answer] ? say`${goal} is a goal. Under stop at_generation, adding it ends the search.` : [];
    }
    const uncounted = timeline.order(answer) === 0 ? " Under count_goal false it is not counted." : "";
    const [found, tie] = [entries.gone[answer], this.number(answer)];
    if (step < found) return [];
    if (rules.stop !== "after_ties") return [`It is a goal, so the search ends.${uncounted}`];
    const taken = step === found ? `It is a goal, and so the answer.${uncounted}` : `The goal was taken at step ${found}.`;
    const next = timeline.frontier(step)[0];
    const later = next === undefined ? "nothing is waiting" : `the next entry has ${this.number(next)}`;
    const goesOn = `Under stop after_ties the search goes on until the next entry is worse than the goal's ${tie}.`;
    return [[taken, steps.taken[step] !== NEVER && goesOn, isEnd && `Now it ends: ${later}.`].filter(Boolean).join(" ")];
  }

  /** What is said in the place of a list of children. @param {number} step */
  childless(step) {
    const { answer, entries, rules, steps, result } = this.run;
    const taken = steps.taken[step];
    const isCutOff = step === this.timeline.lastStep && !result;
    if (taken === NEVER || isCutOff || (taken === answer && rules.stop !== "after_ties")) return "";
    if (entries.depth[taken] === this.timeline.depthLimit(step)) return "It is at the depth limit, so it gets no children.";
    return "It has no children.";
  }

  /** @param {import("./timeline.js").Child} child @param {number} step @returns {{verdict: string, detail: string}} */
  fate({ fate, entry, other, g }, step) {
    const { timeline } = this;
    const { rules, bounds, steps, entries } = this.run;
    const [own, old] = [unbroken(`g = ${g}`), other === NEVER ? "" : this.number(other, "g")];
    const numbers = entry === NEVER || rules.measure === "g" ? own : `${own}, ${this.number(entry)}`;
    if (rules.isDepthFirst) {
      const from = entries.parent[entry] === steps.taken[step] ? "" : `, after backing up to depth ${entries.depth[entry] - 1}`;
      const isBeyond = timeline.dropReason(entry) === "bound";
      return { verdict: isBeyond ? "beyond" : "within", detail: `the bound of ${bounds[steps.round[step]]}, with ${this.number(entry)}${from}` };
    }
    const known = other !== NEVER && timeline.standing(other, step) === "expanded" ? "expanded" : "waiting";
    const doom = rules.dropsCopies ? ", so this copy is dropped if it is taken" : "";
    const fates = {
      added: { verdict: "added", detail: `with ${numbers}` },
      refused: { verdict: "refused", detail: `with ${own}; ${known} with ${old}` },
      replaces: { verdict: "replaces", detail: `the entry with ${old}, as it has ${own}` },
      reopens: { verdict: "reopened", detail: `with ${own}; expanded with ${old}` },
      joins: { verdict: "added", detail: `with ${own}; also waiting with ${old}` },
      repeats: { verdict: "added", detail: `with ${own}; expanded with ${old}${doom}` },
    };
    return fates[fate];
  }

  /** Whether `guess` is the entry that `step` expands, and why. @param {number} guess @param {number} step */
  verdict(guess, step) {
    const { timeline } = this;
    const taken = this.run.steps.taken[step];
    // Nothing tells two such entries apart but their age.
    const { depth } = this.run.entries;
    const isTwin = timeline.shareState(guess, taken) && depth[guess] === depth[taken] && this.run.rules.columns.every((column) => timeline.value(guess, column) === timeline.value(taken, column));
    if (isTwin) return { isRight: true, words: ["Right."] };
    if (this.run.steps.dropped[step].includes(guess)) {
      return { isRight: false, words: say`Not quite. ${this.entry(guess)} is taken first, but dropped, as ${this.whyDropped(guess)}.` };
    }
    return { isRight: false, words: say`No. ${this.entry(taken)} comes ${this.aheadOf(taken, guess)}` };
  }
}
