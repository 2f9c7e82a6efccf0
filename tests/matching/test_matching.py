import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.matching.documents import Document, Known, Sentence, plain_sentences, split_sentences
from kgbuild.matching.matcher import ValueMatcher
from kgbuild.matching.mentions import Lexicon, MentionFinder
from kgbuild.matching.subject import Subject
from kgbuild.wikitext.prose import LinkSpan, Section

FINDER = MentionFinder(Lexicon({"big apple": "New York City"}, {"jazz"}))
WORDS = [
    "Dr.",
    "Ann",
    "was",
    "born",
    "in",
    "3",
    "May",
    "1950",
    "Ohio",
    ",",
    ".",
    "jazz",
    "(",
    ")",
    '"',
    "12 km",
    "–",
]


def annotated(text):
    sentence = Sentence(text)
    sentence.mentions = FINDER.find(sentence, {})
    return sentence


@pytest.mark.parametrize(
    ("text", "fact", "words"),
    [
        ("She was born on 3 May 1950.", Known("date", "1950-05-03"), "3 May 1950"),
        ("Ann (1850, Oslo – 9 March 1918) sang.", Known("date", "1918-03-09"), "9 March 1918"),
        ("He played from 1975 until 1990.", Known("date", "1990"), "1990"),
        ("It runs for 12 miles.", Known("quantity", "19300", "m"), "12 miles"),
        ("He lives in the Big Apple now.", Known("entity", "New York City"), "Big Apple"),
        ("He plays jazz.", Known("entity", "Jazz"), "jazz"),
        ("She left Dayton, Ohio early.", Known("entity", "Dayton, Ohio"), "Dayton"),
    ],
)
def test_values_match_as_typed_values(text, fact, words):
    [(_, mention)] = ValueMatcher([annotated(text)]).places(fact)
    assert text[mention.start : mention.end] == words


def test_a_nickname_is_no_part_of_a_name():
    [name] = annotated('Stephen Ray "Stevie" Roe sang.').mentions
    assert name.value.value == "Stephen Ray Roe"


def test_the_title_is_one_mention_whatever_its_words():
    document = Document("Tea in Oslo (film)", [Sentence("Tea in Oslo is a film about Oslo.")])
    FINDER.annotate(document, document.sentences)
    assert [mention.value.value for mention in document.sentences[0].mentions] == [
        "Tea in Oslo",
        "Oslo",
    ]


@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_mentions_are_in_order_and_never_overlap(text):
    ends = [end for mention in annotated(text).mentions for end in (mention.start, mention.end)]
    assert ends == sorted(ends) and all(0 <= end <= len(text) for end in ends)


def test_a_line_of_a_document_may_be_wrapped_or_be_a_paragraph():
    lines = ["She moved on to\nthe U.S.", 'They called her "Dess"', "Łódź gave her a prize."]
    found = [sentence.text for sentence in plain_sentences("\n".join(lines))]
    assert found == [line.replace("\n", " ") for line in lines]


def test_sentences_keep_their_links_and_abbreviations():
    text = "Dr. Ames joined Yahoo! Inc in 1999. She left for St. Paul later."
    links = [LinkSpan(16, 26, "Yahoo"), LinkSpan(49, 57, "Saint Paul")]
    sentences = list(split_sentences([Section("", text, links)]))
    assert [s.text[a.start : a.end] for s in sentences for a in s.links] == [
        "Yahoo! Inc",
        "St. Paul",
    ]
    assert len(sentences) == 2


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Odessa Finch sang.", ["Odessa Finch"]),
        ("They called on Dess.", ["Dess"]),
        ("In 1960 Finch met Anna Finch.", ["Finch"]),
        ("Then she left, and he stayed.", ["she"]),
    ],
)
def test_the_subject_by_name_synonym_part_and_pronoun(text, found):
    opening = plain_sentences("Odessa Finch was an actress. She sang and she danced.")
    subject = Subject(
        Document("Odessa Finch (actress)", opening, synsets=["actress.n.01"], synonyms=["Dess"])
    )
    assert [text[a:b] for a, b in subject.spans(text)] == found


def test_the_subject_by_its_type():
    assert Subject(Document("Amherst, Mass", [], synsets=["town.n.01"])).spans(
        "Mass has the town."
    ) == [(9, 17)]
