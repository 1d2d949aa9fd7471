import pytest

from entity_search.kb.aliases import derived_names


@pytest.mark.parametrize(
    ("name", "type", "expected"),
    [
        ("Orla Venn (potter)", "PERSON", ["Orla Venn", "Venn"]),
        ("Tobin van der Holt Jr.", "PERSON", ["Tobin van der Holt", "van der Holt", "Holt"]),
        ("Venn, Orla", "PERSON", ["Orla Venn", "Venn"]),
        ("Orla II", "PERSON", []),
        ("Orla of Ellery", "PERSON", []),
        ("Port Ellery", "PLACE", []),
        ("Holt Kiln Company, Ltd.", "ORGANIZATION", ["Holt Kiln Company", "Holt Kiln"]),
        ("United States Kiln Service", "ORGANIZATION", ["Kiln Service"]),
        ("Pottery Board of the United Kingdom", "ORGANIZATION", ["Pottery Board"]),
        ("United States Kiln Islands", "PLACE", []),
        ("Ellery Rovers F.C.", "", ["Ellery Rovers"]),
        ("Denmark", "PLACE", ["Danish", "Dane"]),
        ("Denmark, Maine", "PLACE", ["Denmark"]),
    ],
)
def test_derived_names(name, type, expected):
    assert derived_names(name, type) == expected
