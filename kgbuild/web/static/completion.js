// The search box as an ARIA combobox. Without this script it is a plain form.
const input = document.querySelector("#search");
const list = document.querySelector("#completions");
let active = -1;
let timer;

function show(completions) {
  list.replaceChildren(...completions.map(option));
  list.hidden = !completions.length;
  input.ariaExpanded = String(!list.hidden);
  activate(-1);
}

function option({ name, note, url }, index) {
  const item = Object.assign(document.createElement("li"), { id: `completion-${index}`, role: "option" });
  item.dataset.url = url;
  item.append(name, Object.assign(document.createElement("span"), { className: "count", textContent: note }));
  // A click would come after the input has lost the focus and closed the list.
  item.addEventListener("mousedown", () => location.assign(url));
  return item;
}

function activate(index) {
  active = index;
  [...list.children].forEach((item, at) => (item.ariaSelected = String(at === index)));
  input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
}

async function complete() {
  const q = input.value;
  const response = await fetch(`/complete?${new URLSearchParams({ q })}`);
  const completions = response.ok ? await response.json() : [];
  if (q === input.value && document.activeElement === input) show(completions);
}

input.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(complete, 100);
});
input.addEventListener("blur", () => show([]));
input.addEventListener("keydown", (event) => {
  const count = list.children.length;
  if (event.key === "ArrowDown" && count) activate((active + 1) % count);
  else if (event.key === "ArrowUp" && count) activate((active < 1 ? count : active) - 1);
  else if (event.key === "Enter" && active >= 0) location.assign(list.children[active].dataset.url);
  else if (event.key === "Escape" && count) show([]);
  else return;
  event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    input.focus();
  }
});
