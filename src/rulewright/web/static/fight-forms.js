// Setting a fight up, and the GM's dialogs.

// Each tap on a saved foe adds one, so four taps make "4 Name".
function addFoe(field, name) {
  const lines = field.value.split("\n").filter((line) => line.trim());
  const counts = lines.map((line) => line.trim().match(/^(\d+) (.+)$/));
  const place = counts.findIndex((found) => found?.[2].toLowerCase() === name.toLowerCase());
  if (place < 0) lines.push(`1 ${name}`);
  else lines[place] = `${Number(counts[place][1]) + 1} ${name}`;
  field.value = lines.join("\n");
  field.rows = Math.max(field.rows, lines.length);
}

document.addEventListener("click", ({ target }) => {
  const foe = target.closest("[data-foe]");
  if (foe) addFoe(foe.form.querySelector("[data-lineup]"), foe.dataset.foe);
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-ticks-all]")) return;
  const boxes = target.closest("[role=group]").querySelectorAll("[type=checkbox]");
  for (const box of boxes) box.checked = target.checked;
});

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  const isSending = key === "Enter" && (ctrlKey || metaKey);
  if (isSending && target.matches("[data-lineup]")) target.form.requestSubmit();
});

// A table that rolls its own dice does so in every fight.
for (const select of document.querySelectorAll("select[data-remembered]")) {
  const key = `${location.pathname} ${select.name}`;
  select.value = localStorage.getItem(key) ?? select.value;
  select.addEventListener("change", () => localStorage.setItem(key, select.value));
}
