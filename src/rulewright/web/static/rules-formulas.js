// A formula's box shows what it comes to while it is typed, and offers the names that it can use.
const PAUSE_MS = 150;
let timer, asking;

function helpOf(box) {
  return box.closest(".formula").querySelector(".formula-help");
}

async function ask(box) {
  const address = new URL(box.form.dataset.formulas, location.href);
  const who = document.getElementById("trial-who")?.value ?? "";
  const caret = [...box.value.slice(0, box.selectionStart)].length;
  const sent = { key: box.dataset.formula, typed: box.value, caret, who };
  for (const [name, value] of Object.entries(sent)) address.searchParams.set(name, value);
  asking = new AbortController();
  const response = await fetch(address, { headers: { "HX-Request": "true" }, signal: asking.signal });
  const reply = document.createRange().createContextualFragment(response.ok ? await response.text() : "");
  // The elements stay, so that a screen reader announces what changes in them.
  for (const part of [".reading", ".names"]) {
    helpOf(box).querySelector(part).replaceChildren(...(reply.querySelector(part)?.childNodes ?? []));
  }
  helpOf(box).dataset.typed = box.value;
}

function askSoon(box) {
  clearTimeout(timer);
  asking?.abort();
  // Without an answer the box is a plain one, and saving still checks the formula.
  timer = setTimeout(() => ask(box).catch(() => {}), PAUSE_MS);
}

document.addEventListener("focusin", ({ target }) => {
  if (!target.matches("[data-formula]")) return;
  for (const help of target.form.querySelectorAll(".formula-help")) help.hidden = help !== helpOf(target);
  if (helpOf(target).dataset.typed !== target.value) askSoon(target);
});

document.addEventListener("input", ({ target }) => target.matches("[data-formula]") && askSoon(target));

// Some blanks go only with certain answers to the first one beside them.
document.addEventListener("change", ({ target }) => {
  const blanks = target.closest(".nested .blanks");
  if (target !== blanks?.querySelector("select")) return;
  for (const each of blanks.querySelectorAll("[data-goes-with]")) {
    each.hidden = !each.dataset.goesWith.split(" ").includes(target.value);
  }
});

// A tap on a name must not take the cursor, and a phone's keyboard, from the box.
document.addEventListener("mousedown", (event) => event.target.closest("[data-inserts]") && event.preventDefault());

document.addEventListener("click", ({ target }) => {
  const { inserts, begun } = target.closest("[data-inserts]")?.dataset ?? {};
  if (!inserts) return;
  const box = target.closest(".formula").querySelector("[data-formula]");
  const before = box.value.slice(0, box.selectionStart);
  const kept = before.endsWith(begun) ? before.slice(0, before.length - begun.length) : before;
  const gap = /[^\s(\[]$/.test(kept) ? " " : "";
  box.setRangeText(gap + inserts, kept.length, box.selectionEnd, "end");
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

// Tab stops at the first name only, and the arrows go on to the others.
document.addEventListener("keydown", (event) => {
  const name = event.target.closest("[data-inserts]");
  const next = { ArrowRight: name?.nextElementSibling, ArrowLeft: name?.previousElementSibling }[event.key];
  next?.focus();
});
