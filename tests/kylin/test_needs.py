from collections import Counter

import pytest

from kgbuild.kylin.library import SHIPPED, load_models
from kgbuild.kylin.needs import Needs

LENT = load_models(SHIPPED)
FEW = min(LENT.groups["Place"], key=lambda model: model.articles)
SIZES = {"Person": 5000, "Settlement": 5000}


@pytest.mark.parametrize(
    ("group", "name", "stating", "is_needed"),
    [
        ("Person", "birthDate", {"Person": 4000}, False),
        ("Person", "birthDate", {"Gristmiller": 200}, True),
        ("Place", FEW.property, {"Settlement": 100}, True),
        ("Place", "millrace", {"Settlement": 100}, True),
        ("Place", "millrace", {"Settlement": 10}, False),
    ],
    ids=["well taught", "a strange class", "poorly taught", "new", "new but rare"],
)
def test_only_what_the_lent_models_lack_is_trained(group, name, stating, is_needed):
    needs, counts = Needs(LENT, SIZES, is_like_lender=True), Counter(stating)
    assert needs.extractor(group, name, counts.total(), counts) == is_needed


def test_another_kind_of_wiki_trains_its_own():
    needs = Needs(LENT, SIZES, is_like_lender=False)
    assert needs.extractor("Person", "birthDate", 200, Counter(Person=200))
    assert needs.classifier()


def test_a_classifier_is_trained_for_strange_classes():
    assert not Needs(LENT, SIZES, is_like_lender=True).classifier()
    assert Needs(LENT, SIZES | {"Gristmill": 2000}, is_like_lender=True).classifier()
