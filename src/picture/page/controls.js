// Connects the buttons, the keys, the theme and the page's address to the player, and starts it.
import { part } from "./elements.js";
import { focusRow } from "./frontier-list.js";
import { Player } from "./player.js";

const player = new Player(JSON.parse(part("data").textContent ?? ""));

/** @param {() => number} target */
function jump(target) {
  return () => {
    player.pause();
    player.goTo(target());
  };
}

/** By the button's id. @type {Record<string, () => void>} */
const actions = {
  first: jump(() => 0),
  back: jump(() => player.step - 1),
  play: () => (player.frame ? player.pause() : player.play()),
  next: jump(() => player.step + 1),
  last: jump(() => Infinity),
  return: jump(() => player.timeline.openingStep()),
  predict: () => player.togglePrediction(),
  theme: () => setTheme(undefined),
};

/** What a key does, or nothing if it is the browser's to handle. @param {KeyboardEvent} event */
function actionOf({ key, target, shiftKey }) {
  const focused = target instanceof HTMLElement ? target : document.body;
  if (focused.matches("#frontier tr") && (key === "Enter" || key === " ")) return () => focused.click();
  if (focused.id === "view" && key === "Enter") return () => player.chooseNeighbour(shiftKey ? -1 : 1);
  if (key === " ") return focused.matches("button, summary") ? undefined : actions.play;
  const isScroller = focused.matches("#view, #route, #story");
  if (key === "ArrowUp" || key === "ArrowDown") {
    return isScroller || focused.matches("select") ? undefined : () => focusRow(key === "ArrowUp" ? -1 : 1);
  }
  if (isScroller && focused.scrollWidth > focused.clientWidth && key.startsWith("Arrow")) return undefined;
  return { Home: actions.first, ArrowLeft: actions.back, ArrowRight: actions.next, End: actions.last }[key];
}

/** @param {boolean | undefined} isDark */
function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  player.layOut();
}

/** The address holds the run and the step, so that Back, a reload and a link all come to them. */
function openFromAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const whole = (/** @type {string} */ name) => Math.max(0, Math.floor(Number(wanted.get(name))) || 0);
  player.open(player.page.runs[whole("run") - 1] ? whole("run") - 1 : 0, wanted.has("step") ? whole("step") : undefined);
}

function keepAddress() {
  const hash = `#run=${Number(part("runs").value) + 1}&step=${player.step}`;
  // A browser allows only so many changes a second, and a sandboxed frame none.
  try {
    if (hash !== (location.hash || `#run=1&step=${player.timeline.openingStep()}`)) history.replaceState(null, "", hash);
  } catch {
    clearInterval(addressTimer);
  }
}

for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const action = event.altKey || event.ctrlKey || event.metaKey ? undefined : actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
// A click in a picture must leave the arrows stepping.
for (const id of ["view", "route"]) part(id).addEventListener("pointerup", () => part(id).blur());
part("slider").addEventListener("input", jump(() => Number(part("slider").value)));
part("runs").append(...player.page.runs.map((run, index) => new Option(run.name, String(index))));
part("runs").addEventListener("change", () => {
  player.open(Number(part("runs").value));
  keepAddress();
});
for (const id of ["speed", "scale"]) part(id).addEventListener("change", () => player.settled.add(id));
part("scale").addEventListener("change", () => player.layOut());
addEventListener("hashchange", openFromAddress);
const addressTimer = setInterval(keepAddress, 400);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
document.documentElement.classList.toggle("dark", prefersDark.matches);
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
// In a small window, an open legend would cover the picture.
const roomy = matchMedia("(min-width: 900px) and (min-height: 640px)");
const fitLegend = () => part("key").toggleAttribute("open", roomy.matches);
roomy.addEventListener("change", fitLegend);
fitLegend();
openFromAddress();
new ResizeObserver(() => player.layOut()).observe(part("view"), { box: "border-box" });
