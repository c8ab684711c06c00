// One conversation, with its evidence marked in place. The address names it (c), a judge, a message (m), a finding (f).
"use strict";

const view = document.getElementById("transcript");
const setup = JSON.parse(view.dataset.setup);
const ROLES = { user: "User", assistant: "Agent", tool: "Tool", system: "System" };
const notice = (...words) => make("p", { className: "notice" }, ...words);
const address = (values) => `#${new URLSearchParams({ c: place().get("c"), ...values })}`;

// Quotes may overlap, so the text is cut at every edge. Spans count code points, as Python does.
function marked(text, findings) {
  const located = findings.filter(({ span }) => span);
  if (!located.length) return [text];
  const letters = Array.from(text);
  const edges = [...new Set([0, letters.length, ...located.flatMap(({ span }) => span)])].sort((a, b) => a - b);
  return edges.slice(1).map((end, at) => {
    const piece = letters.slice(edges[at], end).join("");
    const inside = located.filter(({ span }) => span[0] < end && end <= span[1]);
    if (!inside.length) return piece;
    const mark = make("mark", { tabIndex: -1 }, piece);
    mark.dataset.findings = inside.map(({ number }) => number).join(" ");
    return mark;
  });
}

function messageCard([at, role, text, failed], findings) {
  const own = findings.filter(({ message }) => message === at);
  return make(
    "article",
    { className: `card message ${role}`, id: `message-${at}`, tabIndex: -1 },
    make("h4", {}, `${ROLES[role]}${failed ? ", error" : ""} · message ${at}`),
    make("div", { className: "text", dir: "auto" }, marked(text, own)),
    own.map(({ dimension, summary }) => {
      const note = notice(make("b", {}, `${label(dimension)}. `), summary);
      note.classList.toggle("good", dimension === "confirmed");
      return note;
    }),
  );
}

function verdictCard(verdict, findings, others) {
  const { judge } = verdict;
  return make(
    "aside",
    { className: "card pinned" },
    make("div", { className: "line" }, badges(verdict.flags)),
    findings.map(({ dimension, message, summary, quote, number }) =>
      make(
        "div",
        { className: "finding" },
        make("p", {}, make("b", {}, `${label(dimension)}. `), summary),
        make("blockquote", {}, make("a", { href: address({ judge, m: message, f: number }) }, `“${quote}”`)),
      ),
    ),
    make(
      "dl",
      { className: "measures finding" },
      Object.entries({ ...verdict.facts, "Judge version": judge }).map(([name, value]) =>
        make("div", {}, make("dt", {}, name), make("dd", { className: "text" }, value)),
      ),
    ),
    others.map((other) => make("p", {}, make("a", { href: address({ judge: other.judge }) }, `Verdict of judge ${other.judge}`))),
  );
}

function render(conversation) {
  const verdict = conversation.verdicts.find(({ judge }) => judge === place().get("judge")) ?? conversation.verdicts[0];
  const findings = verdict.findings.map(([dimension, message, summary, quote, span], number) => (
    { dimension, message, summary, quote, span, number }
  ));
  const messages = conversation.messages.map((message) => messageCard(message, findings));
  document.title = `${visible(conversation.id)} · Assay`;
  document.getElementById("back").href = setup.lists[verdict.judge];
  view.replaceChildren(
    make("h1", {}, conversation.id),
    setup.small.includes(verdict.judge) ? notice("This verdict comes from a small local model. It shows that the pipeline works, and no more.") : "",
    make(
      "div",
      { className: "grid reading beside" },
      verdictCard(verdict, findings, conversation.verdicts.filter((other) => other !== verdict)),
      make("div", {}, messages.length ? messages : notice("The transcript is no longer stored; only its verdict is.")),
    ),
  );
  const message = document.getElementById(`message-${place().get("m")}`);
  const marks = [...(message?.querySelectorAll("mark") ?? [])];
  const target = marks.find((mark) => mark.dataset.findings.split(" ").includes(place().get("f"))) ?? marks[0] ?? message;
  target?.scrollIntoView({ block: "center" });
  target?.focus({ preventScroll: true });
}

function missing(why) {
  view.replaceChildren(make("h1", {}, "Transcript"), notice(why));
}

function follow() {
  const key = place().get("c") ?? "";
  const shard = setup.shards.find((prefix) => key.startsWith(prefix));
  const found = shard ? load(`transcripts-${shard}`) : Promise.resolve({});
  found.then(
    (all) => (Object.hasOwn(all, key) ? render(all[key]) : missing("This report has no such conversation. It may have been erased, or have expired.")),
    (error) => missing(error.message),
  );
}

addEventListener("hashchange", () => place().has("c") && follow());
follow();
