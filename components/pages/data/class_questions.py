"""A class's questions, the hardest first, with what the pupils chose and a way to change any key."""

from collections.abc import Mapping, Sequence

from irtcore import Responses
from irtcore.checks.findings import Remedy, key_change
from irtcore.checks.key_standing import keyed_with
from irtcore.numerals import number
from irtcore.results.class_results import ClassResults, Question

from ...live.nodes import Node, el
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, choose, menu
from ...widgets.tables import scrolling, table
from .document import OpenAnalysis
from .marks_rows import points_text
from .marks_view import rows_of_the_file
from .masking import POOLED
from .remedies import remedy_button
from .rereading import responses_again
from .state import ANALYSIS
from .tasks import amend

Choices = Mapping[str, Mapping[str, int]]
"""For each question with a key, how many chose each option."""
_MOST_OPTIONS = 10


def _chose(question: Question, counts: Mapping[str, int], key: Sequence[str]) -> Node:
    """Of many written answers, it shows the key and the commonest."""
    kept = sorted(counts, key=lambda x: (x not in key, -counts[x]))[:_MOST_OPTIONS]
    others = sum(count for x, count in counts.items() if x not in kept)
    options = (
        el(
            "span.option",
            el("span", x, title=x),
            el("b", count),
            classes="key" if x in key else "unchosen" * (not count),
        )
        for x, count in counts.items()
        if x in kept
    )
    mean = f"mean {number(question.mean, 1)} of {points_text(question.full_marks)}"
    rest = [mean] * (not counts and question.full_marks != 1)
    rest += [f"{others} other"] * bool(others) + [f"{question.blanks} blank"] * bool(question.blanks)
    return el("div.chose", *options, el("span.note", ", ".join(rest)) if rest else None)


def _table(opened: OpenAnalysis, results: ClassResults, choices: Choices) -> Node:
    def share(question: Question) -> Node:
        filled = f"{number(100 * max(question.share, 0), 0)}%"
        return el("span.share-bar", f"{number(100 * question.share, 0)}%", style={"--share": filled})

    questions = results.hardest_first
    rows = (
        [
            el("span", x.name, title=x.name),
            share(x),
            _chose(x, choices.get(x.name, {}), opened.analysis.key.get(x.name, ())),
        ]
        for x in questions
    )
    first = "Hardest first" if results.is_marked else "Lowest first"
    share_of = "Right" if all(x.name in choices or x.full_marks == 1 for x in questions) else "Of the top"
    header = [first, share_of, "How many chose each (key framed)" if choices else ""]
    return table(header, rows, "questions", ("doubtful" * (x.standing == "doubtful") for x in questions))


def _key_menu(opened: OpenAnalysis, name: str, options: Sequence[str]) -> Node:
    key = opened.analysis.key[name]
    others = [x for x in options if x not in key and x != POOLED]
    keys = [key, *(keyed_with(key, x) for x in [*key, *others]), *([*key, x] for x in others)]
    titles = {"|".join(sorted(each)): "Key " + " or ".join(sorted(each)) for each in keys}
    does, label = action("rekey", name), f"The key of {name}"
    return menu(titles, "|".join(sorted(key)), label, data_task=does, data_files=opened.source.files)


def _tools(scene: Scene, opened: OpenAnalysis, results: ClassResults, choices: Choices) -> Node:
    names = [x.name for x in results.questions]
    doubted = (x.name for x in results.questions if x.standing == "doubtful")
    name = scene["item"] if scene["item"] in names else next(doubted, results.hardest_first[0].name)
    drop = Remedy("Drop it", {"ignore": [name]} | key_change(opened.analysis.key), name)
    return el(
        "div.row.question-tools.not-pictured",
        el("span.note", "Change"),
        choose(scene.replace(item=name), "item", {x: x for x in names}),
        _key_menu(opened, name, list(choices[name])) if name in choices else None,
        remedy_button(opened, drop),
    )


def _content(scene: Scene, opened: OpenAnalysis, results: ClassResults, choices: Choices) -> Node:
    return el(
        "div.marking",
        scrolling("Questions", _table(opened, results, choices), classes="fills"),
        _tools(scene, opened, results, choices),
    )


def questions(scene: Scene, opened: OpenAnalysis, results: ClassResults) -> Node:
    """Rare answers in words are not stored, so the tab spells them out from the file while it has that."""
    choices = {
        name: dict(zip(own.names, own.counts, strict=True)) for name, own in opened.analysis.options.items()
    }
    stored = _content(scene, opened, results, choices)
    if not any(POOLED in own for own in choices.values()):
        return stored
    return rows_of_the_file(opened, "choices", scene["item"], stored, classes="fills not-pictured")


def _choices(responses: Responses) -> Choices:
    return {
        name: dict.fromkeys(own.key, 0) | {x: int((own.picks == k).sum()) for k, x in enumerate(own.options)}
        for name, own in responses.chosen.items()
    }


def spelt_out(scene: Scene, upload: Upload) -> Outcome:
    opened = scene.document(ANALYSIS)
    assert opened.of_a_class
    return Outcome(
        scene, rows=_content(scene, opened, opened.of_a_class, _choices(responses_again(scene, upload)))
    )


def rekey(scene: Scene, upload: Upload, name: str, key: str) -> Outcome:
    return amend(scene, upload, key_change({**scene.document(ANALYSIS).analysis.key, name: [key]}), item=name)
