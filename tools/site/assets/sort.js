// Sorts the leaderboard by the keys in its cells. A cell without one is unknown, and goes last.
"use strict";

const table = site.find("table.board");
const rowsByTier = [...table.tBodies[0].rows];
const headings = [...table.querySelectorAll("th[data-column]")];

function sortBy(heading, direction) {
  const key = (row) => row.cells[heading.cellIndex].dataset.key;
  const sign = direction === "ascending" ? 1 : -1;
  const known = rowsByTier.filter((row) => key(row) !== undefined);
  known.sort((first, second) => sign * (key(first) - key(second)));
  table.tBodies[0].append(...known, ...rowsByTier.filter((row) => key(row) === undefined));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction);
  table.classList.toggle("resorted", heading !== headings[0] || direction !== "ascending");
}

for (const heading of headings) {
  const label = heading.querySelector("span");
  const button = site.element("button", { type: "button" }, label.textContent);
  label.replaceWith(button);
  button.addEventListener("click", () => {
    const reversed = { ascending: "descending", descending: "ascending" };
    const direction = reversed[heading.getAttribute("aria-sort")] ?? heading.dataset.best;
    sortBy(heading, direction);
    site.remember({ sort: heading.dataset.column, order: direction });
  });
}

const asked = new URLSearchParams(location.search);
const askedHeading = headings.find((heading) => heading.dataset.column === asked.get("sort"));
if (askedHeading) sortBy(askedHeading, asked.get("order") === "ascending" ? "ascending" : "descending");
