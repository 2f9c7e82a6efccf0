import pytest

from kgbuild.extractors.prose.named_values import NamedValues
from kgbuild.kog.model import Ontology
from kgbuild.kog.property_model import Property
from kgbuild.matching.documents import Document, Sentence

READER = NamedValues(Ontology(properties={n: Property(n, n, "text") for n in ("motto", "name")}))


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("Its motto is Ever onward and upward, from a hymn.", ["Ever onward and upward"]),
        ('Tarn College\'s official motto was "by work, not words."', ["by work, not words"]),
        ("Its motto is In St. Ada we trust.", ["In St. Ada we trust"]),
        ("Leeds's motto is Ever onward.", []),
        ("Its motto was chosen in 1900.", []),
        ("Its name is Gothic in origin.", []),
    ],
)
def test_a_text_under_its_propertys_name(sentence, values):
    document = Document("Tarn College", [Sentence(sentence)])
    assert [fact.value for fact in READER.read(document)] == values
