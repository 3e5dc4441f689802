// Shows one trace, from the piece that holds its case.
"use strict";

const { element, find } = site;
const asked = new URLSearchParams(location.search);

const said = (tag, text) => text && element(tag, { class: "said", dir: "auto" }, text);
const facts = (pairs) => pairs.length > 0 && element("dl", { class: "facts" },
  pairs.map(([name, value]) => [element("dt", {}, name), element("dd", { dir: "auto" }, value)]));

function hit(product) {
  const mark = product.mark && element("span", { class: product.good ? "mark good" : "mark" }, product.mark);
  return element("details", { class: "hit" },
    element("summary", { class: mark ? "" : "unmarked" },
      mark, element("span", {}, element("bdi", {}, product.name)), element("span", { class: "number" }, product.price)),
    facts(product.fields));
}

function step(call, products) {
  return element("section", { class: "step" },
    element("h3", {}, call.title),
    facts(call.arguments),
    call.remark && element("p", { class: "note" }, call.remark),
    call.hits.map((key) => hit(products[key])));
}

function verdict(judged) {
  return element("section", {},
    element("h3", {}, element("bdi", {}, judged.judge), `: ${judged.score}, ${judged.outcome}`),
    judged.remarks.map((remark) => element("p", { class: "note" }, remark)),
    said("blockquote", judged.reasoning),
    element("ol", { class: "workings" }, judged.workings.map((line) => element("li", {}, line))),
    judged.facts.length > 0 && element("details", {}, element("summary", {}, "What the judge found"), facts(judged.facts)));
}

function show(piece, cell) {
  const fill = (selector, ...parts) => find(selector).replaceChildren(element("div", {}, ...parts));
  find("#outcome").replaceChildren(element("bdi", {}, cell.model), ` · ${cell.summary}`);
  fill("#steps", cell.calls.map((call) => step(call, piece.products)), cell.remarks.map((remark) => said("p", remark)));
  fill("#reply", said("blockquote", cell.reply) || element("p", { class: "note" }, "No reply."));
  fill("#verdicts", cell.scoring.map((line) => element("p", {}, line)), cell.verdicts.map(verdict));
  fill("#usage", facts(cell.usage));
}

function open(piece) {
  const start = piece.cells.findIndex(({ model, run }) =>
    model === (asked.get("model") ?? model) && String(run) === (asked.get("run") ?? String(run)));
  if (start < 0) throw new Error("That model has no trace of this case.");
  document.title = `${piece.name} · ${document.title}`;
  find("#case").textContent = piece.heading;
  find("h1").replaceChildren(element("bdi", { class: "query" }, piece.query));
  find("#truth").replaceChildren(facts(piece.truth) || "");
  const chooser = find("#cell");
  chooser.append(...piece.cells.map((cell) => element("option", {}, cell.label)));
  chooser.selectedIndex = start;
  chooser.addEventListener("input", () => {
    const cell = piece.cells[chooser.selectedIndex];
    site.remember({ case: asked.get("case"), model: cell.model, run: cell.run });
    show(piece, cell);
  });
  show(piece, piece.cells[start]);
  find("#found").hidden = false;
}

async function start() {
  // The id goes into a path, so a link may not lead it out of its folder.
  if (!/^[a-z0-9_-]+$/.test(asked.get("case") ?? "")) throw new Error("The link names no case.");
  open(await site.load(`data/cases/${asked.get("case")}.js`));
}

start().catch((error) => {
  find("h1").textContent = "There is no such trace";
  find("#outcome").replaceChildren(`${error.message} `, element("a", { href: "traces.html" }, "See all traces."));
});
