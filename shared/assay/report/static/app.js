// What only the app does. Every form works without it.
"use strict";

const SECONDS_BETWEEN_LOOKS = 3;

for (const form of document.querySelectorAll("form[data-submit]")) {
  form.autocomplete = "off";
  addEventListener("pageshow", () => form.reset());
  form.addEventListener("change", ({ target }) => target.matches("select") && form.requestSubmit());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(addressWith({ ...Object.fromEntries(new FormData(form)), page: "", skip: "" }));
  });
}

const toast = document.querySelector(".toast");
toast?.querySelector(".close").addEventListener("click", () => toast.remove());
if (toast?.matches(".good")) setTimeout(() => toast.remove(), 6000);

// A page that waits for something reloads once the server's version of it has moved on.
async function lookAgain(waiting) {
  const busy = document.hidden || document.activeElement.matches("input, textarea, select");
  const response = busy ? null : await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.querySelector("[data-waiting]")?.dataset.waiting !== waiting) return location.reload();
  }
  setTimeout(lookAgain, SECONDS_BETWEEN_LOOKS * 1000, waiting);
}

const waiting = document.querySelector("[data-waiting]");
if (waiting && !toast?.matches(".bad")) setTimeout(lookAgain, SECONDS_BETWEEN_LOOKS * 1000, waiting.dataset.waiting);

// Words selected within one message become the quote of a missed finding.
const offer = document.getElementById("quote-selection");
if (offer) {
  const missed = document.getElementById("missed");
  let chosen = null;
  document.addEventListener("selectionchange", () => {
    const selection = getSelection();
    const range = selection.rangeCount ? selection.getRangeAt(0).cloneRange() : null;
    const text = range?.startContainer.parentElement?.closest("[data-message]");
    // A triple click ends just past the message.
    if (text && !text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
    chosen = text && range.toString().trim() ? { text, quote: range.toString().trim() } : null;
    offer.hidden = !chosen;
  });
  offer.addEventListener("pointerdown", (event) => event.preventDefault());
  offer.addEventListener("click", () => {
    const { text, quote } = chosen;
    const fields = missed.querySelector("form").elements;
    [fields.quote.value, fields.message.value] = [quote, text.dataset.message];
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
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (target === note && key === "Escape") return note.blur();
    if (target === note && key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      return note.form.requestSubmit();
    }
    const typing = target.matches("textarea, select, input:not([type=radio])");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" && !target.matches("a, button, summary")) {
      questions.length ? note.form.requestSubmit() : answers.querySelector("[data-key=Enter]").click();
    } else if (key === "Backspace") {
      const last = [...answers.querySelectorAll(":checked")].pop();
      if (last) last.checked = false;
    } else if (key.toLowerCase() === "t") {
      note.focus();
    } else {
      const choice = [...(open()?.querySelectorAll("input") ?? [])].find((each) => each.dataset.key === key.toLowerCase());
      if (!choice) return;
      choice.checked = true;
    }
    event.preventDefault();
    markCurrent();
  });
}
