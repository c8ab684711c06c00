// The list of conversations, and the choice of cohorts to chart.
"use strict";

const PAGE = 25;
const section = document.getElementById("conversations");
const [list, tally, more] = ["ul", "[role=status]", ".more"].map((selector) => section.querySelector(selector));
let matching = [];
// A page spells control characters out, in its options too.
const same = (value, chosen) => visible(value ?? "") === visible(chosen);

function unpack([key, id, time, flags, cohorts, surface, model, reason, findings]) {
  const words = [id, reason, ...findings.flatMap(([, , summary, quote]) => [summary, quote])].join("\n").toLowerCase();
  return { key, id, time, flags, cohorts, surface, model, reason, findings, words };
}

function entry(row) {
  const link = (extra) => `transcript.html#${new URLSearchParams({ c: row.key, judge: section.dataset.judge, ...extra })}`;
  const about = [`${row.time} UTC`, ...row.cohorts.map((pair) => JSON.parse(pair).join(": ")), row.surface, row.model];
  return make(
    "li",
    {},
    make("div", { className: "line" }, make("a", { className: "strong", href: link({}) }, row.id), badges(row.flags)),
    make("small", {}, about.filter(Boolean).join(" · ")),
    row.reason && make("p", { className: "finding" }, row.reason),
    row.findings.map(([dimension, message, summary, quote], number) =>
      make(
        "p",
        { className: "finding" },
        make("b", {}, `${label(dimension)}. `),
        `${summary} `,
        make("a", { href: link({ m: message, f: number }) }, `“${quote}”`),
      ),
    ),
  );
}

function showMore() {
  const added = matching.slice(list.children.length, list.children.length + PAGE).map(entry);
  list.append(...added);
  more.hidden = list.children.length >= matching.length;
  more.textContent = `Show more (${count(matching.length - list.children.length)} left)`;
  return added;
}

function goToList() {
  const heading = document.getElementById("list");
  heading.scrollIntoView();
  heading.focus({ preventScroll: true });
}

function start(rows) {
  filterWith(section.querySelector("form"), ({ q, show, cohort, surface, model }, byLink) => {
    const words = q.trim().toLowerCase();
    matching = rows.filter(
      (row) =>
        (!show || row.flags.includes(show) || row.findings.some(([dimension]) => dimension === show)) &&
        (!cohort || row.cohorts.includes(cohort)) &&
        (!surface || same(row.surface, surface)) &&
        (!model || same(row.model, model)) &&
        row.words.includes(words),
    );
    tally.textContent = `${count(matching.length)} of ${count(rows.length)} conversations, the newest first`;
    list.replaceChildren();
    showMore();
    if (byLink) goToList();
  });
}

more.addEventListener("click", () => showMore()[0].querySelector("a").focus());
// A link to the filters that are already set changes no address, so nothing else would scroll.
addEventListener("click", ({ target }) => {
  if (location.hash.includes("=") && target.closest("a")?.href === location.href) goToList();
});

const choice = document.getElementById("split");
function showSplit() {
  for (const split of document.querySelectorAll("[data-split]")) split.hidden = split.dataset.split !== (choice?.value ?? "0");
}
choice?.addEventListener("change", showSplit);
addEventListener("pageshow", showSplit);

if (matchMedia("(max-width: 760px)").matches) {
  for (const dimensions of document.querySelectorAll(".dimensions")) dimensions.open = false;
}

Promise.all(section.dataset.files.split(" ").map(load)).then(
  (files) => start(files.flat().map(unpack)),
  (error) => (tally.textContent = error.message),
);
