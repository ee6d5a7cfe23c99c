// Reads the dumps on the page, and draws what they describe. Their text reaches the page again only as text nodes.
//
// Anything that can be followed has a name: `v3` and `b2` in the IR, and `%5`, `slot0` and `mb2` (a machine block)
// from selection on. Selection's dump says which stands for which, and coalescing's which share a place.

/** @typedef {{ name: string, section: HTMLElement, lines: string[], isMachine: boolean }} Pass */
/** @typedef {{ web: string, register?: string, isRemade: boolean, segments: number[][] }} Range */

const TOKEN = /(@\S*|\.LBB\d+_\d+|%\d+\b|\b(?:v|b|slot|local)\d+\b)/;
const STEPS_PER_INSTRUCTION = 4;
/** The passes that are shown at first, if they changed anything. */
const UNFOLDED = ["read", "legalize", "select", "rewrite", "emit"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Pass[]} */
const passes = [];
for (const section of document.querySelectorAll("section")) {
  const name = section.dataset.pass ?? "";
  const lines = (section.querySelector("pre")?.textContent ?? "").split("\n");
  passes.push({ name, section, lines, isMachine: name === "select" || (passes.at(-1)?.isMachine ?? false) });
}

/** @param {string} name */
const linesOf = (name) => passes.find((pass) => pass.name === name)?.lines ?? [];

/** @param {string} token @param {Pass} pass */
function nameOf(token, pass) {
  return pass.isMachine ? token.replace(/^(b|\.LBB\d+_)/, "mb") : token;
}

// The text of the passes.

/** @param {Pass} pass @param {Pass | undefined} earlier the last pass that left the same kind of dump */
function showText(pass, earlier) {
  const known = new Set(earlier?.lines);
  const rows = document.createDocumentFragment();
  for (const line of pass.lines) {
    const row = rows.appendChild(document.createElement("div"));
    row.classList.toggle("changed", earlier !== undefined && !known.has(line));
    line.split(TOKEN).forEach((part, index) => {
      if (index % 2 === 0 || part.startsWith("@")) return row.append(part);
      const token = row.appendChild(document.createElement("span"));
      token.textContent = part;
      token.dataset.name = line.slice(0, line.lastIndexOf(part)).endsWith(" stands for ") ? part : nameOf(part, pass);
    });
  }
  pass.section.querySelector("pre")?.replaceChildren(rows);
  const isSame = earlier?.lines.join("\n") === pass.lines.join("\n");
  pass.section.classList.toggle("same", isSame);
  pass.section.classList.toggle("folded", isSame || !UNFOLDED.includes(pass.name));
  pass.section.querySelector("h2")?.addEventListener("click", () => pass.section.classList.toggle("folded"));
}

/** @param {Pass} pass */
function kindOf(pass) {
  if (pass.name === "emit") return "text";
  if (!pass.lines[0].startsWith("function ")) return "ranges";
  return pass.isMachine ? "machine" : "ir";
}

// Drawing.

/** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes */
function draw(parent, tag, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.textContent = text;
  return shape;
}

/** The blocks of a dump, in order. @param {string[]} lines */
function blocksOf(lines) {
  /** @type {Map<string, { targets: string[], instructions: number }>} */
  const blocks = new Map();
  let block;
  for (const line of lines) {
    const label = /^b\d+/.exec(line);
    if (label) blocks.set(label[0], (block = { targets: /** @type {string[]} */ ([]), instructions: 0 }));
    else if (line === "}") break;
    else if (block) {
      const edges = /^ {8}-> (.*)|^ {4}\S.* -> (b\d+.*)/.exec(line);
      for (const target of (edges?.[1] ?? edges?.[2] ?? "").matchAll(/(?:^|, )(b\d+)/g)) block.targets.push(target[1]);
      if (!edges?.[1]) block.instructions += 1;
    }
  }
  return blocks;
}

/** Puts each block below all that lead to it, loops aside. @param {ReturnType<typeof blocksOf>} blocks */
function rowsOf(blocks) {
  const targetsOf = (/** @type {string} */ name) => (blocks.get(name)?.targets ?? []).filter((to) => blocks.has(to));
  const [seen, finished] = [new Set(), /** @type {string[]} */ ([])];
  for (const root of blocks.keys()) {
    const path = seen.has(root) ? [] : [{ name: root, left: targetsOf(root) }];
    seen.add(root);
    for (let top; (top = path.at(-1)); ) {
      const next = top.left.pop();
      if (next === undefined) {
        finished.push(top.name);
        path.pop();
      } else if (!seen.has(next)) {
        seen.add(next);
        path.push({ name: next, left: targetsOf(next) });
      }
    }
  }
  const [depths, placed, rows] = [new Map(), new Set(), /** @type {string[][]} */ ([])];
  for (const name of finished.reverse()) {
    const depth = depths.get(name) ?? 0;
    placed.add(name);
    (rows[depth] ??= []).push(name);
    for (const to of targetsOf(name)) if (!placed.has(to)) depths.set(to, Math.max(depths.get(to) ?? 0, depth + 1));
  }
  return rows;
}

/** @param {Pass} pass */
function drawGraph(pass) {
  const [WIDTH, HEIGHT, ACROSS, DOWN, MARGIN] = [44, 18, 64, 40, 90];
  const blocks = blocksOf(pass.lines);
  const rows = rowsOf(blocks);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 1) * ACROSS + 2 * MARGIN;
  byId("graph").replaceChildren();
  const svg = draw(byId("graph"), "svg", { width, height: rows.length * DOWN + 8 });
  const arrow = { id: "arrow", markerWidth: 6, markerHeight: 6, refX: 6, refY: 3, orient: "auto" };
  draw(draw(svg, "marker", arrow), "path", { d: "M0 0 6 3 0 6z" });

  const centres = new Map();
  rows.forEach((row, depth) => {
    row.forEach((name, at) => centres.set(name, [width / 2 + (at - (row.length - 1) / 2) * ACROSS, (depth + 0.6) * DOWN]));
  });
  for (const [name, { targets }] of blocks) {
    for (const target of new Set(targets.filter((to) => blocks.has(to)))) {
      const [[x, y], [toX, toY]] = [centres.get(name), centres.get(target)];
      const isBack = toY <= y;
      // An edge that passes other rows goes round them: forwards on the left, and backwards on the right.
      const side = (isBack ? WIDTH : -WIDTH) / 2;
      const bend = Math.sign(side) * Math.min(MARGIN + WIDTH / 2, 36 + Math.abs(toY - y) / 2.5);
      const d =
        isBack || toY - y > 1.5 * DOWN
          ? `M${x + side} ${y + 3}C${x + side + bend} ${y + 10} ${toX + side + bend} ${toY - 10} ${toX + side} ${toY - 3}`
          : `M${x} ${y + HEIGHT / 2}L${toX + (x - toX) / 6} ${toY - HEIGHT / 2}`;
      draw(svg, "path", { class: isBack ? "edge back" : "edge", d });
    }
  }
  for (const [name, [x, y]] of centres) {
    const block = draw(svg, "g", { class: "block", "data-name": nameOf(name, pass) });
    draw(block, "rect", { x: x - WIDTH / 2, y: y - HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: 4 });
    draw(block, "text", { x, y }, name);
  }
}

/** @param {string} pass @returns {Range[]} */
function rangesOf(pass) {
  return linesOf(pass).flatMap((line) => {
    const web = /^range\d+ of (%\d+)/.exec(line)?.[1];
    const segments = [...line.matchAll(/ (\d+)\.\.(\d+)/g)].map((found) => [Number(found[1]), Number(found[2])]);
    return web ? [{ web, register: /, in (\S+)/.exec(line)?.[1], isRemade: line.includes("remade"), segments }] : [];
  });
}

function drawChart() {
  const [LEFT, TOP, ROW, LEAST_STEP] = [52, 18, 17, 2];
  const webs = rangesOf("coalesce").sort((one, other) => one.segments[0][0] - other.segments[0][0]);
  if (webs.length === 0) {
    const note = byId("chart").appendChild(document.createElement("p"));
    note.textContent = "There are no intervals: they are found only at -O1 and above, in a function with values.";
    return;
  }
  const blocks = [...blocksOf(linesOf("select"))];
  const length = blocks.reduce((sum, [, block]) => sum + block.instructions * STEPS_PER_INSTRUCTION, 0);
  const step = Math.max(LEAST_STEP, (byId("chart").clientWidth - LEFT - 24) / length);
  const [width, height] = [LEFT + length * step + 4, TOP + webs.length * ROW + 4];
  const svg = draw(byId("chart"), "svg", { width, height });

  let left = LEFT;
  blocks.forEach(([name, { instructions }], index) => {
    const width = instructions * STEPS_PER_INSTRUCTION * step;
    if (index % 2 === 0) draw(svg, "rect", { class: "band", x: left, width, height });
    if (width > 7 * name.length) draw(svg, "text", { x: left + 2, y: TOP / 2, "data-name": `m${name}` }, name);
    left += width;
  });

  const assigned = Map.groupBy(rangesOf("assign").filter((range) => range.register), (range) => range.web);
  const registers = [...new Set([...assigned.values()].flat().map((range) => range.register))].sort();
  webs.forEach(({ web, segments, isRemade }, index) => {
    const row = draw(svg, "g", { class: "row", "data-name": web, transform: `translate(0 ${TOP + index * ROW})` });
    draw(row, "rect", { class: "ground", width, height: ROW });
    draw(row, "text", { x: 6, y: ROW / 2 }, web);
    const across = (/** @type {number[]} */ [start, end]) => ({ x: LEFT + start * step, width: (end - start) * step });
    // Wherever no register covers it, the value is on the stack or is made again.
    for (const segment of segments) draw(row, "rect", { class: isRemade ? "remade" : "spilled", ...across(segment), y: 6, height: 5 });
    const pieces = (assigned.get(web) ?? []).flatMap(({ register = "", segments }) => segments.map((at) => ({ register, at })));
    for (const { register, at } of pieces) {
      const [bar, { x, width }] = [draw(row, "g", { class: "bar" }), across(at)];
      draw(bar, "title", {}, `${web} in ${register}`);
      draw(bar, "rect", { x, width, y: 2, height: ROW - 4, fill: `hsl(${200 + 137.5 * registers.indexOf(register)} 65% 76%)` });
      if (width > 7 * register.length) draw(bar, "text", { x: x + width / 2, y: ROW / 2 }, register);
    }
    for (const point of new Set(pieces.flatMap((piece) => piece.at))) {
      const isInside = segments.some(([start, end]) => start < point && point < end);
      if (isInside) draw(row, "rect", { class: "split", x: LEFT + point * step - 1, width: 2, height: ROW });
    }
  });
}

// Following a name.

/** @type {Map<string, string[]>} */
const links = new Map();
for (const line of [...linesOf("select"), ...linesOf("coalesce")]) {
  const [, one, other] = /^(%\d+|b\d+) (?:stands for|joins) (\S+)$/.exec(line) ?? [];
  if (!one) continue;
  const machine = one.replace("b", "mb");
  for (const [from, to] of [[machine, other], [other, machine]]) links.set(from, [...(links.get(from) ?? []), to]);
}

let followed = new Set(/** @type {string[]} */ ([]));

function highlight() {
  for (const element of document.querySelectorAll("[data-name]")) {
    element.classList.toggle("followed", followed.has(element.getAttribute("data-name") ?? ""));
  }
}

/** @param {string} name @param {Element | null} origin what was clicked, which must not move */
function follow(name, origin) {
  followed = new Set(followed.has(name) ? [] : [name]);
  for (const member of followed) for (const next of links.get(member) ?? []) followed.add(next);
  const names = [...followed].map((member) => member.replace(/^mb(\d+)$/, "b$1 of the machine code"));
  byId("following").textContent = names.length > 0 ? `Following ${names.join(", ")}` : "";
  highlight();
  for (const pane of document.querySelectorAll("pre, figure > div")) {
    const first = pane.contains(origin) ? undefined : pane.querySelector(".followed")?.getBoundingClientRect();
    const view = pane.getBoundingClientRect();
    if (first && (first.top < view.top || first.bottom > view.bottom)) pane.scrollTop += first.top - view.top - view.height / 3;
  }
}

passes.forEach((pass, index) => showText(pass, passes.slice(0, index).findLast((other) => kindOf(other) === kindOf(pass))));
const graphs = passes.filter((pass) => ["ir", "machine"].includes(kindOf(pass)));
const stage = /** @type {HTMLSelectElement} */ (byId("stage"));
stage.append(...graphs.map(({ name }) => new Option(name, name, false, name === "select")));
stage.addEventListener("change", () => {
  drawGraph(graphs[stage.selectedIndex]);
  highlight();
});
drawGraph(graphs[stage.selectedIndex]);
drawChart();
document.addEventListener("click", ({ target }) => {
  const named = target instanceof Element ? target.closest("[data-name]") : null;
  if (named) follow(named.getAttribute("data-name") ?? "", named);
});
if (location.hash) follow(location.hash.slice(1), null);
