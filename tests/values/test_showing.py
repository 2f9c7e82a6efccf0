import pytest

from kgbuild.resources import table
from kgbuild.values.showing import everyday_unit, show_period, show_range, show_value, show_year


@pytest.mark.parametrize(
    ("kind", "value", "unit", "name", "shown"),
    [
        ("quantity", "7860", "s", "runtime", "131 min"),
        ("quantity", "370368299.8", "m2", "area", "370.4 km²"),
        ("quantity", "0.0000224", "1/m2", "density", "22.4 per km²"),
        ("quantity", "0.022081", "1/m2", "density", "22,081 per km²"),
        ("quantity", "0", "m", "elevation", "0 m"),
        ("quantity", "-86", "m", "elevation", "-86 m"),
        ("quantity", "25", "m/s", "speed", "90 km/h"),
        ("quantity", "91500000", "Hz", "frequency", "91.5 MHz"),
        ("money", "1234.56", "USD", "price", "1,234.56 USD"),
        ("number", "30760", None, "population", "30,760"),
        ("number", "30760", None, "zipcode", "30760"),
        ("number", "1967", None, "last eruption", "1967"),
        ("number", "3.14159", None, "ratio", "3.14159"),
        ("number", "12345678901234567891", None, "order", "12,345,678,901,234,567,891"),
        ("date", "-0043-03-15", None, "death date", "15 March 44 BC"),
    ],
)
def test_a_value_reads_as_people_write_it(kind, value, unit, name, shown):
    assert show_value(kind, value, unit, name) == shown


def test_a_range_has_one_unit_and_one_style():
    assert show_range(0.0508, 0.0762, "m") == "51–76 mm"
    assert show_range(1.75, 1.8, "m") == "1.75–1.8 m"
    assert show_range(9000, 12_000, "m") == "9–12 km"
    assert show_range(5000, 12_000, None) == "5,000–12,000"
    assert show_range(-5, 3, None) == "-5 to 3"


def test_periods_name_their_era():
    assert show_period("1990", "1998") == "1990–1998"
    assert show_period("-0026", "0014") == "27 BC – 14 AD"
    assert show_period(None, "-0043") == "until 44 BC"
    assert show_year(-499) == "500 BC"


def test_no_everyday_unit_is_written_as_code():
    labels = [everyday_unit(unit, 5).label for unit in table("values/units")["si"]]
    assert not [label for label in labels if set(label) & set("123")]
