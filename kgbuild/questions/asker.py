"""Answers a question by its cheapest reading, or refuses it."""

import difflib
import re

from msgspec.structs import replace

from kgbuild.graph.folder import Folder
from kgbuild.query.shared_tables import SharedTables
from kgbuild.questions.answers import Answers
from kgbuild.questions.caveats import caveats
from kgbuild.questions.chart import Chart, NotUnderstood
from kgbuild.questions.description import reading_lines
from kgbuild.questions.forms import readings
from kgbuild.questions.knowledge import Knowledge
from kgbuild.questions.meaning import Listing, Members, Reading, Scored, Truth, cheapest
from kgbuild.questions.mentions import entries, inexact_name
from kgbuild.questions.phrases import phrase
from kgbuild.questions.presenting import Presenter
from kgbuild.questions.refusals import HINT, refusal
from kgbuild.questions.translation import Translation
from kgbuild.questions.words import is_english, name_key, split_question, written
from kgbuild.store.protocol import Store, Table

MAX_CHARACTERS = 300
MAX_WORDS = 40
_CLOSE = 0.06  # another reading that costs at most this much more is offered too
_RIVALS = 3
_QUESTION_WORDS = ("who", "whose", "which", "what", "when", "where", "how")
_LEAST_LIKENESS = 0.75


class Asker:
    def __init__(
        self, folder: Folder, store: Store, tables: SharedTables, prose: bool = True
    ) -> None:
        """`prose` says whether the store holds the facts that were read from text."""
        self._knowledge = Knowledge(folder, store)
        self._presenter = Presenter(self._knowledge, tables, prose)

    def ask(self, question: str, expand: bool = True) -> Answers:
        chart = self._chart(question, expand)
        ranked = cheapest(list(readings(chart)), _RIVALS)
        if not ranked and (meant := _meant_question_word(chart)):
            slip = chart.words[0].text
            mended = self.ask(question.replace(slip, meant, 1), expand)
            notes = [f"Read {slip!r} as {meant}.", *mended.notes]
            return replace(mended, question=question, notes=notes)
        if not ranked:
            raise NotUnderstood(refusal(chart))
        reading = ranked[0].meaning
        translation = Translation(self._knowledge.vocabulary, expand)
        sparql = translation.query(reading)
        table = self._run(reading, expand)
        lines = reading_lines(reading)
        lists_members = isinstance(reading, Listing) and isinstance(reading.things, Members)
        if not (table.rows or lists_members or isinstance(reading, Truth)):
            raise NotUnderstood(f"The graph does not hold that: {'; '.join(lines)}.")
        guesses = _guessed_names(chart, lines)
        if guesses and not (table.rows or table.truth):
            raise NotUnderstood(inexact_name(chart, guesses[0]))
        notes = [
            *(f"Read {chart.corrections[name]!r} as {name}." for name in guesses),
            *caveats(self._knowledge, reading, len(table.rows)),
            *self._rivals(ranked, table, expand),
        ]
        answers = self._presenter.answers(reading, table.rows, translation.columns)
        is_counted = lists_members or (isinstance(reading, Listing) and reading.counts)
        count = len(answers) if is_counted else None
        return Answers(question, lines, sparql, answers, notes, count, table.truth)

    def _chart(self, question: str, expand: bool) -> Chart:
        if len(question) > MAX_CHARACTERS or len(words := split_question(question)) > MAX_WORDS:
            raise NotUnderstood(
                f"A question may have up to {MAX_CHARACTERS} characters and {MAX_WORDS} words."
            )
        if not words:
            raise NotUnderstood(HINT)
        return Chart(words, self._knowledge, expand, phrase)

    def _run(self, reading: Reading, expand: bool) -> Table:
        if isinstance(reading, Truth):  # a served store takes only SELECT
            met = Listing(Members(reading.conditions, among=reading.subject))
            return Table([], [], bool(self._run(met, expand).rows))
        sparql = Translation(self._knowledge.vocabulary, expand).query(reading)
        return self._knowledge.store.query(sparql)

    def _rivals(self, ranked: list[Scored[Reading]], table: Table, expand: bool) -> list[str]:
        """A note on each reading that is nearly as cheap and has other answers."""
        notes = []
        for cost, reading in ranked[1:]:
            if cost - ranked[0].cost <= _CLOSE:
                other = self._run(reading, expand)
                found = {row[0] for row in other.rows}
                if other.truth != table.truth or not found <= {row[0] for row in table.rows}:
                    notes.append(f"It could also mean: {'; '.join(reading_lines(reading))}.")
        return notes


def _meant_question_word(chart: Chart) -> str | None:
    """The one that the first word is a slip for, if that is neither English nor a name."""
    first = chart.words[0].lower
    is_name = chart.words[0].is_capitalised and entries(chart, chart.words[:1])
    if is_english(first) or first in _QUESTION_WORDS or is_name:
        return None
    return next(iter(difflib.get_close_matches(first, _QUESTION_WORDS, 1, _LEAST_LIKENESS)), None)


def _guessed_names(chart: Chart, reading: list[str]) -> list[str]:
    """The whole names in the reading that the question misspelt or cut short."""
    text, words = "\n".join(reading), chart.words
    spelt_out = {
        name_key(written(words[start:end]))
        for end in range(len(words) + 1)
        for start in range(end if chart.corrections else 0)
    }
    used = [
        name for name in chart.corrections if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
    ]
    whole = [name for name in used if not any(name in other for other in set(used) - {name})]
    return [name for name in whole if name_key(name) not in spelt_out]
