"""A ground Markov logic network of weighted clauses, with inference by belief propagation.

Propagation is deterministic, which sampling is not, and exact where the clauses form no loop.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Literal = tuple[int, bool]
"""An atom, and the truth value that satisfies the clause."""
_CLAMP = 30.0
_DAMPING = 0.3


class _Clauses(NamedTuple):
    """The ground clauses of one length."""

    formulas: NDArray[np.int64]
    atoms: NDArray[np.int64]
    signs: Floats


class Network:
    def __init__(self, atom_count: int, clauses: Iterable[tuple[str, Sequence[Literal]]]) -> None:
        self.atom_count = atom_count
        numbers: dict[str, int] = {}
        by_length = defaultdict(list)
        for formula, literals in clauses:
            by_length[len(literals)].append((numbers.setdefault(formula, len(numbers)), literals))
        self.formulas = list(numbers)
        self._groups = []
        for _, group in sorted(by_length.items()):
            table = np.array([literals for _, literals in group], dtype=np.int64)
            formulas = np.array([formula for formula, _ in group])
            self._groups.append(_Clauses(formulas, table[..., 0], 2.0 * table[..., 1] - 1))

    def marginals(self, weights: Mapping[str, float]) -> Floats:
        """The probability that each atom is true."""
        vector = np.array([weights.get(formula, 0.0) for formula in self.formulas])
        return self.propagate(vector, {})[0]

    def propagate(
        self, weights: Floats, known: Mapping[int, bool], rounds: int = 60
    ) -> tuple[Floats, Floats]:
        """Given the `known` atoms: the marginals, and each formula's expected true groundings."""
        fixed = np.zeros(self.atom_count)
        fixed[list(known)] = [_CLAMP if truth else -_CLAMP for truth in known.values()]
        messages = [np.zeros(group.atoms.shape) for group in self._groups]
        for round_ in range(rounds):
            odds, change = self._log_odds(fixed, messages), 0.0
            for n, group in enumerate(self._groups):
                if round_ and group.atoms.shape[1] == 1:
                    continue
                unmet = _unmet(group, odds, messages[n])
                others = np.stack(
                    [np.delete(unmet, k, 1).prod(1) for k in range(unmet.shape[1])], 1
                )
                penalty = np.expm1(-weights[group.formulas])[:, None]
                update = -group.signs * np.log1p(np.maximum(penalty * others, -1 + 1e-12))
                change = max(change, float(np.abs(update - messages[n]).max()))
                messages[n] = update + (_DAMPING * (messages[n] - update) if round_ else 0)
            if change < 1e-4:
                break
        odds, expected = self._log_odds(fixed, messages), np.zeros(len(self.formulas))
        for group, sent in zip(self._groups, messages, strict=True):
            broken = _unmet(group, odds, sent).prod(1)
            satisfied = (1 - broken) / (1 - broken + broken * np.exp(-weights[group.formulas]))
            expected += np.bincount(group.formulas, satisfied, len(self.formulas))
        return sigmoid(odds), expected

    def _log_odds(self, fixed: Floats, messages: list[Floats]) -> Floats:
        odds = fixed.copy()
        for group, sent in zip(self._groups, messages, strict=True):
            odds += np.bincount(group.atoms.ravel(), sent.ravel(), self.atom_count)
        return odds

    def learn(
        self, known: Mapping[int, bool], steps: int = 150, decay: float = 0.3
    ) -> dict[str, float]:
        """Weights that make the known atoms likely; the other atoms are summed out."""
        weights, mean, square = (np.zeros(len(self.formulas)) for _ in range(3))
        for step in range(1, steps + 1):  # Adam
            wanted, given = (
                self.propagate(weights, known, 15)[1],
                self.propagate(weights, {}, 15)[1],
            )
            gradient = wanted - given - decay * weights
            mean, square = 0.8 * mean + 0.2 * gradient, 0.99 * square + 0.01 * gradient**2
            rate = 0.25 * (1 - step / (steps + 1))
            weights += rate * mean / (1 - 0.8**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        return dict(sorted(zip(self.formulas, np.round(weights, 3).tolist(), strict=True)))


def _unmet(group: _Clauses, odds: Floats, sent: Floats) -> Floats:
    """How likely each literal is false, by all but its own clause."""
    return sigmoid(-group.signs * (odds[group.atoms] - sent))


def sigmoid(odds: Floats) -> Floats:
    return np.asarray(0.5 * (1 + np.tanh(odds / 2)))
