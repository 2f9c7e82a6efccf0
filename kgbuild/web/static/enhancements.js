// Conveniences on top of pages that work without them.

async function fetchPage(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// A facet's values follow its search box as it is typed in.
for (const form of document.querySelectorAll("form[data-refreshes]")) {
  const address = () => `${form.action}?${new URLSearchParams(new FormData(form))}`;
  const values = (page) => page.getElementById(form.dataset.refreshes);
  let timer;
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const url = address();
      const found = values(await fetchPage(url));
      if (found && url === address()) values(document).replaceChildren(...found.childNodes);
    }, 150);
  });
}

// A branch of the class tree is fetched when it is first opened. `toggle` does not bubble.
document.addEventListener(
  "toggle",
  async ({ target }) => {
    if (!target.open || !target.dataset.source || target.children.length > 1) return;
    const branch = (await fetchPage(target.dataset.source)).querySelector("ul");
    if (target.children.length === 1) target.append(branch);
  },
  { capture: true },
);

document.querySelector(".editor textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});

// On a phone the filters start folded, so that the results are in view.
const facets = document.querySelector(".facets");
if (facets) {
  const narrow = matchMedia("(max-width: 48rem)");
  narrow.onchange = () => (facets.open = !narrow.matches);
  narrow.onchange();
}
