import pytest

from kgbuild import KgbuildError
from kgbuild.evaluation.carb import evaluate_carb, read_gold, read_predictions, score


def scored(gold, predictions):
    return score(
        read_gold(f"S\t{line}" for line in gold),
        read_predictions(f"S\t{line}" for line in predictions),
    )


def test_words_are_matched_slot_by_slot():
    curve = scored(["is in\tAda\tLeeds\tnow\tC: Tom said"], ["1\tbe\tAda\told Leeds"])
    assert (curve.precision, curve.recall) == pytest.approx((3 / 4, 3 / 5))


def test_a_repeated_prediction_costs_precision_until_a_threshold_drops_it():
    gold = ["ate\tAda\tfish"]
    assert scored(gold, ["0.9\tate\tAda\tfish", "0.9\tate\tAda\tfish"]).precision == 0.5
    assert scored(gold, ["0.9\tate\tAda\tfish", "0.1\tate\tAda\tfish"]).f1 == 1


def test_only_verbs_of_saying_may_swap_their_arguments():
    assert scored(["said\tAda\tno"], ["1\tsaid\tno\tAda"]).f1 == 1
    assert scored(["ate\tAda\tfish"], ["1\tate\tfish\tAda"]).f1 == pytest.approx(1 / 3)


def test_a_line_that_is_no_tuple_is_named():
    with pytest.raises(KgbuildError, match="Line 1"):
        read_predictions(["S\tate\tAda\tfish"])


def test_the_published_output_gets_its_published_score(real_data):
    gold, predicted = (
        (real_data / "openie" / f"carb-dev-{name}.tsv").read_text(encoding="utf-8").splitlines()
        for name in ("gold", "openie5")
    )
    curve = score(read_gold(gold), read_predictions(predicted))
    assert (round(curve.f1, 3), round(curve.auc, 3)) == (0.458, 0.240)


def test_the_shipped_models_keep_their_quality(real_data):
    scores = {mode: s["held out"] for mode, s in evaluate_carb(real_data / "openie").items()}
    assert scores["parse"].f1 >= 0.53
    assert scores["parse"].auc >= 0.36
    assert scores["pos"].f1 >= 0.42
    assert scores["plain"].f1 < scores["parse"].f1
