"""A class's questions, the hardest first, with what the pupils chose and a way to change any key."""

from collections.abc import Mapping, Sequence

from irtcore import Responses
from irtcore.checks.findings import Remedy, key_change
from irtcore.checks.key_standing import keyed_with, version_of
from irtcore.names import told_apart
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


def _is_in_doubt(question: Question, results: ClassResults) -> bool:
    return question.standing in ("doubtful", "backward") or (
        results.is_marked and question.is_unchecked_and_hard
    )


def _option(name: str, count: int, key: Sequence[str]) -> Node:
    text, kind = name.removesuffix(version_of(name)), "key" if name in key else "unchosen" * (not count)
    # A count would run into an option that ends in a digit.
    times = f"×{count}" if text[-1:].isdigit() else count
    return el("span.option", el("span", text, title=text), el("b", times), classes=kind)


def _chose(question: Question, counts: Mapping[str, int], key: Sequence[str]) -> Node:
    """A line for each version of the test. Of many written answers, it shows the key and the commonest."""
    lines, others = [], 0
    for version in sorted(set(map(version_of, counts))) or [""]:
        own = [x for x in counts if version_of(x) == version]
        own = sorted(own) if all(len(x) == 1 + len(version) for x in own) else own
        kept = sorted(own, key=lambda x: (x not in key, -counts[x]))[:_MOST_OPTIONS]
        others += sum(counts[x] for x in own if x not in kept)
        title = el("span.note", version.strip(" ()")) if version else None
        lines.append([title, *(_option(x, counts[x], key) for x in own if x in kept)])
    mean = f"mean {number(question.mean, 1)} of {points_text(question.full_marks)}"
    rest = [mean] * (not counts and question.full_marks >= 2)
    rest += [f"{others} other"] * bool(others) + [f"{question.blanks} blank"] * bool(question.blanks)
    lines[-1].append(el("span.note", ", ".join(rest)) if rest else None)
    return el("div", *(el("div.chose", *line) for line in lines))


def short_names(results: ClassResults, most: int) -> dict[str, str]:
    names = [x.name for x in results.questions]
    return dict(zip(names, told_apart(names, most), strict=True))


def _table(opened: OpenAnalysis, results: ClassResults, choices: Choices) -> Node:
    def share(question: Question) -> Node:
        filled = f"{number(100 * max(question.share, 0), 0)}%"
        return el("span.share-bar", f"{number(100 * question.share, 0)}%", style={"--share": filled})

    questions, names = results.hardest_first, short_names(results, 60)
    rows = (
        [
            el("span", names[x.name], title=x.name),
            share(x),
            _chose(x, choices.get(x.name, {}), opened.analysis.key.get(x.name, ())),
        ]
        for x in questions
    )
    first = "Hardest first" if results.is_marked else "Lowest first"
    share_of = "Right" if all(x.name in choices or x.full_marks == 1 for x in questions) else "Score"
    header = [first, share_of, "How many chose each (key framed)" if choices else ""]
    return table(header, rows, "questions", ("doubtful" * _is_in_doubt(x, results) for x in questions))


def _key_menu(opened: OpenAnalysis, name: str, options: Sequence[str]) -> Node:
    key = opened.analysis.key[name]
    others = [x for x in options if x not in key and x != POOLED]
    versions = sorted(set(map(version_of, key)))
    present = ", ".join(" or ".join(x.removesuffix(v) for x in key if version_of(x) == v) for v in versions)
    keys = [(key, f"Key {present}"), *((keyed_with(key, x), f"Make {x} the key") for x in [*key, *others])]
    titles = dict[str, str]()
    for right, title in [*keys, *(([*key, x], f"Accept {x} too") for x in others)]:
        titles.setdefault("|".join(sorted(right)), title)
    does, label = action("rekey", name), f"The key of {name}"
    return menu(titles, "|".join(sorted(key)), label, data_task=does, data_files=opened.source.files)


def _tools(scene: Scene, opened: OpenAnalysis, results: ClassResults, choices: Choices) -> Node:
    names = short_names(results, 28)
    doubted = (x.name for x in results.questions if _is_in_doubt(x, results))
    name = scene["item"] if scene["item"] in names else next(doubted, results.hardest_first[0].name)
    drop = Remedy("Drop it", {"ignore": [name]} | key_change(opened.analysis.key), name)
    reverse = Remedy(
        "Turn it back" if name in opened.analysis.turned else "Reverse it", {"reverse": [name]}, name
    )
    return el(
        "div.row.question-tools.not-pictured",
        el("span.note", "Change"),
        choose(scene.replace(item=name), "item", names),
        _key_menu(opened, name, list(choices[name])) if name in choices else None,
        None if results.is_marked else remedy_button(opened, reverse),
        remedy_button(opened, drop),
    )


def _content(scene: Scene, opened: OpenAnalysis, results: ClassResults, choices: Choices) -> Node:
    return el(
        "div.marking",
        scrolling("Questions", _table(opened, results, choices), classes="fills"),
        _tools(scene, opened, results, choices),
    )


def questions(scene: Scene, opened: OpenAnalysis, results: ClassResults) -> Node:
    """The table of questions with its tools.

    Rare answers in words are not stored, so the tab spells them out from the file while it has that.
    """
    choices = {
        name: dict(zip(own.names, own.counts, strict=True)) for name, own in opened.analysis.options.items()
    }
    stored = _content(scene, opened, results, choices)
    if not any(POOLED in own for own in choices.values()):
        return stored
    return rows_of_the_file(opened, "choices", scene["item"], stored, classes="fills not-pictured")


def _choices(responses: Responses) -> Choices:
    return {
        name: {x: int((own.picks == k).sum()) for k, x in enumerate(dict.fromkeys([*own.options, *own.key]))}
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
