"""The served graph on both back ends: lists, search, questions, expansion, and twenty clients.

Usage: python benchmarks/browsing.py GRAPH [--backend NAME] [--seconds N] [--lists-only]
The questions suit a graph of the English Wikipedia.
"""

import argparse
import html
import random
import re
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
from measuring import KGBUILD, measure

from kgbuild.graph.folder import Folder
from kgbuild.query.named import example_queries

CLIENTS, RUNAWAY_CLIENTS, TIME_LIMIT = 20, 3, 10
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
QUESTIONS = [
    "performers born in Chicago", "musicians who died in Nashville", "actors born in Texas",
    "philosophers who died in Paris", "ballplayers born in California", "the longest river",
    "athletes taller than 2 m", "people educated at Brown University", "French philosophers",
    "mathematicians born before 1700", "companies founded before 1860", "firms based in Chicago",
    "movies released in 2007", "rivers longer than 500 km", "writers who died after 2000",
    "cities with a population over 1 million", "films directed by Woody Allen",
    "What scientists born before 1920 won the Nobel prize?", "singers born in the 1950s",
    "How many politicians were born in Ohio?",
]  # fmt: skip
SEARCHES = [
    "a", "the", "john", "Albert Einstien", "Los Angeles", "performers", "birth place", "sao paulo",
    "bjork", "univ of", "list of", "new y", "1985", "battle of", "Shakespaere", "qqqq",
]  # fmt: skip
VARIATIONS = ["sort=-birthDate", "q=an&page=2", "view=map", "view=timeline"]
LINKED_TO = ["United_States", "Europe", "Chicago", "English_language", "Albert_Einstein"]
EXPANDED = {
    "performers": "SELECT (COUNT({distinct} ?x) AS ?n) {{ ?x {typed} kgo:Performer }}",
    "athletes": "SELECT (COUNT({distinct} ?x) AS ?n) {{ ?x {typed} kgo:Athlete }}",
    "performers born in Chicago": (
        "SELECT {distinct} ?x {{ ?x kgo:birthPlace kg:Chicago ; {typed} kgo:Performer }} ORDER BY ?x"
    ),
}
# The closure has each type once. A path reaches it once for each stated class, so needs DISTINCT.
FORMS = [
    {"typed": "a", "distinct": ""},
    {"typed": "kgb:statedType/rdfs:subClassOf*", "distinct": "DISTINCT"},
]
NARROWING_LINK = re.compile(r'href="(/browse\?[^"]*(?:has|min)\.[^"]*)"')


@contextmanager
def serving(graph: str, backend: str) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    """A server of its own process, from the moment that it says it is ready."""
    start = time.perf_counter()
    command = [
        *KGBUILD,
        "serve",
        graph,
        "--port=0",
        f"--backend={backend}",
        f"--timeout={TIME_LIMIT}",
    ]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line.split()[-1] for line in server.stderr if line.startswith("Browser"))
            print(f"  ready after {time.perf_counter() - start:.0f} s")
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client, server
            print(f"  the front then holds {server.memory_info().rss / 1e6:.0f} MB")
            assert server.poll() is None, "the server crashed"
        finally:
            server.terminate()


def timed(client: httpx.Client, server: psutil.Process) -> Callable[[str], httpx.Response]:
    """A `get` that notes the front's CPU time, which a busy machine does not stretch."""

    def get(link: str) -> httpx.Response:
        before = sum(server.cpu_times()[:2])
        response = client.get(link)
        response.extensions["cpu"] = (sum(server.cpu_times()[:2]) - before) * 1000
        return response

    return get


def percentile(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def milliseconds(response: httpx.Response) -> float:
    return response.raise_for_status().elapsed.total_seconds() * 1000


def report(name: str, responses: list[httpx.Response], target: int) -> None:
    times = sorted(map(milliseconds, responses))
    print(
        f"  {len(times)} {name}: median {statistics.median(times):.0f} ms, "
        f"95th percentile {percentile(times):.0f} ms, "
        f"{sum(taken < target for taken in times) / len(times):.0%} under {target} ms"
    )
    if cpu := [
        response.extensions["cpu"] for response in responses if "cpu" in response.extensions
    ]:
        print(
            f"    CPU: median {statistics.median(cpu):.0f} ms, 95th percentile {percentile(cpu):.0f} ms"
        )
    for response in sorted(responses, key=milliseconds)[-3:]:
        print(f"    {milliseconds(response):.0f} ms {response.url.query.decode()[:100]}")


def facet_pages(get: Callable[[str], httpx.Response], graph: str) -> list[httpx.Response]:
    """The ten largest classes and thirty others, each then narrowed twice. No page comes twice."""
    chance = random.Random(0)
    classes = sorted(
        Folder.open(graph).ontology.classes.values(), key=lambda c: (-c.instances, c.id)
    )
    others = [owner for owner in classes[10:] if owner.instances >= 20]
    pages: dict[str, httpx.Response] = {}
    for owner in classes[:10] + chance.sample(others, min(30, len(others))):
        links = [f"/browse?class={owner.id}"]
        for _ in range(3):
            if links := [link for link in links if link not in pages]:
                link = chance.choice(links)
                pages[link] = get(link)
                links = list(map(html.unescape, NARROWING_LINK.findall(pages[link].text)))
    return list(pages.values())


def compare_expansion(client: httpx.Client) -> None:
    def repeated(query: str) -> list[httpx.Response]:
        return [client.post("/sparql", data={"query": query}) for _ in range(9)]

    print(f"  an empty query: {statistics.median(map(milliseconds, repeated('ASK {}'))):.1f} ms")
    for name, template in EXPANDED.items():
        runs = [repeated(template.format(**form)) for form in FORMS]
        assert runs[0][0].json() == runs[1][0].json()
        plain, path = (statistics.median(map(milliseconds, run)) for run in runs)
        print(f"  {name}: expanded {plain:.1f} ms, path {path:.1f} ms, {path / plain:.1f} times")


def load(client: httpx.Client, urls: list[httpx.URL], seconds: float) -> Counter[str]:
    """Every answer is compared with the one that the idle server gave."""
    expected = {url: client.get(url).raise_for_status().content for url in urls}
    deadline = time.monotonic() + seconds

    def visit(number: int) -> Counter[str]:
        chance, outcomes = random.Random(number), Counter[str]()
        while time.monotonic() < deadline:
            if number < RUNAWAY_CLIENTS:
                response = client.post("/sparql", data={"query": RUNAWAY})
                is_ended = response.status_code == 503 or "more memory" in response.text
                outcomes["runaways ended" if is_ended else "WRONG"] += 1
            elif (response := client.get(url := chance.choice(urls))).is_error:
                outcomes[f"REFUSED ({response.status_code})"] += 1
            else:
                outcomes["right" if response.content == expected[url] else "WRONG"] += 1
        return outcomes

    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(visit, range(CLIENTS)), Counter())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--backend", choices=["oxigraph", "fuseki"])
    parser.add_argument("--seconds", type=float, default=60, help="of the load test")
    parser.add_argument(
        "--lists-only", action="store_true", help="and search: nothing asks the store"
    )
    options = parser.parse_args()
    if not options.lists_only:
        cold = [measure(*KGBUILD, "ask", options.graph, question) for question in QUESTIONS[:3]]
        print(f"cold ask, median of 3: {sorted(cold)[1]}")
    for backend in [options.backend] if options.backend else ["oxigraph", "fuseki"]:
        print(backend)
        with serving(options.graph, backend) as (client, server):
            get = timed(client, server)
            report("facet pages", pages := facet_pages(get, options.graph), 100)
            varied = [f"{shown.url}&{change}" for shown in pages[::8] for change in VARIATIONS]
            report("other orders and views", list(map(get, varied)), 300)
            report("searches", [get(f"/search?q={text}") for text in SEARCHES], 100)
            report("much-linked entities", [get(f"/resource/{title}") for title in LINKED_TO], 300)
            if options.lists_only:
                continue
            asked = [client.get("/ask", params={"question": question}) for question in QUESTIONS]
            report("questions", asked, 200)
            compare_expansion(client)
            if options.seconds:
                urls = [response.url for response in pages[::6] + asked] + [
                    client.base_url.join("/sparql").copy_set_param("query", query)
                    for query in example_queries().values()
                ]
                print(f"  {CLIENTS} clients: {dict(load(client, urls, options.seconds))}")


if __name__ == "__main__":
    main()
