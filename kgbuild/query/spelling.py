"""What a mistyped word may have meant."""

from string import ascii_lowercase

_LENGTHS = range(4, 25)  # a shorter word is one slip from too many others


def near_spellings(word: str) -> set[str]:
    """Those with one letter dropped, added, changed or swapped with the next.

    Looking these up costs the same however many names there are.

    >>> "einstein" in near_spellings("einstien")
    True
    """
    if len(word) not in _LENGTHS:
        return set()
    found = set()
    for cut in range(len(word) + 1):
        start, rest = word[:cut], word[cut:]
        found |= {start + rest[1:], start + rest[1:2] + rest[:1] + rest[2:]}
        found.update(start + letter + end for letter in ascii_lowercase for end in (rest, rest[1:]))
    return found
