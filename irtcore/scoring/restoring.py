"""Give responses that were read from the table of `to_frame` back what had been done to them."""

from collections.abc import Mapping
from dataclasses import replace

from ..numerals import some
from ..reading import Reading
from .history import History
from .responses import Responses


def restored(responses: Responses, histories: Mapping[str, History], reading: Reading) -> Responses:
    used = dict(zip(responses.items, responses.used_codes, strict=True))
    known = {name: x for name, x in histories.items() if name in used and name not in responses.chosen}
    kept = {name: x for name, x in known.items() if set(used[name]) <= set(x.codes)}
    if changed := [name for name in known if name not in kept]:
        reading.caution(
            f"The codes of {some(changed)} have changed since to_frame, so their labels, keys and reversals"
            " are forgotten."
        )
    turned = {name: x.turned for name, x in kept.items() if x.turned is not None}
    reading.note(f"Reversed before the table was made: {some(list(turned))}." * bool(turned))
    return replace(
        responses,
        turned=turned,
        labels={**{name: x.labels for name, x in kept.items() if x.labels}, **responses.labels},
        recodings={name: x.recoding for name, x in kept.items() if x.recoding},
        earlier_rules={name: x.rule for name, x in kept.items()},
    )
