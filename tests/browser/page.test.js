// Steps through pages in headless Chromium, and compares them with what the engine prints.
// SCN names the binary, CHROMIUM the browser, and SCREENSHOTS a folder to put pictures in.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "scn-page-"));
let browser;

function scn(...words) {
  return execFileSync(process.env.SCN ?? join(root, "target/debug/scn"), words, { cwd: root, encoding: "utf8" });
}

function scenarioFile(text) {
  writeFileSync(join(scratch, "a.scn"), text);
  return join(scratch, "a.scn");
}

before(async () => {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
});

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

function onPage(file, visit, colorScheme) {
  const url = pathToFileURL(join(scratch, "page.html")).href;
  scn("run", file, "--html", fileURLToPath(url));
  return visitPage(url, visit, colorScheme);
}

async function visitPage(url, visit, colorScheme = "light") {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, colorScheme });
  const problems = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url() === url || problems.push(`fetched ${request.url()}`));
  await page.goto(url);
  await visit(page);
  await page.close();
  assert.deepEqual(problems, []);
}

async function textOf(page, selector) {
  return (await page.textContent(selector)).replaceAll("\u00a0", " ");
}

async function goTo(page, step, run) {
  if (run) await page.selectOption("#runs", { label: run });
  await page.locator("#slider").fill(String(step));
}

function childrenOn(page) {
  return page.$$eval("#children tr", (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.replaceAll("\u00a0", " ")).join(" ")));
}

/** Waits for the picture to be laid out anew. */
async function resize(page, width, height) {
  await page.setViewportSize({ width, height });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

function overflowOf(page) {
  return page.$eval("#view", (view) => Math.max(view.scrollWidth - view.clientWidth, view.scrollHeight - view.clientHeight));
}

async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

function frontierOn(page) {
  const cells = (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent));
  return page.$$eval("#frontier tr", cells).then((rows) => rows.map(([, state, g, h, f]) => `${state} [${g}+${h}=${f}]`).join(", "));
}

for (const [file, run, cost] of [["hill", "ramp", 8], ["windy_puzzle", "windy 8-puzzle", 21], ["graphs/romania", "Romania / A*", 418]]) {
  test(`every step of ${run} has the engine's numbers`, async () => {
    const path = `scenarios/${file}.scn`;
    const table = scn("run", path, "--filter", run, "--show", "frontier");
    const steps = [...table.matchAll(/^ *([1-9]\d*) {2}(.+?) \[(\d+)\+(\d+)=(\d+)\] +(.*)$/gm)];
    assert.equal(steps.length, Number(table.match(/expanded: (\d+)/)[1]));
    await onPage(path, async (page) => {
      await page.selectOption("#runs", { label: run });
      for (const [, number, state, g, h, f, frontier] of steps) {
        await page.keyboard.press("ArrowRight");
        assert.equal(await page.textContent("#heading"), `Step ${number}: ${number} expanded`);
        assert.ok((await page.textContent("#why")).replaceAll("\u00a0", " ").includes(`${state} with f = ${g} + ${h} = ${f} comes next`));
        assert.equal(await frontierOn(page), frontier);
        if (number === "5") await screenshot(page, file);
      }
      assert.match(await page.textContent("#result"), new RegExp(`costs ${cost}\\. Expanded ${steps.length},`));
    });
  });
}

test("the controls play, pause, step and slide", () =>
  onPage("scenarios/windy_puzzle.scn", async (page) => {
    const position = () => page.textContent("#position");
    await page.locator("#slider").fill("4");
    assert.match(await page.textContent("#why"), /they tie on f, and fifo takes the older/);
    await page.click("#back");
    assert.equal(await position(), "3 / 13");
    await page.selectOption("#speed", "1");
    await page.click("#play");
    assert.equal(await page.textContent("#play"), "Pause");
    await page.keyboard.press("Space");
    assert.equal(await page.textContent("#play"), "Play");
    await page.selectOption("#speed", "100");
    await page.click("#play");
    await page.waitForFunction(() => document.getElementById("position").textContent === "13 / 13");
    await page.keyboard.press("Home");
    assert.equal(await position(), "0 / 13");
  }));

test("a click on a node or a cell shows its numbers and its path", async () => {
  await onPage("scenarios/graphs/romania.scn", async (page) => {
    await page.keyboard.press("End");
    await page.locator(".node", { hasText: "Fagaras" }).click();
    assert.match(await page.textContent("#numbers"), /g = 239, h = 176, f = 415/);
    assert.equal(await page.textContent("#route"), "Path: Arad → Sibiu → Fagaras");
    await screenshot(page, "romania-dark");
  }, "dark");
  await onPage("scenarios/hill.scn", async (page) => {
    await page.keyboard.press("End");
    const { width, height } = await page.locator("canvas").boundingBox();
    await page.click("canvas", { position: { x: width * 0.3, y: height * 0.5 } });
    assert.match(await page.textContent("#numbers"), /g = 3, h = 1, f = 4/);
    assert.equal(await page.textContent("#route"), "Path: (0, 2) → (1, 2)");
    await screenshot(page, "hill-dark");
  }, "dark");
});

test("it follows the system's theme, and the button changes it", () =>
  onPage("scenarios/hill.scn", async (page) => {
    const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
    assert.ok((await brightness()) < 50);
    await page.click("#theme");
    assert.ok((await brightness()) > 200);
  }, "dark"));

test("names stay text", () => {
  const name = "</script><img src=x onerror=alert(1)>";
  return onPage(scenarioFile(`scenario "${name}" { graph { "${name}" -> G }; start "${name}"; goal G; heuristic 0 }`), async (page) => {
    await page.keyboard.press("ArrowRight");
    assert.deepEqual([await page.textContent("#chosen"), await page.textContent("#runs"), await page.locator("img").count()], [name, name, 0]);
  });
});

test("a long search is whole at 100,000 expansions, and cut past the limit", () => {
  const cases = `case "whole" { grid width 400 height 250; goal (399, 249) }; case "cut" { grid width 500 height 500; goal (499, 499) }`;
  return onPage(scenarioFile(`scenario "open" { start (0, 0); heuristic manhattan; ${cases} }`), async (page) => {
    await page.keyboard.press("End");
    assert.match(await page.textContent("#result"), /Expanded 100000,/);
    await page.selectOption("#runs", { label: "open / cut" });
    assert.match(await page.textContent("#remark"), /the first 200000 expansions/);
  });
});

test("clicks on a cell go through the states that it holds", () =>
  onPage("scenarios/robots/pacman_corners.scn", async (page) => {
    await page.keyboard.press("End");
    assert.match(await page.textContent("#remark"), /several states/);
    const { width, height } = await page.locator("canvas").boundingBox();
    const states = new Set();
    for (let click = 0; click < 3; click++) {
      await page.locator("canvas").click({ position: { x: (4.5 * width) / 8, y: (2.5 * height) / 8 } });
      states.add(await page.textContent("#chosen"));
    }
    assert.equal(states.size, 3);
    assert.ok([...states].every((state) => state.startsWith("(4, 2), remaining = ")));
  }));

test("each round of IDA* is announced with its bound", () =>
  onPage("scenarios/sliding/korf_12.scn", async (page) => {
    await goTo(page, 22);
    assert.match(await textOf(page, "#why"), /bound of 35/);
    assert.equal(await textOf(page, "#round"), "");
    await goTo(page, 23);
    assert.match(await textOf(page, "#round"), /^Round 2 begins, with a bound of 37/);
    assert.doesNotMatch((await childrenOn(page)).join(), /bound of 35/);
    await goTo(page, 150);
    const [text, pill] = await Promise.all(["text", "rect"].map((shape) => page.locator(`.taken .badge ${shape}`).boundingBox()));
    assert.ok(text.width < pill.width);
    assert.ok(await page.isDisabled("#predict"));
  }));

test("a round of iterative deepening says its limit", () =>
  onPage(scenarioFile(`scenario "a" { grid "S.G"; search iterative_deepening }`), async (page) => {
    await goTo(page, 1);
    assert.equal(await textOf(page, "#offspring"), "It is at the depth limit, so it gets no children.");
    await goTo(page, 2);
    assert.equal(await textOf(page, "#round"), "Round 2 begins, with a depth limit of 1.");
  }));

test("a reopened cell shows its new entry", () => {
  const rules = `cost to.value; duplicates reopen; heuristic { here == (1, 0) => 9, else => 0 }`;
  return onPage(scenarioFile(`scenario "a" { grid "11199\\n11199"; start (0, 0); goal (4, 0); ${rules} }`), async (page) => {
    await goTo(page, 6);
    assert.ok((await childrenOn(page)).includes("east (2, 0) reopened with g = 2; expanded with g = 4"));
    const { width, height } = await page.locator("canvas").boundingBox();
    await page.click("canvas", { position: { x: width * 0.5, y: height * 0.25 } });
    assert.match(await textOf(page, "#numbers"), /f = 2, depth 2; waiting/);
    assert.equal(await textOf(page, "#route"), "Path: (0, 0) → (1, 0) → (2, 0)");
  });
});

test("Back returns to the run that was picked, and the speed is kept", () =>
  onPage("scenarios/hill.scn", async (page) => {
    await page.selectOption("#speed", "100");
    await page.selectOption("#runs", { label: "ramp" });
    assert.equal(await page.inputValue("#speed"), "100");
    await page.goto("about:blank");
    await page.goBack();
    assert.deepEqual([await page.inputValue("#runs"), await textOf(page, "#position")], ["2", "0 / 13"]);
  }));

test("every child has its fate, and a dropped copy its name", async () => {
  await onPage("scenarios/graphs/reopening.scn", async (page) => {
    await goTo(page, 2);
    assert.deepEqual(await childrenOn(page), ["to D added with g = 11; also waiting with g = 10"]);
    await goTo(page, 3);
    assert.deepEqual(await childrenOn(page), ["to C refused with g = 6; expanded with g = 8"]);
    await goTo(page, 3, "reopening / when cheaper");
    assert.deepEqual(await childrenOn(page), ["to C reopened with g = 6; expanded with g = 8"]);
    await goTo(page, 4);
    assert.deepEqual(await childrenOn(page), ["to D replaces the entry with g = 10, as it has g = 9"]);
    for (const key of ["struck out", "order of expansion", "bar"]) assert.ok(await page.locator("#legend li", { hasText: key }).isVisible());
  });
  await onPage(scenarioFile(`scenario "a" { graph { S -> A: 3; S -> B; B -> A; A -> G: 9 }; start S; goal G; heuristic 0 }`), async (page) => {
    await goTo(page, 4);
    assert.match(await textOf(page, "#why"), /^First a copy of A with f = 3 \+ 0 = 3 is dropped/);
  });
});

for (const duplicates of ["skip_expanded", "skip_when_taken", "keep_first", "replace_in_place", "reached", "allow except path"]) {
  test(`under ${duplicates}, the steps list as many children as were generated`, () => {
    const file = scenarioFile(`scenario "a" { grid "151\\n119"; start (0, 0); goal (2, 1); cost to.value; heuristic 0; duplicates ${duplicates} }`);
    return onPage(file, async (page) => {
      let listed = 0;
      for (let steps = Number(await page.getAttribute("#slider", "max")); steps > 0; steps--) {
        await page.keyboard.press("ArrowRight");
        listed += (await childrenOn(page)).length;
      }
      assert.equal(listed, Number(scn("run", file).match(/generated: (\d+)/)[1]));
    });
  });
}

test("the measure that decides is the one that is stated", () =>
  onPage("scenarios/graphs/romania.scn", async (page) => {
    await goTo(page, 2, "Romania / uniform cost");
    assert.equal(await textOf(page, "#why"), "Zerind with g = 75 comes next, ahead of Timisoara with g = 118: it has the lower g.");
    assert.equal(await textOf(page, "#columns th:last-child"), "g");
    assert.match(await textOf(page, ".node.rival"), /Timisoara/);
    await goTo(page, 2, "Romania / greedy");
    assert.match(await textOf(page, "#why"), /^Sibiu with h = 253 comes next, ahead of Timisoara with h = 329/);
  }));

test("it tells of the goal, of parity and of the move order, and draws boards", async () => {
  await onPage("scenarios/hill.scn", async (page) => {
    await goTo(page, 8, "ramp");
    assert.match(await textOf(page, "#goal"), /^It is a goal.*after_ties the search goes on/);
    await page.keyboard.press("End");
    assert.match(await textOf(page, "#goal"), /taken at step 8.*Now it ends: the next entry has f = 9/);
  });
  await onPage("scenarios/sliding/unsolvable_puzzle.scn", async (page) => assert.match(await textOf(page, "#hopeless"), /differ in parity/));
  await onPage("scenarios/windy_puzzle.scn", async (page) => {
    await goTo(page, 4);
    assert.match(await textOf(page, "#why"), /earlier in the move order: west comes before south/);
    assert.deepEqual(await Promise.all(["#why", "#route", "#frontier"].map((id) => page.locator(`${id} .tiles`).count())), [2, 4, 6]);
  });
});

test("the keyboard chooses rows and states, scrolls a tree, and presses buttons", () =>
  onPage("scenarios/sliding/korf_12.scn", async (page) => {
    await page.focus("#runs");
    await page.selectOption("#runs", { index: 1 });
    await page.keyboard.press("Space");
    assert.equal(await textOf(page, "#play"), "Pause");
    await goTo(page, 200);
    await page.focus("#next");
    await page.keyboard.press("Space");
    assert.deepEqual([await textOf(page, "#position"), await textOf(page, "#play")], ["201 / 500", "Play"]);
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    assert.equal(await textOf(page, "#chosen"), await textOf(page, "#frontier tr:nth-child(2) td:nth-child(2)"));
    await page.focus("#view");
    const chosen = await textOf(page, "#chosen");
    await page.keyboard.press("Enter");
    assert.notEqual(await textOf(page, "#chosen"), chosen);
    await page.$eval("#view", (view) => (view.scrollLeft = 0));
    await page.keyboard.press("ArrowRight");
    await page.waitForFunction(() => document.getElementById("view").scrollLeft > 0);
    assert.equal(await textOf(page, "#position"), "201 / 500");
    await page.selectOption("#scale", "fit");
    assert.equal(await overflowOf(page), 0);
  }));

test("a large zoom follows the current cell, and fit fits", () =>
  onPage(scenarioFile(`scenario "a" { grid width 250 height 250; start (200, 220); goal (249, 249); heuristic manhattan }`), async (page) => {
    assert.equal(await overflowOf(page), 0);
    await page.selectOption("#scale", "full");
    for (const [key, cell] of [["Home", [200, 220]], ["End", [249, 249]]]) {
      await page.keyboard.press(key);
      const [view, canvas] = await Promise.all(["#view", "canvas"].map((selector) => page.locator(selector).boundingBox()));
      const [x, y] = [canvas.x + (canvas.width * (cell[0] + 0.5)) / 250 - view.x, canvas.y + (canvas.height * (cell[1] + 0.5)) / 250 - view.y];
      assert.ok(canvas.width > 3 * view.width && x > 0 && x < view.width && y > 0 && y < view.height, `${x}, ${y}`);
    }
  }));

for (const file of ["hill", "windy_puzzle", "graphs/romania", "robots/fuel", "riddles/water_jugs"]) {
  test(`${file} has its picture, its sentence and its frontier in a window of any size`, () =>
    onPage(`scenarios/${file}.scn`, async (page) => {
      await goTo(page, 3);
      for (const [width, height] of [[844, 340], [853, 480], [390, 720], [1280, 720], [1920, 1080]]) {
        await resize(page, width, height);
        const boxes = ["#view", "#why", "#story", "#frontier tr >> nth=0", "#rows", "footer"].map((id) => page.locator(id).boundingBox());
        const [view, why, story, row, rows, footer] = await Promise.all(boxes);
        const bottom = (box) => box.y + box.height;
        assert.ok(view.height > 150 && bottom(footer) <= height && footer.width <= width, `${width} by ${height}`);
        assert.ok(bottom(why) <= bottom(story) && bottom(story) <= footer.y && bottom(row) <= bottom(rows) && bottom(rows) <= footer.y, `${width} by ${height}`);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        await screenshot(page, `${file.replace("/", "-")}-${width}`);
      }
    }));
}

test("declared moves are named, off a map and on one", async () => {
  await onPage("scenarios/riddles/water_jugs.scn", async (page) => {
    await goTo(page, 1);
    assert.equal((await childrenOn(page))[0], "fill(0) water = [3, 0] added with g = 1");
  });
  await onPage("scenarios/assignments/tank.scn", async (page) => {
    await goTo(page, 1);
    assert.equal((await childrenOn(page))[0], "east (1, 0), fuel = 4 added with g = 1, f = 8");
  });
});

test("a prediction is right or wrong, with the reason", () =>
  onPage("scenarios/graphs/romania.scn", async (page) => {
    const guess = async (town) => {
      await page.locator("#frontier tr", { hasText: town }).click();
      return textOf(page, "#verdict");
    };
    await goTo(page, 1);
    await page.click("#predict");
    assert.deepEqual(await page.locator("#frontier .name").allTextContents(), ["Zerind", "Sibiu", "Timisoara"]);
    assert.equal(await guess("Zerind"), "No. Sibiu with f = 140 + 253 = 393 comes ahead of Zerind with f = 75 + 374 = 449: it has the lower f.");
    assert.equal(await page.locator(".rival.node").count(), 0);
    assert.equal(await guess("Rimnicu"), "Right.");
    assert.match(await textOf(page, "#question"), /1 of 2 right/);
    assert.equal(await textOf(page, "#position"), "3 / 6");
  }));

test("a prediction is answered once, and its score begins again", () =>
  onPage("scenarios/graphs/romania.scn", async (page) => {
    await goTo(page, 1);
    await page.click("#predict");
    assert.doesNotMatch(await textOf(page, "#why"), /Timisoara|Sibiu/);
    await page.locator("#frontier tr", { hasText: "Sibiu" }).dblclick();
    assert.equal(await textOf(page, "#position"), "2 / 6");
    assert.match(await textOf(page, "#question"), /1 of 1 right/);
    assert.doesNotMatch(await textOf(page, "#why"), /Timisoara/);
    await page.keyboard.press("Home");
    assert.doesNotMatch(await textOf(page, "#question"), /of 1 right/);
    await page.keyboard.press("End");
    await page.click("#predict");
    assert.equal(await textOf(page, "#position"), "6 / 6");
  }));

test("a prediction of the right state at another depth is wrong", () =>
  onPage(scenarioFile(`scenario "a" { graph { S -> A; S -> B: 2; A -> B; B -> G }; start S; goal G; heuristic 0; duplicates allow }`), async (page) => {
    await goTo(page, 2);
    await page.click("#predict");
    await page.locator("#frontier tr").nth(1).click();
    assert.match(await textOf(page, "#verdict"), /^No\./);
  }));

test("a child that IDA* cuts off is beyond the bound", () =>
  onPage("scenarios/sliding/korf_12.scn", async (page) => {
    for (let step = 1; step < 60; step++) {
      await goTo(page, step);
      const [, bound, f] = (await textOf(page, "#why")).match(/within the bound of (\d+).*?f = (?:\d+ \+ \d+ = )?(\d+)/i) ?? [];
      assert.ok(bound === undefined || Number(f) <= Number(bound), `step ${step}`);
    }
    await goTo(page, 1);
    assert.match((await childrenOn(page)).join(), /beyond the bound of 35/);
  }));

test("Sokoban's boxes are drawn where they are, beside the board of `show`", () =>
  onPage("scenarios/robots/sokoban.scn", async (page) => {
    const board = () => textOf(page, "#chosen .lines");
    await goTo(page, 1);
    const first = await board();
    await page.keyboard.press("End");
    assert.notEqual(await board(), first);
    await screenshot(page, "sokoban");
  }));

test("Rush Hour has whole labels and 500 expansions", () =>
  onPage("scenarios/riddles/rush_hour.scn", async (page) => {
    await goTo(page, 3);
    assert.doesNotMatch(await textOf(page, "#view"), /…/);
    await screenshot(page, "rush-hour");
    await page.keyboard.press("End");
    assert.match(await textOf(page, "#heading"), /500 expanded/);
  }));

test("on a phone, g, h and f can be read, and the details leave the map free", () =>
  onPage("scenarios/robots/fuel.scn", async (page) => {
    await resize(page, 360, 640);
    await goTo(page, 5);
    const last = await page.locator("#frontier tr >> nth=0 >> td >> nth=-1").boundingBox();
    assert.ok(last.x + last.width <= 360);
    await page.locator("canvas").click({ position: { x: 10, y: 10 } });
    const [map, details] = await Promise.all(["#view", "#numbers"].map((id) => page.locator(id).boundingBox()));
    assert.ok(details.y >= map.y + map.height);
    await screenshot(page, "phone");
  }));

/** The page of a program that prints `answer` and fails. */
function onStudentsPage(scenario, answer, visit) {
  const url = pathToFileURL(join(scratch, "page.html")).href;
  const grade = () => scn("grade", scenarioFile(scenario), "--html", fileURLToPath(url), "--", "echo", answer);
  assert.throws(grade, { status: 1 });
  return visitPage(url, visit);
}

const ROADS = "graph { S -> A: 4; S -> B; B -> A; A -> G: 2; B -> G: 9 }; start S; goal G; search uniform_cost";

test("a student's page opens at the first wrong step, and leads back to it", () =>
  onStudentsPage(`scenario "a" { ${ROADS}; output "{order}"; expect order == [S, B, A, G] }`, "S A B G", async (page) => {
    assert.match(await textOf(page, "#position"), /^2 \//);
    assert.match(await textOf(page, "#comparison"), /Your program: expands A.*The right search: expands B/);
    assert.match(await textOf(page, "#why"), /B with g = 1 comes next, ahead of A with g = 4/);
    assert.match(await textOf(page, ".node.yours"), /^A/);
    await screenshot(page, "student-step");
    await resize(page, 360, 640);
    await screenshot(page, "student-phone");
    await page.keyboard.press("End");
    await page.click("#return");
    assert.match(await textOf(page, "#position"), /^2 \//);
  }));

test("a student's path is set beside the right one", () => {
  const scenario = `scenario "a" { grid "1111\\n1991\\n1111"; start (0, 1); goal (3, 1); cost to.value; heuristic 0; output "{path}"; expect optimal }`;
  return onStudentsPage(scenario, "0,1 1,1 2,1 3,1", async (page) => {
    assert.match(await textOf(page, "#comparison"), /Your path: \(0, 1\) → \(1, 1\).*The right path: \(0, 1\) → \(0, 0\).*not optimal/);
    await screenshot(page, "student-path");
  });
});
