"""The layers that a file declares, and the spans and relations in their columns."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from ..losses import Losses
from ..standoff import Span, is_coreference
from .syntax import BUILT_IN, CHAIN_RELATION, CHAIN_TYPE, LINK_KINDS, NAMED_ENTITY, unescape

DECLARATION = re.compile(r"#T_(SP|CH|RL)=([^|]+)\|?(.*)")

_TYPE_FEATURES = ("value", "entity", "type", "label", "category", "tag")
_LINK_FEATURES = ("identifier", "identity", "link", "kb_id", "kbid", "iri", "uri", "wikidata")
_KINDS = {tag: kind for kind, tag in LINK_KINDS.items()}
_ITEM = re.compile(r"(?:\\.|[^\\|])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+(?:_\d+)?)\])?")
_PLACE_IN_CHAIN = re.compile(r".*->(\d+)-(\d+)")


class Row(NamedTuple):
    """A token, or a part of one."""

    id: str
    start: int  # in code points
    end: int
    cells: list[str]


class Layer(NamedTuple):
    kind: str  # SP for spans, CH for chains or RL for relations
    name: str
    features: list[str]  # one for each column

    @classmethod
    def of(cls, declaration: re.Match[str]) -> "Layer":
        return cls(declaration[1], declaration[2], declaration[3].strip().split("|"))

    @property
    def has_mentions(self) -> bool:
        """INCEpTION's other layers of its own are tags, lemmas and the like."""
        return self.kind == "SP" and (self.name == NAMED_ENTITY or BUILT_IN not in self.name)

    def column(self, names: Sequence[str]) -> int | None:
        features = [feature.lower() for feature in self.features]
        return next((features.index(name) for name in names if name in features), None)

    @property
    def type_column(self) -> int:
        """By its name, or else the first that is no link."""
        others = (i for i, name in enumerate(self.features) if name.lower() not in _LINK_FEATURES)
        named = self.column(_TYPE_FEATURES)
        return next(others, -1) if named is None else named


class Annotations:
    """Gathers a document's rows. A span's key is its layer and its number, or else its token."""

    def __init__(self, layers: Sequence[Layer], losses: Losses) -> None:
        self._layers, self._losses = layers, losses
        self._spans: dict[Hashable, Span] = {}
        self._chain_links: dict[tuple[str, str, str], Span] = {}  # by layer, chain and place
        self._pairs: list[tuple[Hashable, Hashable]] = []
        self._unread: defaultdict[str, set[Hashable]] = defaultdict(set)  # the spans, by what

    def add(self, row: Row) -> None:
        n_columns = sum(len(layer.features) for layer in self._layers)
        if len(row.cells) < n_columns:
            raise ValueError(f"it has {len(row.cells)} columns of annotation, not {n_columns}")
        cells = iter(row.cells)
        for layer in self._layers:
            columns = [list(_items(next(cells))) for _ in layer.features]
            if layer.kind == "SP":
                self._add_spans(layer, row, columns)
            elif layer.kind == "CH":
                self._add_chain_links(layer, row, columns)
            else:
                self._add_relations(layer, row, columns)

    def finished(self) -> tuple[dict[Hashable, Span], list[tuple[Hashable, Hashable]]]:
        """The spans, and pairs that corefer. A chain's link is the span with its bounds, if any."""
        self._losses.update({what: len(keys) for what, keys in self._unread.items()})
        unclaimed: dict[tuple[int, int], list[Hashable]] = {}
        for key, span in reversed(self._spans.items()):
            unclaimed.setdefault(span[:2], []).append(key)
        firsts: dict[tuple[str, str], Hashable] = {}
        for place, link in self._chain_links.items():
            key = unclaimed[link[:2]].pop() if unclaimed.get(link[:2]) else place
            span = self._spans.get(key, link)
            self._spans[key] = span._replace(type=span.type or link.type, kind=link.kind)
            self._pairs.append((firsts.setdefault(place[:2], key), key))
        return self._spans, self._pairs

    def _add_spans(self, layer: Layer, row: Row, columns: list[list[tuple[str, str]]]) -> None:
        values: dict[Hashable, dict[int, str]] = {}  # by span and column
        is_slot = [x.startswith("ROLE_") for x in layer.features]  # it has two columns
        for i, items in enumerate(columns):
            if not any(is_slot[max(i - 1, 0) : i + 1]):
                for value, number in items:
                    values.setdefault((layer.name, number or row.id), {})[i] = value
        short_name, link_column = layer.name.rpartition(".")[2], layer.column(_LINK_FEATURES)
        for key, own in values.items():
            if not layer.has_mentions:
                self._unread[f"spans of the layer {short_name}"].add(key)
                continue
            type = own.pop(layer.type_column, "") if any(layer.features) else short_name
            link = "" if link_column is None else own.pop(link_column, "")
            if link_column is not None and layer.features[link_column] == "identity":
                link = unquote(link)  # as GUM writes it
            for i in filter(own.get, own):
                self._unread[f"values of {layer.features[i]}"].add(key)
            start = self._spans[key].start if key in self._spans else row.start
            self._spans[key] = Span(start, row.end, type, (link,) if link else ())

    def _add_chain_links(
        self, layer: Layer, row: Row, columns: list[list[tuple[str, str]]]
    ) -> None:
        named = dict(zip(layer.features, columns, strict=True))
        relations = named.get(CHAIN_RELATION, [])
        labels = named.get(CHAIN_TYPE, [("", "")] * len(relations))
        if len(labels) != len(relations):
            raise ValueError(f"a link of a chain needs a {CHAIN_TYPE} and a {CHAIN_RELATION}")
        for (label, _), (relation, _) in zip(labels, relations, strict=True):
            if not (place := _PLACE_IN_CHAIN.fullmatch(relation)):
                raise ValueError(f"{relation!r} is no place in a chain, such as *->1-2")
            key = layer.name, place[1], place[2]
            start = self._chain_links[key].start if key in self._chain_links else row.start
            kind = _KINDS.get(label, "")
            self._chain_links[key] = Span(start, row.end, "" if kind else label, kind=kind)

    def _add_relations(self, layer: Layer, row: Row, columns: list[list[tuple[str, str]]]) -> None:
        """The last column has the token of each source, and the numbers of source and target."""
        base, short_name = layer.features[-1].removeprefix("BT_"), layer.name.rpartition(".")[2]
        labels = [label for label, _ in columns[layer.type_column]] if len(columns) > 1 else []
        for i, (token, numbers) in enumerate(columns[-1]):
            label = "".join(labels[i : i + 1])
            is_named_so = is_coreference(short_name) and not label.lower().startswith("bridg")
            if is_named_so or is_coreference(label or short_name):
                source, _, target = (x.lstrip("0") for x in numbers.partition("_"))
                self._pairs.append(((base, source or token), (base, target or row.id)))
            else:
                self._losses[f"relations of the type {label.partition(':')[0] or short_name}"] += 1


def _items(cell: str) -> Iterator[tuple[str, str]]:
    """Each annotation in a cell: its value, and the number in brackets after it."""
    for item in _ITEM.findall(cell):
        if item != "_" and (parts := _NUMBERED.fullmatch(item)):
            yield "" if parts[1] in ("*", "_") else unescape(parts[1]), parts[2] or ""
