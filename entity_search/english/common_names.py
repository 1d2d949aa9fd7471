"""Words with a capital that name nothing in particular. The lists are model-labelled."""

from .nouns import NOUN_TYPES
from .roles import ROLES

# What every country calls its own institutions: "National Assembly", "Ministry of Defence".
_OF_ANY_STATE = """
    affairs agriculture air appeal appeals armed cabinet central chamber city civil coast commons
    communist conservative constitutional defence defense democratic deputies district education
    electoral energy federal finance force forces foreign general green guard health high house
    interior justice labor labour legislative liberal national office people's police prosecutor's
    public representatives republican security senate social socialist state supreme treasury
"""
INSTITUTION_WORDS = frozenset(
    [*_OF_ANY_STATE.split(), *(x for x, type in NOUN_TYPES.items() if type == "ORGANIZATION")]
)

# With a number or a letter, they are others in each document: "Chapter 7", "Schedule C".
PARTS_OF_TEXTS = frozenset(
    "annex appendix article chapter clause exhibit fig figure item listing page paragraph part "
    "rule schedule section step table".split()
)

_ALSO_SURNAMES = """
    abbot baron bishop cardinal chancellor duke farmer judge justice knight major marshal merchant
    monk pope priest rider sheriff singer sultan
"""
_PARTIES = """
    borrower buyer client consultant contractor customer employee employer guarantor landlord lender
    lessee lessor licensee licensor member moderator purchaser seller supplier tenant vendor
"""
# A name that ends in one of these is a post: "Account Manager", but not "Orla Bishop".
POSTS = ROLES.union(_PARTIES.split(), ("men", "women")) - {*_ALSO_SURNAMES.split()}
