"""Find the lines that open with a speaker's label, as programs and typists write them."""

import re
from collections import Counter
from itertools import zip_longest

from ...english.given_names import GIVEN_NAMES
from .turn import ROLE_LABELS

Opening = re.Match[str]  # it has the group "name"

_LINE = re.compile(r"\S[^\r\n]*")
_BLANK = r"[^\S\r\n]"
_LINE_END = rf"{_BLANK}*(?=[\r\n])"
_DATE = r"\d{1,4}[./-]\d\d?(?:[./-]\d{1,4})?(?:,? |T)"
_CLOCK = rf"(?:\d\d?:\d\d(?::\d\d)?(?:[.,]\d{{1,6}})?(?:Z|{_BLANK}?[AaPp][Mm])?|\d{{1,5}}\.\d\ds)"
_TIME = rf"[\[(]?(?:{_DATE})?{_CLOCK}(?: --?>? {_CLOCK})?[\])]?(?: -)?"
_WORD = r"[\w.'\u2019\u0300-\u036f-]{1,40}"
_SURNAME_FIRST = rf"(?P<turned>{_WORD}, (?=\w[^\W\dA-Z]))"  # "Roe, Ines", but no "ROE, HOST"
_NAME = rf"(?P<name>(?=[^\W\d_]){_SURNAME_FIRST}?{_WORD}(?:{_BLANK}{_WORD}){{0,3}}?)"
# "Ines Roe (she/her)" or "INES ROE, HOST". After "Ines Roe (Chair)", a later label may be "Chair".
_ASIDE = r"(?P<aside> \((?P<alias>[^\d()\r\n]{1,40})\)|, [A-Z][^:\r\n]{1,60})"
_MARKED_NAME = rf"(?P<marks>\*\*|\[|>> |~ )?{_NAME}(?:\*\*|\])?{_ASIDE}?"
_COLON = r":(?:\*\*)?(?=\s)"
_LOGGED = tuple(  # as only a program writes them
    map(
        re.compile,
        (
            rf"{_TIME} From{_BLANK}+{_NAME}{_BLANK}+[Tt]o [^:\r\n]{{1,50}}:",
            rf"{_TIME} {_MARKED_NAME}{_COLON}",
            rf"{_TIME} (?P<name>\+\d[\d ()-]{{6,20}}):",
            rf"{_MARKED_NAME} {_TIME}{_COLON}",
            rf"<v {_NAME}(?: [|(][^<>\r\n]{{1,60}})?>",
            rf"(?:{_TIME} )?<[ @+]?{_NAME}>(?=\s)",
            rf"(?=\[){_TIME} {_NAME}{_LINE_END}",
            rf"{_NAME} \u2014 (?:(?:Today|Yesterday) at )?{_TIME}{_LINE_END}",
        ),
    )
)
_TYPED = re.compile(_MARKED_NAME + _COLON)
_TIMED = re.compile(
    rf"{_MARKED_NAME},?{_BLANK}{{1,4}}(?:- )?(?:(?:Today|Yesterday) at )?{_TIME}{_LINE_END}"
)
# "MRS. ROE." in a play, and "Q." in a deposition. Not a Roman numeral, nor a list's letter.
_TITLE = r"(?:MRS?|MS|DR)\b"
_CAST_WORD = rf"(?!{_TITLE}|[IVXLC]+\.)[A-Z][A-Z'\u2019-]+"
_STOPPED = re.compile(
    rf"(?P<name>(?:{_TITLE}\.? )?{_CAST_WORD}(?: {_CAST_WORD}){{0,2}}|Q|A)\.(?=\s)"
)
# "Ines Roe -- Chief Executive" on a line of its own, as in a screenplay or a firm's call.
_ALONE = re.compile(rf"{_NAME}(?: (?:--|[\u2013\u2014-]) [^\r\n]{{1,80}})?(?<![.,]){_LINE_END}")
_I = re.compile(r"\b(?:I|[Mm]y)\b")
_HEADINGS = frozenset(
    "note notes subject date from to cc re source sources title author abstract summary example "
    "warning tip step figure table update edit location time address phone email keywords "
    "link".split()
)


def turn_openings(text: str) -> list[Opening]:
    """Those of the text's commonest layout."""
    starts = [line.start() for line in _LINE.finditer(text)]
    labelled = _matches(text, starts, *_LOGGED, _TIMED, _TYPED)
    stopped, alone = _matches(text, starts, _STOPPED), _matches(text, starts, _ALONE)
    layouts = [_believable(labelled), _above_speeches(_with_words(alone))]
    if _recur(stopped, stopped):  # headings in capitals look the same, but do not come back
        layouts.append(stopped)
    return _with_words(max(layouts, key=len))


def is_logged(found: Opening) -> bool:
    return found.re in _LOGGED


def _matches(text: str, starts: list[int], *patterns: re.Pattern[str]) -> list[Opening]:
    """At each start, of the first pattern that fits."""
    firsts = (next(filter(None, (x.match(text, i) for x in patterns)), None) for i in starts)
    return [found for found in firsts if found and _has_a_name(found)]


def _with_words(openings: list[Opening]) -> list[Opening]:
    """Those that have any before the next, unlike the lines of a timetable or of a list."""
    return [
        found
        for found, following in zip_longest(openings, openings[1:])
        if not (following and found.string[found.end() : following.start()].isspace())
    ]


def _believable(openings: list[Opening]) -> list[Opening]:
    """A list's items and a sentence's first words may look like a label that has marks or an
    aside, but they do not come back."""
    sure = list(filter(_is_sure, openings))
    doubtful = [found for found in openings if not _is_sure(found)]
    return openings if _recur(doubtful, openings) else sure


def _is_sure(found: Opening) -> bool:
    if found.re is not _TYPED:
        return True
    aside = found["aside"] or ""
    return not (found["marks"] or found["turned"]) and aside == aside.upper()


def _above_speeches(lines: list[Opening]) -> list[Opening]:
    """Headings stand alone too, so two people's names must come back. And so do signatures, but
    then someone has said "I" before the first."""
    counts = Counter(found["name"] for found in lines)
    people = [x for x, n in counts.items() if n > 1 and x.split()[0].lower() in GIVEN_NAMES]
    return lines if len(people) > 1 and not _I.search(lines[0].string, 0, lines[0].start()) else []


def _recur(some: list[Opening], every: list[Opening]) -> bool:
    """Whether most of these come back, perhaps by one word of their name or by their alias."""
    counts = Counter(found["name"] for found in every)
    forms = ({x["name"], *x["name"].split(), x.groupdict().get("alias", "")} for x in some)
    return sum(sum(counts[form] for form in each) > 1 for each in forms) > len(some) / 2


def _has_a_name(found: Opening) -> bool:
    """One in lower case must be a role, or be logged."""
    words = found["name"].split()
    is_capitalised = not any(word[:1].islower() for word in words)
    is_name = is_capitalised or found["name"] in ROLE_LABELS or is_logged(found)
    return is_name and words[0].lower() not in _HEADINGS
