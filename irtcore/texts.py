"""The text of a cell, without what cannot be seen in it."""

import re

MISSING = frozenset({"", "na", "n/a", "nan", "<na>", "null", "#n/a", "#null!", ".", "-", "–", "*"})
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


def clean(cell: str) -> str:
    text = " ".join(cell.split())
    return text if text.isprintable() else _INVISIBLE.sub("", text).strip()


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING
