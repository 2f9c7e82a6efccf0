// A text field with a list of completions, as ARIA describes it.

// `source` gives the address of the field's completions, or nothing; `choose` takes one of them.
export function combobox(field, list, { source, choose }) {
  let shown = [];
  let active = -1;
  let timer;

  function show(completions) {
    shown = completions;
    list.replaceChildren(...completions.map(option));
    list.hidden = !completions.length;
    if (field.role === "combobox") field.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function option({ name, note }, index) {
    const item = Object.assign(document.createElement("li"), { id: `${list.id}-${index}`, role: "option" });
    item.append(name, Object.assign(document.createElement("span"), { className: "count", textContent: note }));
    // A click would come after the field has lost the focus and closed the list.
    item.addEventListener("mousedown", (event) => {
      event.preventDefault();
      take(index);
    });
    return item;
  }

  function take(index) {
    choose(shown[index]);
    close();
  }

  function close() {
    clearTimeout(timer);
    show([]);
  }

  function activate(index) {
    active = index;
    [...list.children].forEach((item, at) => (item.ariaSelected = String(at === index)));
    field.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  async function complete() {
    const url = source();
    const response = url && (await fetch(url).catch(() => null));
    const completions = response?.ok ? await response.json() : [];
    if (url === source() && document.activeElement === field) show(completions);
  }

  field.addEventListener("input", () => {
    clearTimeout(timer);
    activate(-1);
    timer = setTimeout(complete, 100);
  });
  field.addEventListener("blur", close);
  field.addEventListener("keydown", (event) => {
    const count = shown.length;
    if (!count || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowDown") activate((active + 1) % count);
    else if (event.key === "ArrowUp") activate((active < 1 ? count : active) - 1);
    else if (event.key === "Enter" && active >= 0) take(active);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  return { close };
}
