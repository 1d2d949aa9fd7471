"""Small corpus files of our own, and a plain view of a document's mentions."""

from pathlib import Path

SAMPLES = Path(__file__).parent / "formats" / "samples"


def shown(document, *fields):
    """Each mention's text, followed by the named fields."""
    texts = [document.text[slice(*document.characters(m))] for m in document.mentions]
    return [
        (text, *(getattr(mention, field) for field in fields))
        for text, mention in zip(texts, document.mentions, strict=True)
    ]


def edited(folder, name, old, new):
    """A copy of a sample with one change."""
    text = (SAMPLES / name).read_text("utf-8")
    assert old in text
    path = folder / Path(name).name
    path.write_text(text.replace(old, new, 1), "utf-8")
    return path
