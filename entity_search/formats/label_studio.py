"""Label Studio: tasks with predictions, their labelling configuration, and its JSON export."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import quoteattr

from ..errors import InputError
from ..files.endings import stem
from ..files.json_lines import check_depth, json_items, json_line, json_rows
from ..files.lines import MAX_LINE, OnBadRow, bounded_lines
from ..files.opening import open_text
from ..text.document import Document, in_order
from .json_values import Record, get, get_list
from .losses import Losses
from .standoff import UNTYPED, Quote, Regions, chains, links_of, standoff_document

SIGNATURE = (
    "<!-- Written by entity-search, which may replace it for as long as this line stands. -->"
)

_OPENING = re.compile(r'\s*(\[\s*)?(?=\{.*?"(?:data|annotations|predictions)"\s*:)', re.S)
_LINK = "link"  # the name of our text area
_ID = "document"  # in a task's data; Label Studio has an "id" of its own
_COLOURS = "#0072b2 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #7f7f00 #8c564b #9467bd #666666".split()


def has_tasks(path: Path) -> bool:
    """A row of someone's own may have a field `data` too, but has its text beside that."""
    first, is_listed = _first_record(path)
    if first is None:
        return is_listed  # so that the reader says what is wrong with it
    has_results = any(isinstance(first.get(key), list) for key in ("annotations", "predictions"))
    is_bare = is_listed and first.keys() <= {"id", "data", "meta"}
    return isinstance(first.get("data"), dict) and "text" not in first and (has_results or is_bare)


def refuse_json_min(path: Path) -> None:
    with open_text(path) as file:
        _, first = next(json_rows(bounded_lines(file), path, lambda fault: None), (0, {}))
    if {"annotation_id", "annotator"} <= set(first):
        raise InputError(
            f"{path}: this is Label Studio's JSON-MIN, which has no relations and so no chains; "
            'export the project as "JSON"'
        )


def _first_record(path: Path) -> tuple[Record | None, bool]:
    """The first object of a file that opens as Label Studio's do, and whether it is in a list."""
    with open_text(path) as file:
        text = file.read(4096)
        if not (opening := _OPENING.match(text)):
            return None, False
        while True:
            with suppress(ValueError, RecursionError):
                return json.JSONDecoder().raw_decode(text, opening.end())[0], bool(opening[1])
            if len(text) > MAX_LINE or not (more := file.read(len(text))):
                return None, bool(opening[1])
            text += more


def read_label_studio(
    path: Path, losses: Losses, on_bad_row: OnBadRow, *, gold: bool = False
) -> Iterator[Document]:
    """Predictions are read only from a file in which nobody has annotated any task."""
    with open_text(path) as file:
        tasks = [task for _, task in json_items(bounded_lines(file), path)]
    is_export = any(isinstance(task, dict) and task.get("annotations") for task in tasks)
    if gold and not is_export:
        raise InputError(
            f"{path}: nobody has annotated these tasks, and predictions are not gold; "
            "submit them in Label Studio, and give its export"
        )
    for number, task in enumerate(tasks, 1):
        try:
            if not isinstance(task, dict):
                raise ValueError("it is not an object")
            check_depth(task)
            results = _annotated(task, losses) if is_export else _predicted(task)
            if results is None:
                losses["tasks that nobody has annotated"] += 1
            else:
                yield _document(task, results, f"{stem(path)}-{number}", losses)
        except ValueError as error:
            on_bad_row(f"{path}, task {number}: {error}")


def _annotated(task: Record, losses: Losses) -> list[Record] | None:
    """The results of the annotation that is marked as ground truth, or else of the last."""
    annotations = [x for x in get_list(task, "annotations", dict) if not x.get("was_cancelled")]
    annotations.sort(key=lambda annotation: bool(annotation.get("ground_truth")))
    losses["further annotations of a task"] += len(annotations[:-1])
    return get_list(annotations[-1], "result", dict) if annotations else None


def _predicted(task: Record) -> list[Record]:
    predictions = [x for x in get(task, "predictions", list, []) if isinstance(x, dict)]
    return get_list(predictions[-1], "result", dict) if predictions else []


def _document(task: Record, results: list[Record], default_id: str, losses: Losses) -> Document:
    data, regions = dict(get(task, "data", dict)), Regions(losses)
    for result in results:
        _add_result(regions, result)
    text = data.pop(_text_field(data))
    id = data.pop(_ID) if isinstance(data.get(_ID), str) else task.get("id", default_id)
    document = standoff_document(str(id), text, regions.spans(text), regions.pairs, losses)
    document.meta = data
    return document


def _text_field(data: Record) -> str:
    strings = {key: len(value) for key, value in data.items() if isinstance(value, str)}
    if not strings:
        raise ValueError("its data has no text")
    return "text" if "text" in strings else max(strings, key=strings.__getitem__)


def _add_result(regions: Regions, result: Record) -> None:
    kind, value = get(result, "type", str, ""), get(result, "value", dict, {})
    if kind == "relation":
        label = next(iter(get_list(result, "labels", str)), "")
        regions.relate(label, [get(result, key, (str, int)) for key in ("from_id", "to_id")])
    elif kind == "textarea" and result.get("from_name") != _LINK:
        regions.losses[f'text areas not named "{_LINK}"'] += 1
    elif kind in ("labels", "textarea") and "start" in value:
        _add_to_region(regions, result, kind, value)
    else:
        regions.losses[f"results of the type {kind}"] += 1


def _add_to_region(regions: Regions, result: Record, kind: str, value: Record) -> None:
    """A region's label and its link are results of their own, with its id."""
    key = get(result, "id", (str, int), ("unnamed", len(regions.fragments)))
    start, end = get(value, "start", int), get(value, "end", int)
    if kind == "labels":
        labels = [*filter(None, [regions.types.get(key)]), *get_list(value, "labels", str)]
        regions.losses["further labels of a span"] += len(labels[1:])
        regions.fragments[key] = [Quote(start, end, get(value, "text", str, None))]
        regions.types[key] = "".join(labels[:1])
    else:
        regions.fragments.setdefault(key, [Quote(start, end, None)])
        regions.links[key] = list(filter(None, get_list(value, "text", str)))


def dumps_task(document: Document, losses: Losses) -> str:
    """One task on one line. Offsets count code points."""
    losses["fields of meta"] += len(document.meta.keys() & {"text", _ID})
    mentions, results = in_order(document.mentions), []
    for i, mention in enumerate(mentions):
        start, end = document.characters(mention)
        region, bounds = {"id": f"m{i}", "to_name": "text"}, {"start": start, "end": end}
        label = bounds | {"text": document.text[start:end], "labels": [mention.type or UNTYPED]}
        results.append(
            region
            | {"from_name": "type", "type": "labels", "value": label, "score": mention.confidence}
        )
        if links := links_of(mention):
            value = bounds | {"text": links}
            results.append(region | {"from_name": _LINK, "type": "textarea", "value": value})
    for antecedent, i in (pair for chain in chains(mentions) for pair in pairwise(chain)):
        ends = {"from_id": f"m{i}", "to_id": f"m{antecedent}", "direction": "right"}
        results.append({"type": "relation", **ends, "labels": ["coref"]})
    data = document.meta | {"text": document.text, _ID: document.id}
    predictions = [{"model_version": "entity_search", "result": results}]
    return json_line({"data": data, "predictions": predictions})


def configuration(types: Collection[str]) -> str:
    labels = "".join(
        f'    <Label value={quoteattr(type)} background="{_COLOURS[i % len(_COLOURS)]}"/>\n'
        for i, type in enumerate(sorted({type or UNTYPED for type in types} or [UNTYPED]))
    )
    return (
        f'<View>\n  {SIGNATURE}\n  <Relations>\n    <Relation value="coref"/>\n  </Relations>\n'
        f'  <Labels name="type" toName="text">\n{labels}  </Labels>\n'
        '  <Text name="text" value="$text"/>\n'
        f'  <TextArea name="{_LINK}" toName="text" perRegion="true" editable="true"\n'
        '    placeholder="The id of the selected span in the knowledge base"/>\n</View>\n'
    )
