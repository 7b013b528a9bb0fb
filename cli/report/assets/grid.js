// The grid of submissions and tests, its filters, and the summaries around it.

const TESTS_PER_RANGE = 200;
const CELLS_PER_STEP = 2400; // more rows are added as the reader scrolls

const grid = byId("grid");
const [head, body] = [grid.tHead, grid.tBodies[0]];
const collator = new Intl.Collator(undefined, { numeric: true });
const verdictRank = (verdict) => Object.keys(GLYPHS).indexOf(verdict);
const outOfAll = (count) => `${count}/${overview.tests.length}`;
const usageColumn = (title, { used, format }) => ({
  title,
  class: "number wide",
  key: (row) => row[used],
  show: (row) => row.cells.length > 0 && format(row[used]),
});

const COLUMNS = [
  { title: "Submission", key: (row) => row.student, show: (row) => row.student },
  { title: "Verdict", key: (row) => verdictRank(row.verdict), show: (row) => badge(row.verdict) },
  overview.scored && { title: "Score", class: "number", key: (row) => row.score, show: (row) => row.scoreText },
  { title: "Passed", class: "number", key: (row) => row.passed, show: (row) => outOfAll(row.passed) },
  usageColumn("Time", MEASURES.time),
  usageColumn("Memory", MEASURES.memory),
].filter(Boolean);

const view = { verdicts: new Set(), failing: null, sort: COLUMNS[0], descending: false, tests: [], shown: [] };

// Failures first, and then the slowest.
function testColumn(test) {
  const weight = (cell) => (cell ? -(verdictRank(cell.verdict) * 1e12 + cell.cpu) : 1);
  return { test, title: overview.tests[test], key: (row) => weight(row.byTest[test]) };
}

function matches(row, words) {
  const text = `${row.student} ${row.path} ${row.language}`.normalize().toLowerCase();
  return (
    words.every((word) => text.includes(word)) &&
    (view.verdicts.size === 0 || view.verdicts.has(row.verdict)) &&
    (view.failing === null || (row.byTest[view.failing]?.verdict ?? "AC") !== "AC")
  );
}

function compareRows(a, b) {
  const [left, right] = [view.sort.key(a), view.sort.key(b)];
  return (typeof left === "string" ? collator.compare(left, right) : left - right) * (view.descending ? -1 : 1);
}

const columnAt = (index) => COLUMNS[index] ?? view.tests[index - COLUMNS.length];

function drawHead() {
  const heading = (column, kind, text) => {
    const label = element("span", { class: "clip" }, text);
    return element("th", { scope: "col", class: kind, title: `Sort by ${column.title}` }, label);
  };
  const shortName = (name) => name.replace(/^secret\//, "");
  const headings = [
    COLUMNS.map((column) => heading(column, column.class, column.title)),
    view.tests.map((column) => heading(column, "test", shortName(column.title))),
  ];
  setChildren(head, element("tr", {}, ...headings));
}

function drawRow(row) {
  const line = element("tr", {}, element("th", { scope: "row", class: "clip", title: row.path }, row.student));
  for (const column of COLUMNS.slice(1)) line.append(element("td", { class: column.class }, column.show(row)));
  for (const { test, title } of view.tests) {
    const run = row.byTest[test];
    const cell = line.appendChild(document.createElement("td"));
    cell.className = `cell ${run?.verdict ?? ""}${run?.borderline ? " borderline" : ""}`;
    cell.textContent = GLYPHS[run?.verdict] ?? "";
    cell.ariaLabel = run ? overview.verdicts[run.verdict] : "not run";
    if (run) cell.title = `${title}: ${run.verdict}, ${formatTime(run.cpu)}, ${formatMemory(run.memory)}`;
  }
  return line;
}

function addRows() {
  const drawn = body.rows.length;
  const step = Math.max(40, Math.ceil(CELLS_PER_STEP / (COLUMNS.length + view.tests.length)));
  fill(body, {}, view.shown.slice(drawn, drawn + step).map(drawRow));
  byId("more-rows").hidden = body.rows.length === view.shown.length;
}

function drawPlots() {
  for (const name of Object.keys(MEASURES)) drawPlot(byId(`${name}-plot`), view.shown, name);
}

function refresh() {
  const words = byId("search").value.normalize().toLowerCase().split(/\s+/);
  view.shown = rows.filter((row) => matches(row, words)).sort(compareRows);
  body.replaceChildren();
  byId("scroller").scrollTop = 0;
  drawPlots();
  addRows();
  for (const heading of head.rows[0].cells) {
    heading.ariaSort = columnAt(heading.cellIndex) !== view.sort ? null : view.descending ? "descending" : "ascending";
  }
  if (!grid.querySelector("[tabindex='0']")) head.rows[0].cells[0].tabIndex = 0;
  byId("shown").textContent = `Showing ${formatCount(view.shown.length)} of ${formatCount(rows.length)}`;
  byId("test-filter").hidden = view.failing === null;
  byId("test-filter").textContent = `Failed ${overview.tests[view.failing]} ×`;
}

function showTestsFrom(first) {
  const count = Math.min(TESTS_PER_RANGE, overview.tests.length - first);
  view.tests = Array.from({ length: count }, (_, offset) => testColumn(first + offset));
  byId("test-range").value = first;
  drawHead();
  refresh();
}

// The grid is one stop for the Tab key, and the arrows move within it.
function focusCell(cell) {
  grid.querySelector("[tabindex='0']")?.removeAttribute("tabindex");
  cell.tabIndex = 0;
  cell.focus();
}

function activate(cell) {
  focusCell(cell);
  const column = columnAt(cell.cellIndex);
  const row = view.shown[cell.parentElement.rowIndex - 1];
  if (!row) {
    view.descending = view.sort === column ? !view.descending : Boolean(column.class);
    view.sort = column;
    refresh();
  } else if (row.byTest[column.test]) {
    whenPoolLoaded(() => showRun(row, row.byTest[column.test]));
  } else {
    whenPoolLoaded(() => showSubmission(row));
  }
}

const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

function move(cell, [down, right]) {
  const nearest = (items, index) => items[Math.max(0, Math.min(index, items.length - 1))];
  const visible = (line) => [...line.cells].filter((other) => other.offsetWidth > 0);
  const line = cell.parentElement;
  if (line.rowIndex + down >= grid.rows.length) addRows();
  focusCell(nearest(visible(nearest(grid.rows, line.rowIndex + down)), visible(line).indexOf(cell) + right));
}

function onGridKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") activate(event.target);
  else if (event.key in MOVES) move(event.target, MOVES[event.key]);
  else return;
  event.preventDefault();
}

function filterByTest(test) {
  view.failing = view.failing === test ? null : test;
  for (const choice of byId("hardest").querySelectorAll("button")) {
    choice.ariaPressed = Number(choice.value) === view.failing;
  }
  showTestsFrom(test - (test % TESTS_PER_RANGE));
}

function drawHardest() {
  const failures = overview.tests.map((_, test) => ({ test, verdicts: [] }));
  for (const row of rows) for (const cell of row.failures) failures[cell.test].verdicts.push(cell.verdict);
  const hardest = failures.sort((a, b) => b.verdicts.length - a.verdicts.length).slice(0, 6);
  const items = hardest.filter(({ verdicts }) => verdicts.length > 0).map(({ test, verdicts }) => {
    const counts = Object.keys(GLYPHS).map((verdict) => [verdict, verdicts.filter((each) => each === verdict).length]);
    const parts = counts.filter(([, count]) => count > 0);
    const bars = parts.map(([verdict, count]) =>
      element("span", { class: verdict, style: `width:${(100 * count) / rows.length}%` }),
    );
    const title = `${overview.tests[test]}: ${parts.map(([verdict, count]) => `${count} ${verdict}`).join(", ")}`;
    const choice = button(
      { value: test, title, "aria-pressed": "false", onclick: () => filterByTest(test) },
      element("span", { class: "clip" }, overview.tests[test]),
      element("span", { class: "bar" }, bars),
      element("span", { class: "number" }, `${formatCount(verdicts.length)} failed`),
    );
    return element("li", {}, choice);
  });
  setChildren(byId("hardest"), items.length > 0 ? items : element("li", { class: "muted" }, "No test failed."));
}

function drawTotals() {
  const sum = (key) => rows.reduce((total, row) => total + key(row), 0);
  const totals = [
    ["submissions", formatCount(rows.length)],
    ["accepted", formatCount(sum((row) => row.verdict === "AC"))],
    overview.scored
      ? ["mean score", rounded(sum((row) => row.score) / rows.length)]
      : ["tests passed", formatShare(sum((row) => row.passed), rows.length * overview.tests.length)],
  ];
  const total = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  setChildren(byId("totals"), totals.map(total));
}

function verdictFilter(verdict) {
  const count = rows.filter((row) => row.verdict === verdict).length;
  const onclick = (event) => {
    if (!view.verdicts.delete(verdict)) view.verdicts.add(verdict);
    event.currentTarget.ariaPressed = view.verdicts.has(verdict);
    refresh();
  };
  const properties = { value: verdict, title: overview.verdicts[verdict], "aria-pressed": "false", onclick };
  return count > 0 && button(properties, badge(verdict), ` ${formatCount(count)}`);
}

function drawControls() {
  const verdicts = Object.keys(GLYPHS);
  setChildren(byId("verdicts"), verdicts.map(verdictFilter));
  const occurs = (verdict) => rows.some((row) => row.cells.some((cell) => cell.verdict === verdict));
  const key = (verdict) => element("span", {}, badge(verdict, GLYPHS[verdict]), ` ${overview.verdicts[verdict]}`);
  const borderline = rows.some((row) => row.cells.some((cell) => cell.borderline));
  setChildren(byId("legend"), verdicts.filter(occurs).map(key), borderline && "underlined: borderline on time");
  for (let first = 0; first < overview.tests.length; first += TESTS_PER_RANGE) {
    const last = Math.min(first + TESTS_PER_RANGE, overview.tests.length);
    byId("test-range").add(new Option(`Tests ${formatCount(first + 1)} to ${formatCount(last)}`, first));
  }
  byId("test-range").hidden = overview.tests.length <= TESTS_PER_RANGE;
}

function drawSkipped() {
  const line = ({ path, reason }) => element("tr", {}, element("td", {}, path), element("td", {}, reason));
  setChildren(byId("skipped").querySelector("tbody"), overview.skipped.map(line));
  byId("skipped").hidden = overview.skipped.length === 0;
}

function offerOtherTheme(current) {
  const other = current === "dark" ? "light" : "dark";
  byId("theme").textContent = other === "dark" ? "Dark" : "Light";
  byId("theme").onclick = () => offerOtherTheme((document.documentElement.dataset.theme = other));
}

grid.addEventListener("click", ({ target }) => target.closest("th, td") && activate(target.closest("th, td")));
grid.addEventListener("keydown", onGridKey);
byId("search").addEventListener("input", refresh);
byId("test-filter").addEventListener("click", () => filterByTest(view.failing));
byId("test-range").addEventListener("change", ({ target }) => showTestsFrom(Number(target.value)));
byId("more-rows").addEventListener("click", addRows);
byId("scroller").addEventListener("scroll", ({ target }) => {
  if (target.scrollHeight - target.scrollTop < 2 * target.clientHeight) addRows();
});
addEventListener("resize", drawPlots);

offerOtherTheme(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
drawTotals();
drawHardest();
drawControls();
drawSkipped();
showTestsFrom(0);
