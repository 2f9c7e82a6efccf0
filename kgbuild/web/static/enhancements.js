// Conveniences on top of pages that work without them.
import { fetchPage, problem } from "./folds.js";

// A facet's values follow its search box as it is typed in.
for (const form of document.querySelectorAll("form[data-refreshes]")) {
  const address = () => `${form.action}?${new URLSearchParams(new FormData(form))}`;
  const values = (page) => page.getElementById(form.dataset.refreshes);
  let timer;
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const url = address();
      const found = await fetchPage(url).then(
        (page) => values(page)?.childNodes,
        () => [problem("The server did not send the values. Type again to retry.")],
      );
      if (found && url === address()) values(document).replaceChildren(...found);
    }, 150);
  });
}

// After Back, a list's boxes show its own filters, and not what was typed in them before leaving.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const form of document.querySelectorAll(".browse form:not([data-refreshes])")) form.reset();
});

document.querySelector(".editor textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});
