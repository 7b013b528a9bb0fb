// The report's data, and the small tools that the other scripts build the page with.
// Everything from a submission goes into the page as a text node, never as markup.

const byId = (id) => document.getElementById(id);
const readData = (id) => JSON.parse(byId(id).textContent);

const GLYPHS = { AC: "✓", WA: "W", TLE: "T", MLE: "M", OLE: "O", RTE: "R", CE: "C", JE: "J" };
const overview = readData("overview-data");
const rows = readData("row-data").map(readRow);
let pool = null;
let awaitingPool = () => {};

// Times are microseconds, and memory is KiB.
function readCell([test, verdict, cpu, wall, memory, flags, details]) {
  return { test, verdict, cpu, wall, memory, borderline: (flags & 1) !== 0, stored: (flags & 2) !== 0, details };
}

function readRow(row) {
  const cells = row.cells.map(readCell);
  const most = (key) => cells.reduce((largest, cell) => Math.max(largest, cell[key]), 0);
  const byTest = [];
  for (const cell of cells) byTest[cell.test] = cell;
  const failures = cells.filter((cell) => cell.verdict !== "AC");
  const passed = cells.length - failures.length;
  return { ...row, cells, byTest, failures, passed, cpu: most("cpu"), memory: most("memory") };
}

// The details come last in the file, so the grid may be in use before they have been read.
function whenPoolLoaded(action) {
  if (awaitingPool) awaitingPool = action;
  else action();
}

function markPoolLoaded() {
  awaitingPool();
  awaitingPool = null;
}

function pooled(place) {
  pool ??= readData("pool-data");
  return pool[place];
}

// Properties that start with "on" are listeners; false and null children and properties are left out.
function fill(node, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child || child === 0) node.append(child);
  return node;
}

const element = (tag, properties = {}, ...children) => fill(document.createElement(tag), properties, children);
const button = (properties, ...children) => element("button", { type: "button", ...properties }, ...children);
const badge = (verdict, text = verdict) => element("span", { class: `badge ${verdict}` }, text);
const setChildren = (node, ...children) => node.replaceChildren(fill(new DocumentFragment(), {}, children));

const rounded = (value) => Number(value.toPrecision(3));
const formatCount = (count) => count.toLocaleString("en");
const formatShare = (used, limit) => `${Math.round((100 * used) / limit)}%`;

function formatTime(microseconds) {
  if (microseconds >= 999500) return `${rounded(microseconds / 1e6)} s`;
  return `${Number((microseconds / 1000).toFixed(microseconds < 10000 ? 1 : 0))} ms`;
}

function formatMemory(kib) {
  if (kib < 1) return `${kib * 1024} B`;
  return kib < 1024 ? `${rounded(kib)} KiB` : `${Number((kib / 1024).toFixed(1))} MiB`;
}

const MEASURES = {
  time: { used: "cpu", limit: "cpuLimit", format: formatTime },
  memory: { used: "memory", limit: "memoryLimit", format: formatMemory },
};
