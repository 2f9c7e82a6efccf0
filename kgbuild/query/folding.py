"""Names without case and accents, made alike in Python, SQL and SPARQL so that all three agree."""

import unicodedata
from collections import defaultdict
from string.templatelib import Template

from pyoxigraph import Variable

_LATIN_AND_GREEK = [*range(0xC0, 0x250), *range(0x386, 0x3CF), *range(0x1E00, 0x1F00)]
_NESTED_CALLS = 4  # each further level doubles the time that Oxigraph takes to parse a query
_ACCENTS = range(0x300, 0x370)
_ANY_ACCENT = f"[{chr(_ACCENTS[0])}-{chr(_ACCENTS[-1])}]"
UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ς": "σ"} | {
    "æ": "ae", "œ": "oe", "þ": "th", "ß": "ss",
}  # fmt: skip
"""The letters that Unicode does not take apart into a base and an accent."""
_PLAIN = UNDECOMPOSED | {
    letter: UNDECOMPOSED.get(base, base)
    for letter in map(chr, _LATIN_AND_GREEK)
    if letter.islower() and (base := unicodedata.normalize("NFD", letter)[0]) != letter
}
_TRANSLATION = str.maketrans(_PLAIN) | dict.fromkeys(_ACCENTS)


def folded(text: str) -> str:
    """
    >>> folded("Björk in Łódź")
    'bjork in lodz'
    """
    return text.lower().translate(_TRANSLATION)


def folded_in_sql(text: Template) -> Template:
    single = {letter: plain for letter, plain in _PLAIN.items() if len(plain) == 1}
    result = t"translate(lower({text}), {''.join(single)}, {''.join(single.values())})"
    for letter in sorted(_PLAIN.keys() - single.keys()):
        result = t"replace({result}, {letter}, {_PLAIN[letter]})"
    is_ascii = t"strlen({text}) = length({text})"
    return t"if({is_ascii}, lower({text}), regexp_replace({result}, {_ANY_ACCENT}, '', 'g'))"


def folded_in_sparql(text: Template, characters: str, result: str) -> list[Template]:
    """Lines that bind the variable `result`. SPARQL replaces letter by letter, so only the `characters` in use."""
    by_plain: dict[str, str] = defaultdict(str)
    # A capital sigma becomes another letter at the end of a word.
    for letter in sorted(set(characters.lower() + "ς" * ("Σ" in characters))):
        if (plain := folded(letter)) != letter:
            by_plain[plain] += letter
    lines, value = list[Template](), t"LCASE({text})"
    for number, (plain, letters) in enumerate(sorted(by_plain.items())):
        if number and not number % _NESTED_CALLS:
            lines.append(t"BIND ({value} AS {(step := Variable(f'{result}{len(lines) + 1}'))})")
            value = t"{step}"
        value = t"REPLACE({value}, {f'[{letters}]'}, {plain})"
    return [*lines, t"BIND ({value} AS {Variable(result)})"]
