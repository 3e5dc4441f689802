// Lists traces. Only the lists of the models asked for are loaded.
"use strict";

const { element, find } = site;
const PAGE_SIZE = 50;
const form = find("#choices");
let matches = [];
let newestRequest = 0;

function traceRow({ model, testCase, run, score, outcome }) {
  const link = `trace.html?${new URLSearchParams({ case: testCase.id, model, run })}`;
  return element("tr", {},
    element("td", {},
      element("a", { href: link, class: "quiet" }, element("bdi", {}, testCase.query)),
      element("small", {}, element("span", { class: "cramped" }, element("bdi", {}, model), " · "),
        element("bdi", {}, testCase.name), run > 1 && `, run ${run}`)),
    element("td", { class: "roomy" }, element("bdi", {}, model)),
    element("td", { class: "roomy" }, testCase.metric),
    element("td", { class: "number" }, score, element("small", {}, outcome)));
}

function showMore() {
  const rows = find("#traces");
  const added = matches.slice(rows.children.length, rows.children.length + PAGE_SIZE).map(traceRow);
  rows.append(...added);
  find("#more").hidden = rows.children.length >= matches.length;
  return added;
}

site.bind(form, async (choices) => {
  const request = ++newestRequest;
  const wanted = [...form.elements.model.options].filter(
    (option) => option.value && (!choices.model || option.value === choices.model));
  const [cases, ...lists] = await Promise.all(
    [form.dataset.piece, ...wanted.map((option) => option.dataset.piece)].map(site.load));
  if (request !== newestRequest) return;
  const words = choices.text.trim().toLowerCase();
  const outcomes = form.elements.outcome.selectedOptions[0].dataset.covers?.split(",");
  matches = lists
    .flatMap((list, index) => list.map(([position, run, score, outcome]) => (
      { model: wanted[index].value, position, testCase: cases[position], run, score, outcome })))
    .filter(({ testCase, outcome }) =>
      (!choices.metric || testCase.metric === choices.metric)
      && (!outcomes || outcomes.includes(outcome))
      && (!words || `${testCase.name} ${testCase.query}`.toLowerCase().includes(words)))
    .sort((first, second) => first.position - second.position);
  find("#count").textContent = `${matches.length.toLocaleString("en")} ${matches.length === 1 ? "trace" : "traces"}`;
  find("#traces").replaceChildren();
  showMore();
});

find("#more").addEventListener("click", () => showMore()[0].querySelector("a").focus());
