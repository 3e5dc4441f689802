// Shows one stored pair of models.
"use strict";

const { element, find } = site;
const form = find("#choices");

const breakable = (name) => name.split(/(?<=\/)/).flatMap((part) => [part, element("wbr", {})]);

function figureCell(figure) {
  return element("td", { class: "number" }, figure.text, element("small", {}, figure.interval));
}

function differenceRow(row) {
  const plot = find("#difference-plot").content.firstElementChild.cloneNode(true);
  if (row.bar) {
    plot.querySelector(".span").setAttribute("x1", row.bar.low);
    plot.querySelector(".span").setAttribute("x2", row.bar.high);
    plot.querySelector(".mean").setAttribute("x", row.bar.mean);
  }
  return element("tr", { class: row.clear ? "" : "unclear" },
    element("th", { scope: "row" }, row.label),
    [row.first, row.second, row.difference].map(figureCell),
    element("td", { class: "plot roomy" }, row.bar && plot));
}

site.bind(form, async ({ first, second }) => {
  const pairs = await site.load(form.elements.first.selectedOptions[0].dataset.piece);
  if (first !== form.elements.first.value || second !== form.elements.second.value) return;
  const pair = pairs.find((candidate) => candidate.second === second);
  find("#verdict").textContent = pair?.verdict ?? "Choose two different models.";
  find("#pair").hidden = !pair;
  if (!pair) return;
  for (const name of document.querySelectorAll(".first-name")) name.replaceChildren(...breakable(first));
  for (const name of document.querySelectorAll(".second-name")) name.replaceChildren(...breakable(second));
  find("#differences").replaceChildren(...pair.differences.map(differenceRow));
  find("#annotations").replaceChildren(...pair.annotations.map((row) =>
    element("tr", {}, element("th", { scope: "row" }, row.label), [row.first, row.second].map(figureCell),
      element("td", {}), element("td", { class: "roomy" }))));
});
