// The panel that opens on one run or on one submission.

const dialog = byId("details");
const MOST_FAILURES_LISTED = 200;

function figure(title, ...content) {
  return element("figure", {}, element("figcaption", {}, title), element("pre", { tabindex: 0 }, ...content));
}

const textFigure = (title, place) => place > 0 && figure(title, pooled(place));

function excerptFigure(title, place) {
  const { before, token, after, size } = pooled(place);
  const mark = token !== null && element("mark", {}, token);
  return figure(`${title} · ${formatMemory(size / 1024)}`, before, mark, after);
}

function evidence(details) {
  if (details.omitted) {
    const advice = "The input and output were left out to keep this file small. Grade this submission alone for them.";
    return [element("p", { class: "why" }, advice)];
  }
  if (!details.input) return [];
  const outputs = () => [excerptFigure("Expected", details.expected), excerptFigure("Received", details.received)];
  return [
    excerptFigure("Input", details.input),
    textFigure("Transcript (< judge, > submission)", details.transcript) ||
      element("div", { class: "pair" }, outputs()),
    textFigure("Standard error", details.errors),
  ];
}

function explanation({ test, sentence, code }) {
  return [
    element("h3", {}, `What the sanitizers found on ${overview.tests[test]}`),
    element("p", { class: "why" }, sentence),
    code && figure("The line", code),
  ];
}

function usage(row, run) {
  return Object.values(MEASURES).map(({ used, limit, format }) => `${format(run[used])} of ${format(row[limit])}`);
}

const facts = (...parts) => element("p", { class: "muted" }, parts.flat().filter(Boolean).join(" · "));
const verdictLine = (verdict, rest = "") =>
  element("p", { class: "lead" }, badge(verdict), ` ${overview.verdicts[verdict]}${rest}`);

function listing(titles, lines) {
  const line = (tag, items) => element("tr", {}, items.map((item) => element(tag, {}, item)));
  return element("table", { class: "list" }, line("th", titles), lines.map((items) => line("td", items)));
}

function present(title, ...content) {
  byId("details-title").textContent = title;
  setChildren(byId("details-body"), ...content);
  if (!dialog.open) dialog.showModal();
  if (!dialog.contains(document.activeElement)) byId("close").focus();
  dialog.scrollTop = 0;
  for (const mark of dialog.querySelectorAll("mark")) mark.parentElement.scrollTop = mark.offsetTop - 80;
}

function showRun(row, cell) {
  const details = cell.details > 0 ? pooled(cell.details) : {};
  const step = (id, text, target) => {
    const onclick = () => {
      showRun(row, target);
      byId(id).focus();
    };
    return button({ id, disabled: !target, onclick }, text);
  };
  present(
    `${row.student} · ${overview.tests[cell.test]}`,
    verdictLine(cell.verdict),
    facts(
      usage(row, cell),
      `${formatTime(cell.wall)} on the clock`,
      "score" in details && `score ${details.score}`,
      "multiplier" in details && `${formatShare(details.multiplier, 1)} of the points`,
      cell.borderline && "borderline: the best of several runs",
      cell.stored && "stored by an earlier run",
    ),
    element("p", { class: "why" }, details.message),
    details.teamMessage && figure("The checker's message to the contestant", details.teamMessage),
    evidence(details),
    row.explanation?.test === cell.test && explanation(row.explanation),
    textFigure("Compile log", row.log),
    element(
      "div",
      { class: "toolbar" },
      step("previous", "Previous failure", row.failures.findLast((other) => other.test < cell.test)),
      step("next", "Next failure", row.failures.find((other) => other.test > cell.test)),
      button({ onclick: () => showSubmission(row) }, "Whole submission"),
    ),
  );
}

function failureListing(row) {
  const lines = row.failures.slice(0, MOST_FAILURES_LISTED).map((cell) => [
    button({ onclick: () => showRun(row, cell) }, overview.tests[cell.test]),
    badge(cell.verdict),
    (pooled(cell.details)?.message ?? "").slice(0, 160),
  ]);
  const part = lines.length < row.failures.length ? ` (the first ${lines.length})` : "";
  return [element("h3", {}, `Failed tests${part}`), listing(["Test", "Verdict", "Why"], lines)];
}

function showSubmission(row) {
  const ran = row.cells.length > 0;
  const stored = row.cells.filter((cell) => cell.stored).length;
  const plots = { time: element("div", { class: "plot" }), memory: element("div", { class: "plot" }) };
  const groups = row.groups.map((group) => [group.name, group.verdict ? badge(group.verdict) : "skipped", group.score]);
  const score = row.scoreText && ` · score ${row.scoreText}`;
  present(
    row.student,
    verdictLine(row.verdict, ` · ${row.passed} of ${overview.tests.length} passed${score}`),
    facts(row.language, ran && usage(row, row), row.worker && `on ${row.worker}`, stored && `${stored} stored`),
    facts(row.path),
    element("p", { class: "why" }, row.message),
    textFigure("Compile log", row.log),
    row.explanation && explanation(row.explanation),
    groups.length > 0 && [element("h3", {}, "Groups"), listing(["Group", "Verdict", "Score"], groups)],
    ran && [element("h3", {}, "Time"), plots.time, element("h3", {}, "Memory"), plots.memory],
    row.failures.length > 0 && failureListing(row),
  );
  if (ran) for (const [name, container] of Object.entries(plots)) drawPlot(container, [row], name);
}

byId("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => {
  if (event.target === dialog && event.clientX < dialog.getBoundingClientRect().left) dialog.close();
});
