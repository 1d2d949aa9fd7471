"""Tell the role before a name from any other word there."""

from ..text.arrays import Ints


def may_be_a_role(tags: list[str], governors: Ints, head: int, end: int) -> bool:
    """One of the words up to `end` hangs on the head, as "Orla" does in "editor Orla Venn", and
    "Kilns" in "supplier Holt Kilns". In "buy Holt" it is an object, and in "call holt" the
    tags may have either word for the verb."""
    has_dependent = any(governors[i] == head for i in range(head + 1, end))
    return has_dependent and not any(tag.startswith("VB") for tag in tags[head : head + 2])
