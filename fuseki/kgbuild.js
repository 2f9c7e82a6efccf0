// Added to Fuseki's UI: its editor starts with an example, and it leads to kgbuild's browser.
import graph from "./graph.json" with { type: "json" };

const QUERY_PAGE = "#/dataset/kg/query";
const PLACEHOLDER = "?sub ?pred ?obj .\n} LIMIT 10";
if (["", "#/"].includes(location.hash) && !sessionStorage.visited) location.replace(QUERY_PAGE);
sessionStorage.visited = true;

function fillEditor() {
  const editor = document.querySelector(".yasqe .CodeMirror")?.CodeMirror;
  // The editor keeps the last query that was run. Only its own placeholder is replaced.
  if (!editor || editor.wasSeen) return;
  editor.wasSeen = true;
  if (editor.getValue().includes(PLACEHOLDER)) editor.setValue(graph.example);
}

function linkToFacets() {
  const bar = document.querySelector(".navbar-nav");
  if (!bar || document.querySelector("#facets")) return;
  const item = Object.assign(document.createElement("li"), { id: "facets", className: "nav-item" });
  const link = { className: "nav-link", href: `${graph.browser}/browse`, textContent: "browse by facets" };
  item.append(Object.assign(document.createElement("a"), link));
  bar.append(item);
}

// The graph's IRIs need not be addresses, but the browser has a page for each.
function linkResults() {
  for (const link of document.querySelectorAll(".yasr a[href]")) {
    const iri = link.getAttribute("href");
    const path = iri.startsWith(graph.base) ? iri.slice(graph.base.length) : "";
    const page = `${graph.browser}/${path}`;
    if (/^(resource|ontology)\//.test(path) && page !== iri) link.href = page;
  }
}

new MutationObserver(() => {
  fillEditor();
  if (!graph.browser) return;
  linkToFacets();
  linkResults();
}).observe(document.body, { childList: true, subtree: true });
