// Rearranging scores: press Swap under one, and then under another.
document.addEventListener("click", ({ target }) => {
  const second = target.closest("[data-swap]");
  if (!second) return;
  const { form } = second;
  const first = form.querySelector('[data-swap][aria-pressed="true"]');
  // It counts as an edit, so a live update leaves the pressed button alone.
  form.dataset.edits = Number(form.dataset.edits ?? 0) + 1;
  if (!first) {
    second.setAttribute("aria-pressed", "true");
    return;
  }
  first.removeAttribute("aria-pressed");
  const [one, other] = [first, second].map((each) => document.getElementById(each.dataset.swap));
  [one.value, other.value] = [other.value, one.value];
  form.dispatchEvent(new Event("change"));
});
