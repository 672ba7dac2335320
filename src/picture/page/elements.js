// Makes and fills the page's elements. Text from a scenario only ever becomes a text node.

/** @typedef {(string | Node)[]} Phrase */

const LONGEST_UNBROKEN = 16;


/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement & {value: string, max: string, disabled: boolean}} */ (document.getElementById(id));
}

/** @param {Record<string, string | Phrase>} contents by the element's id */
export function show(contents) {
  for (const [id, content] of Object.entries(contents)) part(id).replaceChildren(...[content].flat().filter(Boolean));
}

/** @param {string} tag @param {string} className @param {string | Phrase} content */
export function element(tag, className, content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...[content].flat());
  return made;
}

/**
 * A tag for a template whose fields may be elements.
 * @param {TemplateStringsArray} texts @param {(string | number | Node | Phrase)[]} fields @returns {Phrase}
 */
export function say(texts, ...fields) {
  const pieces = texts.flatMap((text, index) => [text, fields[index] ?? ""].flat());
  return pieces.map((piece) => (typeof piece === "number" ? String(piece) : piece));
}

/** @param {Phrase[]} phrases @param {string} separator @returns {Phrase} */
export function joined(phrases, separator) {
  return phrases.flatMap((phrase, index) => (index > 0 ? [separator, ...phrase] : phrase));
}

/** A state by its index: a small board, the picture of its `show`, or its name. @param {import("./timeline.js").Timeline} timeline @param {number} state */
export function stateByIndex({ run }, state) {
  const [name, lines] = [run.states[state], run.lines[state] ?? []];
  if (!run.blank && !(run.hasPictures && lines.length > 1)) return element("b", name.length <= LONGEST_UNBROKEN ? "name short" : "name", name);
  const picture = run.blank ? boardOf(name, run.blank) : element("span", "lines", lines.join("\n"));
  return Object.assign(picture, { role: "img", ariaLabel: name });
}

/** @param {import("./timeline.js").Timeline} timeline @param {number} entry */
export function stateOf(timeline, entry) {
  return stateByIndex(timeline, timeline.run.entries.state[entry]);
}

/** The second click of a double click is no new choice. @param {Element} target @param {(event: MouseEvent) => void} choose */
export function onChoice(target, choose) {
  target.addEventListener("click", (event) => event instanceof MouseEvent && (event.detail <= 1 || !isPredicting()) && choose(event));
}

function isPredicting() {
  return part("predict").ariaPressed === "true";
}

/** Its text stays `name`, so that it can be copied. @param {string} name @param {string} blank */
function boardOf(name, blank) {
  const words = name.split(" ");
  const kinds = { "/": "break", [blank]: "blank" };
  const board = element("span", "tiles", joined(words.map((word) => [element("span", kinds[word] ?? "tile", word)]), " "));
  board.style.setProperty("--columns", String(words.indexOf("/")));
  return board;
}

/** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes */
export function addShape(parent, tag, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(shape, attributes);
  shape.textContent = text;
  return parent.appendChild(shape);
}

/** It leaves alone those that are so already, which saves the browser work. @param {Element} shape @param {Record<string, string | number>} attributes */
export function setAttributes(shape, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (shape.getAttribute(name) !== String(value)) shape.setAttribute(name, String(value));
  }
}

/** @param {Element} shape @param {(string | false)[]} names */
export function setClasses(shape, names) {
  setAttributes(shape, { class: names.filter(Boolean).join(" ") });
}
