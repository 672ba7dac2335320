// The panel that sets a student's search beside the right one.
import { element, joined, part, say, show, stateByIndex, stateOf } from "./elements.js";
import { NEVER } from "./timeline.js";

const MOST_IN_PATH = 60;

/** @param {string} label @param {import("./elements.js").Phrase} content @param {string} className */
function comparisonRow(label, content, className) {
  return element("p", className, say`${element("b", "", label)} ${content}`);
}

/** @param {import("./timeline.js").Timeline} timeline @param {number[]} states */
function pathOf(timeline, states) {
  const shown = states.slice(0, MOST_IN_PATH).map((state) => [stateByIndex(timeline, state)]);
  return say`${joined(shown, " → ")}${states.length > shown.length ? " → …" : ""}`;
}

/** What the program does beside what is right, at the step where the page opens. @param {import("./timeline.js").Timeline} timeline */
function comparison(timeline) {
  const { student, steps, answer, entries, result } = timeline.run;
  if (student && student.step !== NEVER) {
    const taken = steps.taken[student.step];
    const isOver = steps.expanded[student.step] <= student.expansions;
    return [
      comparisonRow("Your program:", student.state === NEVER ? ["stops, or prints another step"] : say`expands ${stateByIndex(timeline, student.state)}`, "wrong"),
      comparisonRow("The right search:", isOver || taken === NEVER ? ["has ended"] : say`expands ${stateOf(timeline, taken)}`, "right"),
    ];
  }
  if (!student?.path.length) return [];
  const right = answer === NEVER ? [result ? "there is none" : "it lies beyond what is shown"] : pathOf(timeline, timeline.lineage(answer).map((entry) => entries.state[entry]));
  return [comparisonRow("Your path:", pathOf(timeline, student.path), "wrong"), comparisonRow("The right path:", right, "right")];
}

/** @param {import("./timeline.js").Timeline} timeline @param {number} step */
export function describeStudent(timeline, step) {
  const { student } = timeline.run;
  const opening = timeline.openingStep();
  part("student").hidden = student === null;
  part("return").hidden = step === opening;
  if (student === null) return;
  const failures = student.failures.map((text) => element("p", "failure", text));
  show({
    return: student.step === NEVER ? "Back to what went wrong" : `Back to step ${opening}, where your program differs`,
    comparison: step === opening ? [...comparison(timeline), ...failures] : "",
  });
}
