"""Read and write JSON Lines: one object a line. An array of objects is read too."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from .lines import MAX_LINE, TOO_LONG, OnBadRow, blame

MAX_DEPTH = 100  # of lists and objects inside each other
_TOO_DEEP = f"JSON may be nested at most {MAX_DEPTH} deep"
_REMEDY = "write one whole object a line"
# Lone surrogates have no UTF-8, and some programs take the others for line ends.
_UNSAFE = re.compile("[\ud800-\udfff\x85\u2028\u2029]")
_NOT_BY_LINES = re.compile(r"\s*(\[\s*([{\]]|$)|\{\s*$)")  # an array, or an indented object
_NOT_BETWEEN = re.compile(r"[^\s,]")
_NOT_NUMBERS = {"NaN": None, "Infinity": "Infinity", "-Infinity": "-Infinity"}


def json_rows(
    lines: Iterable[str | None], label: Path | str, on_bad_row: OnBadRow
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with the number of the line on which it begins."""
    is_first, lines = True, iter(lines)
    for number, line in enumerate(lines, 1):
        if line is not None and (not line or line.isspace()):
            continue
        if is_first and line and _NOT_BY_LINES.match(line):
            for first_line, value in json_items(chain(["\n" * (number - 1), line], lines), label):
                with blame(label, first_line, on_bad_row):
                    yield first_line, _checked(value)
            return
        is_first = False
        with blame(label, number, on_bad_row):
            if line is None:
                raise ValueError(TOO_LONG)
            yield number, parse_object(line)


def json_items(lines: Iterable[str | None], label: Path | str) -> Iterator[tuple[int, Any]]:
    """The items of an array, or values in a row as jq prints them, each with its first line."""
    text, decoder = _whole(lines, label), json.JSONDecoder()
    number, counted, end, in_array = 1, 0, 0, False
    while following := _NOT_BETWEEN.search(text, end):
        start = following.start()
        if following[0] == ("]" if in_array else "["):
            end, in_array = start + 1, not in_array
            continue
        number, counted = number + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{label}, line {number}: not valid JSON ({error}); it was not read to its end"
            ) from error
        yield number, value
    if in_array:
        raise InputError(f"{label}, line {number}: the JSON array is not closed; is it cut short?")


def _whole(lines: Iterable[str | None], label: Path | str) -> str:
    text = io.StringIO()
    for line in lines:
        if line is None or text.tell() + len(line) > MAX_LINE:
            raise InputError(
                f"{label}: JSON that is read whole may have at most {MAX_LINE:,} characters; "
                f"split it, or if it is a table, {_REMEDY}"
            )
        text.write(line)
    return text.getvalue()


def parse_object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not valid JSON ({error.msg}, column {error.colno}); {_REMEDY}"
        ) from error
    except RecursionError as error:
        raise ValueError(_TOO_DEEP) from error
    except MemoryError as error:
        raise ValueError("there is not enough memory to read this line") from error
    return _checked(value)


def _checked(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"not a JSON object; {_REMEDY}")
    check_depth(value)
    return value


def check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        contents = (x.values() if isinstance(x, dict) else x for x in level)
        level = [x for items in contents for x in items if isinstance(x, dict | list | tuple)]  # type: ignore[attr-defined]
        if not level:
            return
    raise ValueError(_TOO_DEEP)


def json_line(value: object) -> str:
    """JSON has no word for NaN or infinity, so the one becomes null and the other a string."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=_plain, allow_nan=False)
    except ValueError:
        finite = json.loads(json.dumps(value, default=_plain), parse_constant=_NOT_NUMBERS.get)
        text = json.dumps(finite, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else str(value)
