"""The small tables that a notebook shows for items, banks, responses and fits."""

from collections.abc import Iterable, Sequence
from html import escape

from .names import shortened

SHOWN = 10
"""The most rows that a table lists."""
_WIDEST, _LONGEST_TEXT = 16, 200


def _text(value: object) -> str:
    text = (
        ""
        if value is None
        else "none"
        if value != value
        else f"{value:z.3f}"
        if isinstance(value, float)
        else str(value)
    )
    return escape(shortened(text, _LONGEST_TEXT))


def _row(cells: Sequence[object], tag: str) -> str:
    shown = [*cells[:_WIDEST], *"…" * (len(cells) > _WIDEST)]
    return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in shown)}</tr>"


def html_table(
    title: str, header: Sequence[str], rows: Sequence[Sequence[object]], total: int, notes: Iterable[str] = ()
) -> str:
    """The first of `total` rows, with all text escaped."""
    left_out = total - len(rows[:SHOWN])
    below = [*[f"… and {left_out:,} more."] * (left_out > 0), *filter(None, notes)][:SHOWN]
    return (
        f"<div><p><b>{_text(title)}</b></p><table><thead>{_row(header, 'th')}</thead>"
        f"<tbody>{''.join(_row(row, 'td') for row in rows[:SHOWN])}</tbody></table>"
        f"{''.join(f'<p>{_text(note)}</p>' for note in below)}</div>"
    )
