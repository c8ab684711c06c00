// What the static report and the app share. A list's filters, order and page live in the address.
"use strict";

const isNarrow = matchMedia("(max-width: 900px)").matches;
const count = (number) => number.toLocaleString("en");
const asked = () => new URLSearchParams(location.search);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
// As search.py does: a pasted quote brings its quotation marks and line breaks along.
const terms = (text) => text.toLowerCase().split(/[\s"'“”‘’…]+/).filter(Boolean);

function addressWith(changes) {
  const query = asked();
  for (const [name, value] of Object.entries(changes)) value ? query.set(name, value) : query.delete(name);
  return location.pathname + (query.size ? `?${query}` : "");
}

function fillFromAddress(form) {
  for (const field of form.querySelectorAll("[name]")) {
    const wanted = asked().get(field.name) ?? "";
    // A value that nothing has must match nothing, rather than fall back to everything.
    if (field.options && ![...field.options].some((option) => option.value === wanted)) field.add(new Option(wanted, wanted));
    field.value = wanted;
    if (!wanted) continue;
    field.closest(".field")?.removeAttribute("hidden");
    if (!isNarrow) field.closest("details")?.setAttribute("open", "");
  }
}

// On a phone, open filters would push the list off the screen.
if (isNarrow) for (const fold of document.querySelectorAll(".filters .more")) fold.open = false;

function filterInPlace(form, apply) {
  // The address wins over what the browser restores, or a filter would show as set over an unfiltered list.
  const follow = () => (fillFromAddress(form), apply());
  form.autocomplete = "off";
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    history.replaceState(null, "", addressWith({ ...Object.fromEntries(new FormData(form)), page: "" }));
    apply();
  });
  addEventListener("pageshow", follow);
  follow();
}

for (const section of document.querySelectorAll("[data-filtered]")) {
  const form = section.querySelector("form.filters");
  const rows = [...section.querySelectorAll("[data-q]")];
  filterInPlace(form, () => {
    const { q, ...choices } = Object.fromEntries(new FormData(form));
    for (const row of rows) {
      const chosen = Object.entries(choices).every(([name, value]) => !value || row.dataset[name].split("|").includes(value));
      const words = `${row.dataset.q} ${row.textContent}`.toLowerCase();
      row.hidden = !chosen || !terms(q).every((term) => words.includes(term));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    section.querySelector("[role=status]").textContent = `${count(shown)} of ${count(rows.length)} ${section.dataset.filtered}`;
  });
}

function sortAsAsked(table) {
  const order = asked().get("sort") ?? "";
  const sign = order.startsWith("-") ? -1 : 1;
  const heading = [...table.tHead.rows[0].cells].find((cell) => cell.dataset.sort === order.replace(/^-/, ""));
  if (!heading) return;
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

for (const table of document.querySelectorAll("[data-sortable]")) {
  sortAsAsked(table);
  table.tHead.addEventListener("click", ({ target }) => {
    const name = target.closest("[data-sort]")?.dataset.sort;
    if (!name) return;
    history.replaceState(null, "", addressWith({ sort: asked().get("sort") === name ? `-${name}` : name }));
    sortAsAsked(table);
  });
}

// A link out of a list carries the list's state and the row, and the breadcrumb leads back there.
for (const event of ["click", "auxclick", "contextmenu"]) {
  addEventListener(event, ({ target }) => {
    const link = target.closest?.("[data-list] a");
    if (!link) return;
    const [address, row] = [new URL(link.href), link.closest("[id]").id];
    address.searchParams.set("from", `${location.search}#${row}`);
    link.href = address;
    history.replaceState(null, "", `${location.pathname}${location.search}#${row}`);
  });
}

function leadBack() {
  const [crumb, from] = [document.querySelector("[data-back]"), asked().get("from") ?? ""];
  if (crumb && /^[?#]/.test(from)) crumb.href = new URL(from, crumb.href);
}

// What the address points at is unfolded and brought into view, inside a pinned column too.
function reveal() {
  let target = document.getElementById(location.hash.slice(1));
  if (!target || target.id === "content") return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  while (target.matches(".anchor") && target.nextElementSibling) target = target.nextElementSibling;
  const fits = target.offsetHeight < innerHeight * 0.6;
  target.scrollIntoView({ block: fits ? "center" : "start" });
  if (target.matches("mark")) target.focus({ preventScroll: true });
}

addEventListener("hashchange", reveal);
addEventListener("load", () => document.querySelector("[autofocus]") || reveal());
addEventListener("click", ({ target }) => target.closest?.("a[href^='#']")?.hash === location.hash && setTimeout(reveal));
leadBack();

for (const block of document.querySelectorAll(".copyable")) {
  const button = block.appendChild(make("button", { type: "button", className: "button", textContent: "Copy" }));
  button.addEventListener("click", async () => {
    const text = block.querySelector("pre");
    getSelection().selectAllChildren(text);
    const copied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
  });
}

// On a phone a wide table is shown a row at a time, so each cell needs its heading beside it.
for (const table of document.querySelectorAll("table.plain, table.map")) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  if (headings.length < 4) continue;
  table.classList.add(table.matches(".map") ? "tiled" : "stacked");
  for (const cell of table.querySelectorAll("tbody td")) cell.dataset.heading = headings[cell.cellIndex];
}
