// Appended to a report by reports_test.cpp. A scenario uses the page as a reader would, and says what it saw.

const one = (selector) => document.querySelector(selector);
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const names = () => texts("#grid tbody th");
const withText = (selector, text) =>
  [...document.querySelectorAll(selector)].find((node) => node.textContent.startsWith(text));
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

function enter(selector, value, event) {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event(event));
}

function smallClass() {
  const found = { names: names(), plotted: texts(".plot .points").length, skipped: texts("#skipped td")[0] };

  enter("#search", "ZOË", "input");
  found.searched = names();
  enter("#search", "", "input");

  one("#verdicts [value=CE]").click();
  found.compileErrors = names();
  one("#grid tbody th").click();
  found.compileLog = one("dialog[open] pre").textContent;
  one("#close").click();
  one("#verdicts [value=CE]").click();

  found.hardest = texts("#hardest button")[0];
  one("#hardest button").click();
  found.failingHardest = names().length;
  one("#test-filter").click();

  withText("#grid th", "Passed").click();
  found.mostPassed = names().slice(0, 2);
  ["ArrowDown", "ArrowDown", "End", "ArrowLeft", "Enter"].forEach(press);
  found.byKeyboard = [...texts("dialog[open] h2"), texts("dialog pre")[0], ...texts("dialog mark")];
  one("#close").click();
  withText("#grid th", "Passed").click();
  found.lastAfterSecondClick = names().at(-1);

  withText("#grid th", "<img").parentElement.querySelector(".cell").click();
  found.hostile = one("dialog[open]").textContent;
  found.injected = texts("img, b, i, u, s").length;
  one("#close").click();

  const background = getComputedStyle(document.body).backgroundColor;
  one("#theme").click();
  found.themeChanged = getComputedStyle(document.body).backgroundColor !== background;
  found.fetched = performance.getEntriesByType("resource").length;
  return found;
}

function manyTests() {
  const first = texts(".cell").length;
  const overflows = document.documentElement.scrollWidth > innerWidth;
  enter("#test-range", "200", "change");
  one(".cell").click();
  return { first, overflows, second: texts(".cell").length, opened: one("dialog[open] h2").textContent };
}

// Leaves the findings as the whole page, in JSON that needs no escaping as HTML.
function drive(scenario) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const findings = JSON.stringify(scenario()).replace(/[<>&\u0080-\uffff]/g, escape);
  removeEventListener("resize", drawPlots);
  document.body.textContent = findings;
}
