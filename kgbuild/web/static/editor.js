// The SPARQL editor completes the prefixed name before the caret.
import { combobox } from "./combobox.js";

const editor = document.querySelector(".editor textarea");
const list = document.querySelector("#terms");
const LONGEST_NAME = 200;

const beforeCaret = () => editor.value.slice(0, editor.selectionStart);
const typed = () =>
  beforeCaret().slice(-LONGEST_NAME).match(/(?<![\p{L}\p{N}_:?$])kgo?:(?:[\p{L}\p{N}_-]|\\.)*$/u)?.[0];

// The font is monospaced and lines do not wrap, so the caret's place follows from its line and column.
function placeList() {
  const lines = beforeCaret().split("\n");
  const column = lines.at(-1).length - (typed()?.length ?? 0);
  list.style.setProperty("--line-number", lines.length);
  list.style.setProperty("--column", column);
  list.style.setProperty("--scrolled-down", `${editor.scrollTop}px`);
  list.style.setProperty("--scrolled-right", `${editor.scrollLeft}px`);
}

const { close } = combobox(editor, list, {
  source() {
    placeList();
    return typed() && `/query/terms?${new URLSearchParams({ q: typed() })}`;
  },
  choose({ name }) {
    const end = editor.selectionStart;
    editor.setRangeText(`${name} `, end - (typed()?.length ?? 0), end, "end");
  },
});
editor.addEventListener("click", close);
editor.addEventListener("keydown", ({ key }) => ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key) && close());
