// The search box completes names. Without this script it is a plain form.
import { combobox } from "./combobox.js";

const input = document.querySelector("#search");
combobox(input, document.querySelector("#completions"), {
  source: () => `/complete?${new URLSearchParams({ q: input.value })}`,
  choose: ({ url }) => location.assign(url),
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    input.focus();
  }
});
