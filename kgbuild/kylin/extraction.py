"""One property's candidate values in a document: the sentence classifier, then the CRF."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from kgbuild.kylin import signals
from kgbuild.kylin.features import Line, step
from kgbuild.kylin.model import AttributeModel
from kgbuild.kylin.prepared import Prepared
from kgbuild.kylin.signals import Labelling
from kgbuild.kylin.wordings import Meaning
from kgbuild.matching.documents import Known
from kgbuild.values.regions import regions

_GATE = -2.0
"""The log odds that the classifier must give a sentence. It errs towards recall."""
_HOPELESS, _HOPELESS_BESIDE_INFOBOX = -2.4, -1.5
"""Sentences with lower log odds give 0.5% of the facts; and 1.4% of those that an infobox lacks."""
_HOPELESS_MARGINAL = 0.08
"""Four candidates in ten are below it, and they give 0.2% of the facts."""
_MOST_SENTENCES = 6
_LEAST_SENTENCES = 2
_LEAST_MARGINAL = 0.03
_NAME_REACH = 4
"""How many tokens after the attribute's name a mention still follows it."""
_MOSTLY, _OFTEN = 0.5, 0.3
_FOLLOWS_NAME = "follows the name"


class Candidate(NamedTuple):
    line: Line
    words: str
    value: Known
    signals: list[float]
    """What the judge weighs."""
    is_named: bool
    """Whether a word of the attribute's name stands near it."""
    is_said: bool
    """Whether the words around it mean this property, rather than one that goes with it."""
    is_plain: bool
    """Whether they often give it, and no other more often."""


def read_candidates(page: Prepared, model: AttributeModel) -> list[Candidate]:
    passed = gated(_hopeful_lines(page, model), model)
    sequences = [(score, line, sequence(line, score, model)) for score, line in passed]
    return candidates(model, sequences, least=_HOPELESS_MARGINAL)


def _hopeful_lines(page: Prepared, model: AttributeModel) -> list[tuple[float, Line]]:
    """The sentence classifier's log odds, for the lines that may have a value of the right type."""
    weights, places = model.sentence_weights.table, page.word_places
    lines = page.lines_by_type.get(model.value_type, [])
    scores = [0.0] * len(page.lines)
    for word in sorted(weights.keys() & places.keys()) if lines else ():
        weight = weights[word]
        for place in places[word]:
            scores[place] += weight
    least = _HOPELESS_BESIDE_INFOBOX if page.document.facts else _HOPELESS
    return [(scores[at], page.lines[at]) for at in lines if scores[at] >= least]


def gated(scored: list[tuple[float, Line]], model: AttributeModel) -> list[tuple[float, Line]]:
    """The lines that go on to the CRF: the best scored, and a few that name the attribute."""
    ranked = sorted(scored, key=lambda pair: -pair[0])
    count = max(_LEAST_SENTENCES, sum(score >= _GATE for score, _ in ranked[:_MOST_SENTENCES]))
    naming = ((score, line) for score, line in ranked[count:] if line.names(model.keywords))
    return [*ranked[:count], *islice(naming, _LEAST_SENTENCES)]


def sequence(
    line: Line, score: float, model: AttributeModel, own: frozenset[str] = frozenset()
) -> list[list[str]]:
    """The CRF's features for each mention of the right type. `own` are a training article's values."""
    items = []
    verdict, is_naming = f"sentence={round(score)}", line.names(model.keywords)
    for index in line.by_type[model.value_type]:
        seen = f"known={step(model.known.count(line.mentions[index], own))}"
        where = f"{seen} {line.is_category} {line.position == 0}"
        context, itself = line.features(index)
        items.append([*context, *itself, verdict, seen, where])
        if is_naming and line.nearness(index, model.keywords)[0] >= 1 / _NAME_REACH:
            items[-1].append(_FOLLOWS_NAME)
    return items


def candidates(
    model: AttributeModel,
    sequences: Sequence[tuple[float, Line, list[list[str]]]],
    own: frozenset[str] = frozenset(),
    least: float = 0.0,
) -> list[Candidate]:
    """A candidate for each distinct value with the `least` marginal, and its best sentence."""
    found: dict[str, list[Labelling]] = {}
    known = model.known
    for score, line, items in sequences:
        marginals = model.crf.marginals(items)
        for index, marginal, item in zip(
            line.by_type[model.value_type], marginals, items, strict=True
        ):
            if marginal >= _LEAST_MARGINAL or _FOLLOWS_NAME in item:
                seen = Labelling(marginal, score, line, index)
                found.setdefault(known.key(seen.mention), []).append(seen)
    peaks = {key: max(seen.marginal for seen in labellings) for key, labellings in found.items()}
    results, shared = [], signals.of_model(model)
    for key, labellings in found.items():
        if peaks[key] < least:
            continue
        # A sentence is better evidence than a category, and a full date better than its year.
        prose = (seen for seen in labellings if not seen.line.is_category)
        fair = [seen for seen in prose if seen.marginal >= peaks[key] / 4] or labellings
        best = max(fair, key=lambda seen: seen.marginal * (1 + _is_full_date(seen.mention.value)))
        others = [peak for other, peak in peaks.items() if other != key]
        row = signals.of_labellings(labellings, best, others)
        row += signals.of_mention(best, model, own) + shared
        meanings = [seen.meanings(model) for seen in labellings]
        own_meanings = meanings[labellings.index(best)]
        row += signals.of_wordings(own_meanings, meanings)
        text, mention = best.line.sentence.text, best.mention
        words = text[mention.start : mention.end]
        is_named = max(best.line.nearness(best.position, model.keywords)[:2]) >= 1 / _NAME_REACH
        value = known.value(mention, text)
        is_said = not model.wordings.data or _is_said(best, own_meanings)
        is_plain = any(one.share == 1 and one.rate >= _OFTEN for one in own_meanings)
        results.append(Candidate(best.line, words, value, row, is_named, is_said, is_plain))
    return results


def _is_said(seen: Labelling, meanings: list[Meaning]) -> bool:
    """A category has no verb, so its wording must give the property in most articles that use it."""
    value = seen.mention.value
    if (
        seen.line.position == 0
        and not seen.line.is_category
        and (value.within or value.value in regions())
    ):
        return True  # the parts of an opening address have one wording, and many properties
    is_telling = not seen.line.is_category or any(one.rate >= _MOSTLY for one in meanings)
    return is_telling and any(one.share >= _MOSTLY for one in meanings)


def _is_full_date(value: Known) -> bool:
    return value.kind == "date" and len(value.value) >= len("YYYY-MM-DD")
