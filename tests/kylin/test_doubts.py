import pytest

from kgbuild.extractors.prose.doubts import is_doubtful


@pytest.mark.parametrize(
    ("name", "words", "doubted", "trusted"),
    [
        ("party", "Whig", "She was never a Whig.", "She did not stand, but was a Whig."),
        ("team", "Tarn", "He didn't play for Tarn.", "He not only played for Tarn."),
        ("office", "Mayor", "He ran unsuccessfully for Mayor.", "He was elected Mayor."),
        ("death place", "Leeds", "Their eldest son died in Leeds.", "Her son said she died in Leeds."),
        ("current club", "Tarn", "He is a former player of Tarn.", "He plays for Tarn."),
        ("past teams", "Tarn", "He is a goalkeeper for Tarn.", "He is a coach who played for Tarn."),
        ("service end", "1998", "She has served since 1998.", "She served from 1990 to 1998."),
    ],
)  # fmt: skip
def test_a_sentence_must_assert_the_value_of_its_subject(name, words, doubted, trusted):
    assert is_doubtful(name, words, doubted)
    assert not is_doubtful(name, words, trusted)


@pytest.mark.parametrize("name", ["mother", "parents", "spouse", "children"])
def test_a_relative_may_be_the_value(name):
    assert not is_doubtful(name, "Ann Roe", "His mother was the painter Ann Roe.")


@pytest.mark.parametrize(
    ("name", "is_opaque"),
    [("first", True), ("next year", True), ("height text", True), ("first flight", False), ("text", False)],
)  # fmt: skip
def test_a_name_that_says_nothing_alone_gets_no_fact(name, is_opaque):
    assert is_doubtful(name, "1950", "It came in 1950.") == is_opaque
