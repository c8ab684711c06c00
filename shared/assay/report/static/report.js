// What every page shares. Text only ever reaches a page as a text node, so it cannot become markup.
"use strict";

const FLAGS = {
  dissatisfied: ["bad", "User dissatisfied"],
  quality_issue: ["warn", "Quality issue"],
  confirmed: ["good", "Success confirmed"],
  ambiguous: ["", "Ambiguous"],
  pending: ["", "Pending"],
  unjudged: ["dashed", "Unjudged"],
};
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const count = (number) => number.toLocaleString("en");
const label = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
const place = () => new URLSearchParams(location.hash.slice(1));
const visible = (text) => text.replace(CONTROL, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) element.append(child instanceof Node ? child : visible(`${child}`));
  return element;
}

function badges(flags) {
  const shown = flags.filter((flag) => flag in FLAGS).map((flag) => FLAGS[flag]);
  return (shown.length ? shown : [["", "Nothing found"]]).map(([tone, text]) =>
    make("span", { className: `badge ${tone}` }, text),
  );
}

// A page opened from disk cannot fetch, so each data file is a script that calls assayData.
const arrived = new Map();
const assayData = (name, value) => arrived.set(name, value);

function load(name) {
  if (arrived.has(name)) return Promise.resolve(arrived.get(name));
  return new Promise((resolve, reject) => {
    const onload = () => resolve(arrived.get(name));
    const onerror = () => reject(new Error(`data/${name}.js is missing. Copy the report's whole folder.`));
    document.head.append(make("script", { src: `data/${name}.js`, onload, onerror }));
  });
}

// Keeps a form and the address in step, so that a link can set filters and Back restores them.
function filterWith(form, apply) {
  const values = () => Object.fromEntries(new FormData(form));
  const follow = () => {
    if (location.hash && !location.hash.includes("=")) return apply(values(), false);
    for (const field of form.elements) {
      const wanted = place().get(field.name) ?? "";
      // A value that nothing has must match nothing, rather than fall back to everything.
      if (field.options && ![...field.options].some((option) => option.value === wanted)) {
        field.append(make("option", { value: wanted }, wanted));
      }
      field.value = wanted;
    }
    apply(values(), Boolean(location.hash));
  };
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    history.replaceState(null, "", `#${new URLSearchParams(values())}`);
    apply(values(), false);
  });
  addEventListener("hashchange", follow);
  follow();
}

for (const section of document.querySelectorAll("[data-filtered]")) {
  const rows = [...section.querySelectorAll("[data-q]")];
  filterWith(section.querySelector("form"), ({ q, ...choices }) => {
    for (const row of rows) {
      const chosen = Object.entries(choices).every(([name, value]) => !value || row.dataset[name].split(" ").includes(value));
      row.hidden = !chosen || !row.dataset.q.toLowerCase().includes(q.trim().toLowerCase());
    }
    const shown = rows.filter((row) => !row.hidden).length;
    section.querySelector("[role=status]").textContent = `${count(shown)} of ${count(rows.length)} ${section.dataset.filtered}`;
  });
}

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
    if (a.dataset.value === undefined) return sign * a.textContent.localeCompare(b.textContent);
    // What has no score goes last in either direction.
    return !a.dataset.value - !b.dataset.value || sign * (a.dataset.value - b.dataset.value);
  });
  table.tBodies[0].append(...rows);
}

for (const button of document.querySelectorAll("[data-sortable] thead button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}

// On a phone a wide table is shown a row at a time, so each cell needs its heading beside it.
for (const table of document.querySelectorAll("table.plain")) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  if (headings.length < 4 || table.closest(".trend")) continue;
  table.classList.add("stacked");
  for (const cell of table.querySelectorAll("tbody td")) cell.dataset.heading = headings[cell.cellIndex];
}
