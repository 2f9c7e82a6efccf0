// What is unfolded outlasts Back and a choice in a list, and so does the place on the page.
// A `details` takes part by `data-fold`, or by `data-source` if its content is fetched when it opens.
const FOLDS = "details[data-fold], details[data-source]";
const HANDOVER = "kgbuild choice";

export async function fetchPage(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

export function problem(text) {
  return Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: text });
}

// A class with two parents is in the tree twice, so a fold's name includes those around it.
function nameOf(fold) {
  const around = fold.parentElement.closest(FOLDS);
  return `${around ? nameOf(around) : ""}/${fold.dataset.fold ?? fold.dataset.source}`;
}

const handed = JSON.parse(sessionStorage.getItem(HANDOVER));
sessionStorage.removeItem(HANDOVER);
const earlier = history.state ?? handed ?? {};
const isOpen = { ...earlier.isOpen };

function remember() {
  history.replaceState({ isOpen, top: scrollY }, "");
}

const branches = new WeakMap();

async function fetchBranch(fold) {
  fold.querySelector(":scope > .problem")?.remove();
  try {
    const branch = (await fetchPage(fold.dataset.source)).querySelector("ul");
    fold.append(branch);
    await restore(branch);
  } catch {
    branches.delete(fold);
    const retry = Object.assign(document.createElement("button"), { textContent: "Try again", onclick: () => fill(fold) });
    fold.appendChild(problem("The server did not send this branch. ")).append(retry);
  }
}

function fill(fold) {
  if (fold.open && fold.dataset.source && !branches.has(fold)) branches.set(fold, fetchBranch(fold));
  return branches.get(fold);
}

function restore(root) {
  const folds = [...root.querySelectorAll(FOLDS)];
  for (const fold of folds) fold.open = "staysOpen" in fold.dataset || (isOpen[nameOf(fold)] ?? fold.open);
  return Promise.all(folds.map(fill));
}

// `toggle` does not bubble.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.matches(FOLDS)) return;
    isOpen[nameOf(target)] = target.open;
    fill(target);
  },
  { capture: true },
);

// The next list shows the chosen facet where it is now, though what stands above it may change.
function leave({ target, type }) {
  const control = target.closest(type === "click" ? "a" : "form");
  if (!control) return;
  remember();
  const path = new URL(control.getAttribute("href") ?? control.action, location).pathname;
  const section = control.closest(".browse section[id], .browse");
  if (!section || path !== "/browse" || control.closest(".pager")) return;
  const choice = { isOpen, top: scrollY, id: section.id, offset: section.getBoundingClientRect().top };
  sessionStorage.setItem(HANDOVER, JSON.stringify(choice));
}
document.addEventListener("click", leave);
document.addEventListener("submit", leave);

// On a phone the filters start folded, so that the results are in view. On a wide screen they never are.
const filters = document.querySelector(".facets");
if (filters) {
  const narrow = matchMedia("(max-width: 48rem)");
  narrow.onchange = () => {
    filters.open = !narrow.matches;
    filters.toggleAttribute("data-stays-open", filters.open);
  };
  narrow.onchange();
}

restore(document).then(() => {
  const section = earlier.id && document.getElementById(earlier.id);
  if (section) {
    scrollBy(0, section.getBoundingClientRect().top - earlier.offset);
    section.focus({ preventScroll: true });
  } else if (earlier.top && !scrollY) scrollTo(0, earlier.top);
});
