"""What counts as an entity's tag or span in a file."""

import re
from collections.abc import Mapping

from annotation.files.json_records import json_in
from annotation.files.output import as_text
from annotation.study import PICK_SEPARATOR, picks_in

TAG_REMEDY = "Write O, or B-, I-, E- or S- and a type, as in B-PER or B-PER|ORG."
# In B-PER|B-ORG, B-ORG would pass for a type; and so would PER,I-PER in a list with commas.
_TYPE = r"[^\s|,;](?:[^|,;\t\r\n]*[^\s|,;])?"
_TAG = re.compile(rf"O|[BIESLUM](?:-{_TYPE}(?:\|(?![BIESLUM]-){_TYPE})*)?")
_TYPE_FIELDS = ("type", "types", "label", "labels", "entity_group", "category", "tag")


def is_tag(text: object) -> bool:
    return isinstance(text, str) and bool(_TAG.fullmatch(text))


def span_parts(entry: object) -> tuple[int, int, frozenset[str]] | None:
    """From an object, or from a triple with its type first or last."""
    if isinstance(entry, dict):
        entry = _as_triple({str(name).lower(): value for name, value in entry.items()})
    if not (isinstance(entry, list) and len(entry) == 3):
        return None
    start, end, types = entry if _is_whole(entry[0]) else [*entry[1:], entry[0]]
    if isinstance(types, list) and all(isinstance(each, str) for each in types):
        types = PICK_SEPARATOR.join(types)
    if not (_is_whole(start) and _is_whole(end) and isinstance(types, str)):
        return None
    names = frozenset(name.strip() for name in picks_in(types))
    return (int(start), int(end), names) if all(names) else None


def holds_spans(value: object) -> bool:
    """Whether this JSON value, or the JSON in this cell, is a list that begins with a span."""
    if isinstance(value, str) and value.lstrip("[ \n")[:1] in '{"0123456789':
        value = json_in(value)
    return isinstance(value, list) and bool(value) and span_parts(value[0]) is not None


def entities_as_text(value: object) -> str | None:
    """A JSON list of tags or spans as an item's text. None for any other value."""
    if not isinstance(value, list):
        return None
    if all(map(is_tag, value)):
        return as_text(value) if any(" " in tag for tag in value) else " ".join(value)
    return as_text(value) if holds_spans(value) else None


def _as_triple(fields: Mapping[str, object]) -> list[object]:
    types = next((fields[name] for name in _TYPE_FIELDS if name in fields), None)
    return [fields.get("start"), fields.get("end"), types]


def _is_whole(number: object) -> bool:
    return type(number) is int or (type(number) is float and number.is_integer())
