import pytest

from kgbuild.extractors.prose.doubts import is_doubtful, is_other_sort_of_place


@pytest.mark.parametrize(
    ("name", "words", "doubted", "trusted"),
    [
        ("party", "Whig", "She was never a Whig.", "She did not stand, but was a Whig."),
        ("team", "Tarn", "He didn't play for Tarn.", "He not only played for Tarn."),
        ("office", "Mayor", "He ran unsuccessfully for Mayor.", "He was elected Mayor."),
        ("death place", "Leeds", "Their eldest son died in Leeds.", "Her son said she died in Leeds."),
        ("current club", "Tarn", "He is a former player of Tarn.", "He plays for Tarn."),
        ("past teams", "Tarn", "He is a goalkeeper for Tarn.", "He is a coach who played for Tarn."),
        ("death date", "1290", "He died after 1290.", "After the war he died in 1290."),
        ("birth date", "1922", "Ann (born 1922 or 1923) is a dancer.", "Ann or Anne was born in 1922."),
        ("date", "1862", "The war began in 1862.", "The battle was fought in 1862."),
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


@pytest.mark.parametrize(
    ("name", "words", "value", "is_other"),
    [
        ("country", "Tarn County", "Tarn County, Ohio", True), ("country", "Texas", "Texas", True),
        ("country", "Norwegian", "Norway", False), ("country", "Scotland", "Scotland", False),
        ("birth place", "Norwegian", "Norway", True), ("birth place", "Norway", "Norway", False),
    ],
)  # fmt: skip
def test_a_place_must_be_of_its_propertys_sort(name, words, value, is_other):
    assert is_other_sort_of_place(name, words, value) == is_other
