// The static report has no server to ask, so it keeps the list's rows and the transcripts, already rendered and
// escaped by the same templates, in data files. A page opened from disk cannot fetch, so each file is a script.
"use strict";

const PAGE = 25;
const arrived = new Map();
const assayData = (name, value) => arrived.set(name, value);

function load(name) {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error(`data/${name}.js is missing or cut short. Copy the report's whole folder again.`));
    const onload = () => (arrived.has(name) ? resolve(arrived.get(name)) : fail());
    document.head.append(make("script", { src: `data/${name}.js`, onload, onerror: fail }));
  });
}

function showList(section, rows) {
  const form = section.querySelector("form");
  filterInPlace(form, () => {
    const { q, since, until, ...choices } = Object.fromEntries(new FormData(form));
    const tags = Object.entries(choices).filter(([, value]) => value).map(([name, value]) => `${name}=${value}`);
    const wanted = terms(q);
    const matching = rows.filter(
      (row) =>
        tags.every((tag) => row.tags.includes(tag)) &&
        wanted.every((term) => row.words.includes(term)) &&
        row.day >= since &&
        (!until || row.day <= until),
    );
    const pages = Math.max(Math.ceil(matching.length / PAGE), 1);
    const page = Math.min(Math.max(parseInt(asked().get("page")) || 1, 1), pages);
    section.querySelector("ul").innerHTML = matching.slice((page - 1) * PAGE, page * PAGE).map((row) => row.html).join("");
    const place = pages > 1 ? `, the newest first. Page ${count(page)} of ${count(pages)}` : "";
    section.querySelector("[role=status]").textContent = `${count(matching.length)} of ${count(rows.length)} conversations${place}`;
    section.querySelector(".clear").hidden = !(q || since || until || tags.length);
    for (const [rel, other] of [["prev", page - 1], ["next", page + 1]]) {
      const link = section.querySelector(`[rel=${rel}]`);
      Object.assign(link, { hidden: other < 1 || other > pages, href: addressWith({ page: other }) });
    }
  });
  reveal();
}

async function showTranscript(view) {
  const key = asked().get("c") ?? "";
  const file = view.dataset.files.split(" ").find((prefix) => prefix && key.startsWith(prefix));
  const all = file ? await load(`transcripts-${file}`) : {};
  if (!Object.hasOwn(all, key)) throw new Error("This report has no such conversation. It may have been erased, or have expired.");
  const byJudge = new Map(all[key]);
  view.innerHTML = byJudge.get(asked().get("judge")) ?? all[key][0][1];
  document.title = `${view.querySelector("[data-title]").textContent} · Assay`;
  leadBack();
  reveal();
}

for (const view of document.querySelectorAll("[data-files]")) {
  const status = view.querySelector("[role=status]");
  status.textContent = "Loading…";
  const shown =
    view.id === "transcript"
      ? showTranscript(view)
      : Promise.all(view.dataset.files.split(" ").map(load)).then((files) => showList(view, files.flat()));
  shown.catch((error) => (status.textContent = error.message));
}
