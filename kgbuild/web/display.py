"""Values and addresses as the templates write them."""

import re
from urllib.parse import quote, urlencode

from markupsafe import Markup

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)


def resource_path(title: str) -> str:
    return "/resource/" + quote(title.replace(" ", "_"), safe=":(),")


def browse_path(class_id: str) -> str:
    """The list of the instances that a class's count is of."""
    return address("/browse", **{"class": class_id, "described": "yes"})


def ontology_path(name: str) -> str:
    return "/ontology/" + quote(name, safe="")


def address(path: str, **parameters: object) -> str:
    return f"{path}?{urlencode(parameters)}"


def is_web_address(text: str | None) -> bool:
    """Only these may become links: a wiki's `javascript:` URL stays text."""
    return bool(text and _WEB_ADDRESS.fullmatch(text))


def marked(sentence: str, mention: str | None) -> Markup:
    """The sentence with the mention marked, as whole words if it occurs so."""
    words = r"\s*".join(map(re.escape, (mention or "").split()))
    found = words and (re.search(rf"(?<!\w){words}(?!\w)", sentence) or re.search(words, sentence))
    if not found:
        return Markup.escape(sentence)
    before, after = sentence[: found.start()], sentence[found.end() :]
    return Markup("{}<mark>{}</mark>{}").format(before, found[0], after)
