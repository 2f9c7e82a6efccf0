import msgspec
import numpy as np

from kgbuild.kylin.judge import Judge, train_judge


def trials(count):
    """Right where two signals of unlike scale agree, which no single weight can express."""
    signals = np.random.default_rng(count).normal([5] * 8, [1, 30] * 4, (count, 8))
    return signals.astype(np.float32), (signals[:, 0] > 5) == (signals[:, 1] > 5)


def test_a_stored_judge_weighs_signals_together():
    judge = msgspec.msgpack.decode(msgspec.msgpack.encode(train_judge(*trials(8000))), type=Judge)
    signals, truths = trials(500)
    assert np.mean((judge.log_odds(signals) > 0) == truths) > 0.9


def test_with_few_trials_the_crf_decides():
    odds = train_judge(*trials(100)).log_odds(np.array([[-3] + [0] * 7, [3] + [0] * 7], np.float32))
    assert odds[0] < -2 and odds[1] > 2
