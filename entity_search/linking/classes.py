"""The broad classes by which the types of any model and any knowledge base are compared."""

from functools import lru_cache

from ..text.arrays import Floats, ints

CLASSES = ("PERSON", "PLACE", "ORGANIZATION", "OBJECT", "EVENT", "TIME", "ABSTRACT", "NATURE")
PERSON, PLACE, ORGANIZATION, OBJECT, EVENT, TIME, ABSTRACT, NATURE = range(len(CLASSES))
_CLASS_OF = {
    label: i
    for i, labels in enumerate(
        [
            "PERSON PER PEOPLE HUMAN CHARACTER AUTHOR EMPLOYEE",
            "PLACE LOC LOCATION GPE FAC FACILITY CITY TOWN COUNTRY REGION",
            "ORGANIZATION ORGANISATION ORG COMPANY BUSINESS INSTITUTION AGENCY TEAM",
            "OBJECT PRODUCT VEH VEHICLE WEA",
            "EVENT",
            "TIME DATE",
            "ABSTRACT WORK WORK_OF_ART LAW LANGUAGE CONCEPT",
            "SUBSTANCE ANIMAL PLANT CHEMICAL DRUG SPECIES",
        ]
    )
    for label in labels.split()
}


def class_of(type: str) -> int:
    """The position of a type in CLASSES, or -1: a knowledge base may have any types."""
    return _CLASS_OF.get(type, -1)


@lru_cache
def class_matrix(types: tuple[str, ...]) -> Floats:
    """A row for each type, with a 1 in the column of its class."""
    return (ints(map(class_of, types))[:, None] == range(len(CLASSES))).astype("f")


def is_impersonal(type: str) -> bool:
    """Gods and fictional people may be filed as abstract, so that class does not count."""
    return class_of(type) not in (-1, PERSON, ABSTRACT)
