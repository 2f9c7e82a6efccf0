"""What is worth training on a wiki, given the models that are lent to it."""

from collections import Counter

from kgbuild.kylin.library import ENOUGH_ARTICLES
from kgbuild.kylin.model import Models
from kgbuild.kylin.training import LEAST_STATING, MAX_ARTICLES, MIN_ARTICLES

_MORE = 2
"""How many times a lent model's examples it takes to train a clearly better one."""
_RARE_SHARE, _RARE_ARTICLES = 0.01, 30
"""An attribute that is stated in fewer articles than both gives hardly any fact."""
_STRANGE_SHARE = 0.05
"""The share of a wiki's articles whose classes a lent classifier may lack."""


class Needs:
    def __init__(self, lent: Models, sizes: dict[str, int], is_like_lender: bool) -> None:
        """`sizes` has the articles of each class. A wiki `is_like_lender` if it is written alike."""
        self._lent, self._sizes, self._is_like_lender = lent, sizes, is_like_lender
        self._rivals = {
            (group, model.property): model.articles
            for group, models in lent.groups.items()
            for model in models
        }
        rare = min(_RARE_SHARE * sum(sizes.values()), _RARE_ARTICLES)
        self._least = max(MIN_ARTICLES, rare)

    def extractor(self, group: str, name: str, having: float, stating: Counter[str]) -> bool:
        """Of the articles `having` the property `name`, each class has so many `stating` it."""
        if stating.total() < max(self._least, LEAST_STATING * having):
            return False
        if not (rival := self._rivals.get((group, name))):
            return True
        strange = sum(count for owner, count in stating.items() if not self._knows(owner))
        examples = min(stating.total(), MAX_ARTICLES)
        return examples >= _MORE * rival or strange >= min(ENOUGH_ARTICLES, rival)

    def classifier(self) -> bool:
        total = sum(self._sizes.values())
        strange = sum(size for owner, size in self._sizes.items() if not self._knows(owner))
        lent = max((classifier.articles for classifier in self._lent.classifiers), default=0)
        return total >= _MORE * lent or strange >= _STRANGE_SHARE * total

    def _knows(self, owner: str) -> bool:
        return self._is_like_lender and owner in self._lent.profiles
