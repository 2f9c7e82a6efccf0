"""Things found by what a person types of their names."""

from kgbuild.graph.vocabulary import short_title
from kgbuild.query.spelling import near_spellings
from kgbuild.questions.name_index import NameIndex, Thing
from kgbuild.questions.word_index import words_of
from kgbuild.questions.words import name_key

_MOST_WORDS = 12
_CANDIDATES = 200


def search_things(names: NameIndex, text: str, limit: int) -> list[Thing]:
    """Up to `limit` that have a page, and as many that are only linked to, the best first.

    Whole names lead, and then the most prominent of those in which the text's words start some.
    If there are none, each word may have one slip.
    """
    words, key = words_of(text)[:_MOST_WORDS], name_key(text)
    candidates = max(limit, _CANDIDATES)
    named = names.things_called(key, candidates) if key else names.things_titled(text.strip())
    found = names.things_with([[word] for word in words], candidates, is_prefix=True)
    if not (named or found):
        spellings = [[word, *names.known_words(near_spellings(word))] for word in words]
        found = names.things_with(spellings, candidates, is_prefix=False)
    found.sort(key=lambda thing: len(words_of(short_title(thing.title))) != len(words))
    ranked = list(dict.fromkeys([*named, *found]))
    described = [thing for thing in ranked if thing.page][:limit]
    kept = {*described, *[thing for thing in ranked if not thing.page][:limit]}
    return [thing for thing in ranked if thing in kept]
