"""The Python that repeats an analysis."""

from collections.abc import Iterator, Mapping
from inspect import signature
from pathlib import PurePath
from pprint import pformat
from typing import Any

from irtcore import Analysis, read_responses
from irtcore.columns import meaning
from irtcore.numerals import JOINER

from .document import OpenAnalysis
from .masking import Masks

_DEFAULTS = {name: parameter.default for name, parameter in signature(read_responses).parameters.items()}


def _answers_shown(analysis: Analysis) -> Iterator[str]:
    """The answers that the analysis spells out, which it does only for those that single no one out."""
    for scale in analysis.scales.values():
        bank = scale.estimates.bank
        yield from (
            x for labels in bank.labels.values() for label in labels for x in (label, *label.split(JOINER))
        )
        yield from (code for rule in bank.rules.values() for code in rule.missing)
    yield from (name for options in analysis.options.values() for name in options.names)


def _masked(keywords: Mapping[str, Any], analysis: Analysis) -> tuple[dict[str, Any], bool]:
    """The keywords without any answer that could single a person out, and whether one had to go."""
    lists = {name: list(keywords[name]) for name in ("missing", "order") if name in keywords}
    recode = keywords.get("recode", {})
    named = [*(x for own in lists.values() for x in own), *(x for own in recode.values() for x in own)]
    masks = Masks(
        {meaning(str(x)) for x in named} - set(map(meaning, _answers_shown(analysis))), analysis.codes, ()
    )

    def mask(answer: Any) -> Any:
        return masks.mask(str(answer)) if masks.tells(str(answer)) else answer

    changed: dict[str, Any] = {name: list(map(mask, own)) for name, own in lists.items()}
    if recode:
        changed["recode"] = {item: {mask(x): to for x, to in own.items()} for item, own in recode.items()}
    return {**keywords, **changed}, bool(masks.given)


def _call(start: str, first: str, keywords: Mapping[str, Any]) -> str:
    arguments = [first]
    for name, value in keywords.items():
        text = pformat(value, width=84 - len(name), compact=True, sort_dicts=False)
        arguments.append(f"{name}={text}".replace("\n", "\n" + " " * (len(name) + 5)))
    return (
        f"{start}({first})"
        if not keywords
        else f"{start}(\n" + "".join(f"    {x},\n" for x in arguments) + ")"
    )


def python_call(opened: OpenAnalysis) -> str:
    source = opened.source
    chosen = {
        x: value for x, value in opened.keywords.items() if x in _DEFAULTS and value not in (None, [], {}, ())
    }
    keywords, is_masked = _masked(chosen, opened.analysis)
    is_a_file = not source.recipe and PurePath(opened.title).suffix
    remark = (
        "These responses were simulated. Name a file of your own" if source.recipe else "Save what was pasted"
    )
    scales = {"as_one": True} if source.as_one else {"scales": source.scales} if source.scales else {}
    lines = [
        "import irtcore\n",
        "" if is_a_file else f"# {remark} here.",
        "# Put the file's own words back for each rare answer, which could tell who gave it." * is_masked,
        _call(
            "responses = irtcore.read_responses",
            repr(opened.title if is_a_file else "responses.csv"),
            keywords,
        ),
        _call("found = irtcore.analyse", "responses", scales),
        'print(found, found.tables()["items"], sep="\\n")',
    ]
    return "\n".join(filter(None, lines))
