// What only the app does. Every form works without it.
"use strict";

const SECONDS_BETWEEN_LOOKS = 3;

// A page is loaded anew after each action and filter, so the keyboard's place is noted, and found again.
const placeOf = (form, field) => [form.elements.action?.value, form.elements.subject?.value, field].join("|");

function notePlace(form, field = "") {
  const within = form.parentElement.closest("[id]")?.id;
  sessionStorage.place = JSON.stringify({ path: location.pathname, hash: location.hash, place: placeOf(form, field), field, within, scrollY });
}

addEventListener("load", () => {
  const noted = JSON.parse(sessionStorage.place ?? "null");
  delete sessionStorage.place;
  if (noted?.path !== location.pathname || ![noted.hash, ""].includes(location.hash) || document.querySelector("[autofocus]")) return;
  const form = [...document.forms].find((each) => placeOf(each, noted.field) === noted.place);
  scrollTo(0, noted.scrollY);
  const same = form?.closest("details:not([open])")?.querySelector("summary") ?? form?.elements[noted.field] ?? form?.querySelector("button");
  // The form is often gone with what it did. Then the first control on the screen is the nearest.
  const controls = [...(document.getElementById(noted.within) ?? document).querySelectorAll("main :is(a, button, summary)")];
  const near = controls.find((each) => each.checkVisibility() && each.getBoundingClientRect().top >= 0);
  (same?.checkVisibility() ? same : near)?.focus({ preventScroll: true });
});

for (const form of document.querySelectorAll("form[data-submit]")) {
  form.autocomplete = "off";
  // `conversations.html` is whichever judge is current. An address that is copied must name this one.
  if (form.action && new URL(form.action).pathname !== location.pathname) history.replaceState(null, "", form.action + location.search + location.hash);
  for (const button of form.querySelectorAll("[data-without-script]")) button.hidden = true;
  addEventListener("pageshow", () => form.reset());
  // A date changes with each digit typed, so a typed one applies when the field is left.
  let typing = null;
  form.addEventListener("keydown", ({ target }) => (typing = target));
  form.addEventListener("pointerdown", () => (typing = null));
  form.addEventListener("change", ({ target }) => (target.matches("select") || (target.type === "date" && target !== typing)) && form.requestSubmit());
  form.addEventListener("focusout", ({ target }) => target.type === "date" && target.value !== target.defaultValue && setTimeout(() => form.requestSubmit()));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    notePlace(form, document.activeElement.name);
    location.assign(addressWith({ ...Object.fromEntries(new FormData(form)), page: "", skip: "" }));
  });
}

// A form that is sent with no network ends on the browser's error page, which loses what was typed.
for (const form of document.querySelectorAll("form[method=post]")) {
  let isReachable = false;
  form.addEventListener("submit", async (event) => {
    if (isReachable) return notePlace(form);
    event.preventDefault();
    document.querySelector(".toast")?.remove();
    const script = document.querySelector("script[src$='app.js']").src;
    isReachable = await fetch(script, { cache: "no-store" }).then(() => true, () => false);
    const textContent = "Not saved. The app cannot be reached. What you typed is still here, so try again.";
    isReachable ? form.requestSubmit(event.submitter) : document.body.append(make("div", { className: "toast bad", role: "alert", textContent }));
    isReachable = false;
  });
}

// Opening an action goes to its first field, where Enter saves and Shift+Enter starts a line.
addEventListener("click", ({ target }) => {
  const fold = target.closest?.("details.act > summary")?.parentElement;
  const field = fold?.querySelector("textarea, select, input[type=text], input:not([type])");
  if (field) setTimeout(() => fold.open && !fold.contains(document.activeElement.closest("form")) && field.focus());
});
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key !== "Enter" || event.shiftKey || event.isComposing || !target.matches("form[method=post] textarea[rows='2']")) return;
  event.preventDefault();
  target.form.requestSubmit();
});

const toast = document.querySelector(".toast");
toast?.querySelector(".close").addEventListener("click", () => toast.remove());
if (toast?.matches(".good")) setTimeout(() => toast.remove(), 6000);

// A page that waits for something reloads once the server's version of it has moved on. Until then it keeps
// its `data-live` part, such as a job's progress, up to date.
async function lookAgain(waiting) {
  const hasTyped = [...document.querySelectorAll("textarea")].some((each) => each.value !== each.defaultValue);
  const busy = document.hidden || hasTyped || document.activeElement.matches("input, textarea, select");
  const response = busy ? null : await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.querySelector("[data-waiting]")?.dataset.waiting !== waiting) return location.reload();
    document.querySelector("[data-live]")?.replaceWith(page.querySelector("[data-live]"));
  }
  setTimeout(lookAgain, pause, waiting);
}

const waiting = document.querySelector("[data-waiting]");
const pause = (waiting?.dataset.seconds ?? SECONDS_BETWEEN_LOOKS) * 1000;
if (waiting && !toast?.matches(".bad")) setTimeout(lookAgain, pause, waiting.dataset.waiting);

// Words selected within one message become the quote of a missed finding.
const offer = document.getElementById("quote-selection");

// Which of a message's equal passages a range is, from 0. As evidence.py does, it ignores the kind of spacing.
function occurrenceOf(range, text) {
  const spaced = (words) => words.replace(/\s+/g, " ");
  const [first] = document.querySelectorAll(`[data-message="${text.dataset.message}"]`);
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.endContainer, range.endOffset);
  const upToEnd = spaced((first === text ? "" : `${first.textContent}\n`) + before.toString());
  const quote = spaced(range.toString().trim());
  let found = 0;
  for (let at = upToEnd.indexOf(quote); at >= 0; at = upToEnd.indexOf(quote, at + 1)) found++;
  return found - 1;
}

if (offer) {
  const missed = document.getElementById("missed");
  let chosen = null;
  document.addEventListener("selectionchange", () => {
    const selection = getSelection();
    const range = selection.rangeCount ? selection.getRangeAt(0).cloneRange() : null;
    const text = range?.startContainer.parentElement?.closest("[data-message]");
    // A triple click ends just past the message.
    if (text && !text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
    chosen = text && range.toString().trim() ? { text, quote: range.toString().trim(), occurrence: occurrenceOf(range, text) } : null;
    offer.hidden = !chosen;
  });
  offer.addEventListener("pointerdown", (event) => event.preventDefault());
  offer.addEventListener("click", () => {
    const { text, quote, occurrence } = chosen;
    const fields = missed.querySelector("form").elements;
    [fields.quote.value, fields.message.value, fields.occurrence.value] = [quote, text.dataset.message, occurrence];
    fields.quote.oninput = fields.message.oninput = () => (fields.occurrence.value = "");
    text.closest(".message").after(missed);
    missed.open = true;
    getSelection().removeAllRanges();
    missed.scrollIntoView({ block: "center" });
    fields.dimension.focus({ preventScroll: true });
  });
}

// Labelling by keyboard. Focus stays on the page, so that the arrow keys and the space bar scroll the conversation.
const answers = document.getElementById("answers");
if (answers) {
  const questions = [...answers.querySelectorAll("fieldset")];
  const open = () => questions.find((each) => !each.querySelector(":checked"));
  const markCurrent = () => questions.forEach((each) => each.classList.toggle("current", each === open()));
  const note = answers.querySelector("textarea");
  answers.addEventListener("change", markCurrent);
  markCurrent();
  // A fold that was opened with the mouse would keep the focus, and Enter would close it.
  addEventListener("click", ({ target, detail }) => detail && target.closest(".messages summary")?.blur());
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (target === note && key === "Escape") return note.blur();
    const typing = target.matches("textarea, select, input:not([type=radio])");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" && !target.matches("a, button, summary")) {
      note.form.requestSubmit();
    } else if (key === "Backspace") {
      const last = [...answers.querySelectorAll(":checked")].pop();
      if (last) last.checked = false;
    } else if (key.toLowerCase() === "t") {
      note.focus();
    } else {
      const choice = [...(open()?.querySelectorAll("input") ?? [])].find((each) => each.dataset.key === key.toLowerCase());
      if (!choice) return;
      choice.checked = true;
      // Enter is to save next, not to follow whichever link or fold has the focus.
      if (target.matches("a, button, summary")) target.blur();
    }
    event.preventDefault();
    markCurrent();
  });
}
