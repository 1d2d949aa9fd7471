"""Choose a file's reader by what it holds, and turn a reader's faults into messages."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError
from ...files.endings import suffix
from ...files.lines import OnBadRow
from ...files.opening import open_bytes
from ...files.signatures import OLE, PDF, RTF, ZIP, signed_kind
from ..items import Text
from .extracts import Extract, Unreadable
from .mail import read_archived_page, read_mail, read_mailbox
from .pages import read_page
from .pdf import read_pdf
from .word import read_old_office, read_word

Reader = Callable[[Path], Extract | Iterator[Callable[[], Extract]]]  # one document, or many


def _refuse_rtf(path: Path) -> Extract:
    raise Unreadable(f"this is {RTF}; save it as .docx, HTML, PDF or plain text")


_BY_SIGNATURE: dict[str | None, Reader] = {
    PDF: read_pdf,
    ZIP: read_word,
    OLE: read_old_office,
    RTF: _refuse_rtf,
}
_BY_ENDING: dict[str, Reader] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_page),
    **dict.fromkeys((".mhtml", ".mht"), read_archived_page),
    ".pdf": read_pdf,
    ".docx": read_word,
    ".eml": read_mail,
    ".mbox": read_mailbox,
}
_PAGE = re.compile(rb"(?i)\s*(<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(!doctype\s+html|html|head|body)\b")
# What a text file may well begin with too, so these count only under other names.
_BY_OPENING: dict[re.Pattern[bytes], Reader] = {
    re.compile(rb"(?i)\s*<(p|div|h[1-6]|article|meta|title|table|ul)[\s>]"): read_page,
    re.compile(rb"From \S+ [^\n]*\d:\d\d[^\n]*\n[\w-]+:"): read_mailbox,
    re.compile(rb"(?i)(([\w-]+:|[ \t])[^\n]*\n)*(Message-ID|MIME-Version|Received):"): read_mail,
}
_LIBRARIES = ("htmldate", "pypdf", "trafilatura")


def document_reader(path: Path, *, is_named_as_text: bool) -> Reader | None:
    """None for plain text, and for whatever else has no reader here."""
    with open_bytes(path) as file:
        start = file.read(4096)
    if reader := _BY_SIGNATURE.get(signed_kind(start)):
        return reader
    start = start.lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")  # as if it were ASCII
    if _PAGE.match(start):
        return read_page
    if is_named_as_text or suffix(path) in _BY_ENDING:
        return _BY_ENDING.get(suffix(path))
    return next((reader for opening, reader in _BY_OPENING.items() if opening.match(start)), None)


def read_documents(path: Path, reader: Reader, name: str, skip: OnBadRow) -> Iterator[Text]:
    for library in _LIBRARIES:  # they log each flaw that they get past
        logging.getLogger(library).setLevel(logging.CRITICAL)
    with _blaming(path, skip):
        found = reader(path)
        if isinstance(found, Extract):
            yield _text(name, found)
            return
        for number, read in enumerate(found, 1):
            with _blaming(f"{path}, message {number}", skip):
                yield _text(f"{name}:{number}", read())


def _text(id: str, extract: Extract) -> Text:
    if not extract.text.strip():
        raise Unreadable("it holds no text")
    return Text(id, extract.text, {key: value for key, value in extract.meta.items() if value})


@contextmanager
def _blaming(label: Path | str, skip: OnBadRow) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        skip(str(error))
    except Unreadable as error:
        skip(f"{label}: {error}")
    except ImportError as error:
        skip(f"{label}: it needs {error.name}: pip install 'entity_search[documents]'")
    except Exception as error:  # each library has errors of its own, and lets others through
        skip(f"{label}: the file is damaged ({type(error).__name__}: {error!s:.100})")
