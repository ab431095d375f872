"use strict";
// The user's words only ever enter the page through textContent.

const byId = (id) => document.getElementById(id);
const { pieces, readings } = JSON.parse(byId("data").textContent);
const LINE = 15, PADDING = 7, GAP = 10, RISE = 26, MARGIN = 16, SWING = 60;
const FONTS = { bold: "bold 13px Arial", plain: "13px Arial", faint: "11px Arial" };
const ruler = document.createElement("canvas").getContext("2d");
const spans = pieces.map((piece) => add(byId("text"), "span", piece));
let rank = 0, chosen = 0, boxes = [];

function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function draw(parent, tag, attributes) {
  const child = parent.appendChild(document.createElementNS(byId("tree").namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return child;
}

function measure(node) {
  const values = node.values.map((value) => [value, "plain"]);
  const lines = [[node.member, "faint"], [node.label, "bold"], ...values, [node.weight, "faint"]]
    .filter(([text]) => text);
  const width = lines.reduce((widest, [text, font]) => {
    ruler.font = FONTS[font];
    return Math.max(widest, ruler.measureText(text).width);
  }, 10);
  return { node, lines, width: width + 2 * PADDING, height: lines.length * LINE + PADDING, below: 0 };
}

// Parents come before their children, so two passes do what would take recursion.
function layOut(nodes) {
  const laid = nodes.map(measure), top = { below: 0, free: MARGIN, depth: -1 }, heights = [];
  const parentOf = (box) => laid[box.node.parent] ?? top;
  for (const box of [...laid].reverse()) {
    box.room = Math.max(box.width + GAP, box.below);
    parentOf(box).below += box.room;
  }
  for (const box of laid) {
    const parent = parentOf(box);
    box.x = parent.free + box.room / 2;
    box.free = box.x - box.below / 2;
    parent.free += box.room;
    box.depth = parent.depth + 1;
    heights[box.depth] = Math.max(heights[box.depth] ?? 0, box.height);
  }
  const rows = [MARGIN];
  for (const height of heights) rows.push(rows.at(-1) + height + RISE);
  for (const box of laid) box.y = rows[box.depth];
  return { laid, width: top.free + MARGIN, height: rows.at(-1) + SWING };
}

function drawEdges(tree, box) {
  const parent = boxes[box.node.parent], bend = box.y - RISE / 2;
  if (parent) {
    draw(tree, "path", { d: `M${parent.x} ${parent.y + parent.height}V${bend}H${box.x}V${box.y}` });
  }
  for (const [, number] of box.node.references) {
    const target = boxes[number], from = box.y + box.height, to = target.y + target.height;
    // Off the centre, where the edges of the tree run.
    const start = box.x - box.width / 4, end = target.x + target.width / 4;
    const low = Math.max(from, to) + SWING;
    draw(tree, "path", { class: "reference", d: `M${start} ${from}C${start} ${low} ${end} ${low} ${end} ${to}` });
  }
}

function drawBox(tree, box, number, differs) {
  const { x, y, width, height } = box;
  box.shape = draw(tree, "g", { class: `node ${box.node.kind}${differs ? " differs" : ""}` });
  draw(box.shape, "rect", { x: x - width / 2, y, width, height, rx: 6 });
  box.lines.forEach(([text, font], line) => {
    const look = { x, y: y + (line + 1) * LINE, class: font, style: `font: ${FONTS[font]}` };
    draw(box.shape, "text", look).textContent = text;
  });
  box.shape.addEventListener("click", () => choose(number));
  // Not mouseenter, which also fires when the keys scroll a node under a resting pointer.
  box.shape.addEventListener("mousemove", () => number === chosen || choose(number));
}

function signature(node, nodes) {
  const targets = node.references.map(([, number]) => [nodes[number].pieces, nodes[number].values]);
  return JSON.stringify([node.label, node.member, node.pieces, node.values, targets]);
}

function drawTree(nodes) {
  const tree = byId("tree"), { laid, width, height } = layOut(nodes);
  const best = new Set(readings[0].nodes.map((node) => signature(node, readings[0].nodes)));
  boxes = laid;
  tree.replaceChildren();
  tree.setAttribute("viewBox", `0 0 ${width} ${height}`);
  // It shrinks to fit while it stays legible, and scrolls after that.
  const fit = `min(100%, ${(99 * width) / height}cqh)`;
  tree.style.width = `clamp(${0.7 * width}px, ${fit}, ${width}px)`;
  const arrow = { id: "arrow", markerWidth: 9, markerHeight: 8, refX: 9, refY: 4, orient: "auto" };
  draw(draw(tree, "marker", arrow), "path", { d: "M0 0L9 4L0 8z" });
  for (const box of boxes) drawEdges(tree, box);
  boxes.forEach((box, number) => drawBox(tree, box, number, !best.has(signature(box.node, nodes))));
}

function light(node, targets) {
  const covers = ({ pieces }, number) => pieces !== null && pieces[0] <= number && number < pieces[1];
  spans.forEach((span, number) => {
    span.classList.toggle("lit", covers(node, number));
    span.classList.toggle("target", targets.some((target) => covers(target, number)));
  });
  const first = node.pieces && spans[node.pieces[0]];
  if (first) byId("text").scrollTop = first.offsetTop - 24;
}

function choose(number) {
  if (!boxes[number]) return;
  boxes[chosen]?.shape.classList.remove("chosen");
  chosen = number;
  const { node, shape } = boxes[number], nodeAt = (to) => boxes[to].node;
  shape.classList.add("chosen");
  light(node, node.references.map(([, to]) => nodeAt(to)));
  byId("name").textContent = node.label || node.values[0];
  byId("place").textContent = node.kind === "outside" ? "outside this reading" : node.place;
  byId("factors").replaceChildren();
  for (const cells of node.factors.length ? node.factors : [["", "No factors of its own."]]) {
    const row = add(byId("factors"), "tr");
    for (const cell of cells.filter(Boolean)) add(row, "td", cell);
  }
  byId("links").textContent = node.references
    .map(([member, to]) => [member, "\u2192", nodeAt(to).label, ...nodeAt(to).values].join(" "))
    .join("\n");
}

function reveal(number) {
  choose(number);
  const canvas = byId("canvas"), view = canvas.getBoundingClientRect();
  const box = boxes[chosen].shape.getBoundingClientRect();
  // Not scrollIntoView, which would also scroll a notebook around this page.
  if (box.left < view.left || box.right > view.right) canvas.scrollLeft += box.left - view.left - view.width / 2;
  if (box.top < view.top || box.bottom > view.bottom) canvas.scrollTop += box.top - view.top - view.height / 2;
}

function show(number) {
  if (!readings[number]) return;
  rank = number;
  const { score, confidence, nodes, size } = readings[rank];
  const share = confidence === null ? "" : `, confidence ${Number((100 * confidence).toPrecision(3))}%`;
  byId("rank").textContent = `Reading ${rank + 1} of ${readings.length}`;
  byId("score").textContent = score + share;
  byId("previous").disabled = rank === 0;
  byId("next").disabled = rank === readings.length - 1;
  byId("note").textContent = [
    rank > 0 ? "A purple outline marks what the best reading does not have." : "",
    size > nodes.length ? `Only the first ${nodes.length} of ${size} nodes are drawn.` : "",
  ].join(" ");
  drawTree(nodes);
  reveal(0);
}

const KEYS = {
  ArrowLeft: () => show(rank - 1),
  ArrowRight: () => show(rank + 1),
  Home: () => show(0),
  End: () => show(readings.length - 1),
  ArrowUp: () => reveal(chosen - 1),
  ArrowDown: () => reveal(chosen + 1),
};
document.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
byId("previous").addEventListener("click", KEYS.ArrowLeft);
byId("next").addEventListener("click", KEYS.ArrowRight);
show(0);
