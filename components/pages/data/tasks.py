"""The work that needs the responses."""

from dataclasses import replace

from irtcore import InputError, Responses, compare_rest_scores
from irtcore.checks.findings import Remedy, key_change
from irtcore.checks.key_proposal import likely_key
from irtcore.columns import Table
from irtcore.files.cells import File
from irtcore.files.responses.opening import open_table
from irtcore.files.responses.outline import Outline
from irtcore.files.responses.roles import roles_of
from irtcore.numerals import quoted, some
from irtcore.progress import stage
from irtcore.reading import Reading
from irtcore.scoring.roles import responses_of
from irtcore.scoring.splitting import Scales, part_of

from ...live.documents import mark_of
from ...live.fields import printable
from ...live.page import Action, Outcome, Upload
from ...live.scene import Scene
from ...widgets.files import Answers
from . import class_example, simulated
from .document import Comparison, OpenAnalysis, Source, Trials
from .draft import Draft
from .earlier_work import offer_choices
from .on_bank import fit_on_bank
from .preview import preview_dialog
from .preview_tasks import Previewing
from .rereading import keywords_of, one_file, responses_again, source_again
from .results import download
from .scales_view import editor, with_item_moved
from .scoring_key import read_scoring_key
from .state import ANALYSIS, chosen_scale
from .summarising import scanned, summarise


def _opened(scene: Scene, analysis: OpenAnalysis) -> Outcome:
    return Outcome(scene.open(ANALYSIS, analysis), " ".join(analysis.notes[:4]))


def _afresh(scene: Scene) -> Scene:
    return scene.replace(subset=(), x=(), y=())


def _read(upload: Upload, reading: Reading, share: float) -> tuple[Table, Draft, Reading]:
    file = one_file(upload)
    table, outline = open_table(file, reading, stage(upload.report, 0, share))
    if outline.rows < 2:
        row = ", ".join(column.first[0] for column in outline.columns[:8])
        raise InputError(f"There is only one row of answers, {quoted(row)}. A fit needs many persons.")
    return table, Draft.of(_title(file), upload.key, outline, reading), reading


def _scored(table: Table, outline: Outline, reading: Reading) -> tuple[Responses, Responses | None]:
    """The responses, and the same before any categories were joined, if some were."""
    roles = roles_of(outline, reading)
    dropped = {name: {x: to for x, to in own.items() if to is None} for name, own in roles.recode.items()}
    unjoined = (
        None
        if dropped == roles.recode
        else responses_of(table, replace(roles, recode=dropped), Reading(reading.answers))
    )
    return responses_of(table, roles, reading), unjoined


def _carried_on(earlier: OpenAnalysis, source: Source, responses: Responses) -> Source:
    """What outlasts another reading of the same responses."""
    first = {**earlier.analysis.key, **earlier.source.former_keys}
    former = {
        name: key
        for name, key in first.items()
        if (
            list(responses.chosen[name].key) != list(key)
            if name in responses.chosen
            else name in earlier.source.former_keys
        )
    }
    as_one = earlier.source.as_one and set(responses.items) <= set(earlier.analysis.names)
    return replace(
        source, scales=earlier.source.scales, as_one=as_one, former_keys=former, mark=earlier.source.mark
    )


_PREVIEW = Previewing(lambda scene, upload, reading: _read(upload, reading, 1)[:2])


def preview(scene: Scene, upload: Upload, answers: Answers | None = None) -> Outcome:
    """Show the preview, by default of how the open analysis was read."""
    return _PREVIEW.show(scene, upload, scene.document(ANALYSIS).keywords if answers is None else answers)


def propose_key(scene: Scene, upload: Upload, answers: Answers) -> Outcome:
    """Guess the key from the answers, and show it in the preview."""
    table, draft, _ = _read(upload, Reading(answers), 0.8)
    found = draft.proposal(answers)
    items = found.choices or found.items
    any_key = {x.title: max(x.answers, key=x.answers.__getitem__) for x in items if x.answers}
    if len(any_key) < 3:
        raise InputError("It takes at least three items to tell a key from the answers.")
    key = likely_key(responses_of(table, replace(found.roles, key=any_key), Reading({})).chosen)
    return Outcome(scene, dialog=preview_dialog(draft, {**answers, "key": key, "proposed": key}))


def fit(scene: Scene, upload: Upload, answers: Answers, is_confirmed: bool = True) -> Outcome:
    """What is in doubt goes to the preview, unless it comes from there. The open file is changed in place."""
    table, draft, reading = _read(upload, Reading(answers), 0.35)
    if not is_confirmed and not draft.takes(answers):
        notice = "This file has other columns, so check how it is read."
        return Outcome(scene, notice, preview_dialog(draft, draft.starting_from(answers)))
    proposal = draft.proposal(answers)
    if proposal.problem or (proposal.reading.doubts and not is_confirmed):
        return Outcome(scene, dialog=preview_dialog(draft, answers))
    reading = Reading(proposal.settled, separator=reading.separator, notes=reading.notes)
    responses, unjoined = _scored(table, draft.outline, reading)
    del table
    # The preview has said the rest, and "What was done to it" has all.
    notice = " ".join(reading.cautions[:4])
    source = Source(
        upload.key, reading.answers, reading.separator, part=proposal.part, mark=mark_of(upload.key)
    )
    is_open = bool(scene.stored.get(ANALYSIS.name)) and scene.document(ANALYSIS).source.files == upload.key
    if is_open:
        source = _carried_on(scene.document(ANALYSIS), source, responses)
    elif not scene.stored.get(ANALYSIS.name) or scene.document(ANALYSIS).title != draft.title:
        scene = scene.replace(view="findings")
    analysis = summarise(responses, draft.title, source, stage(upload.report, 0.35, 1), unjoined=unjoined)
    keep = Scene.write if is_open else Scene.open
    return Outcome(keep(_afresh(scene), ANALYSIS, analysis), notice)


def _title(file: File) -> str:
    return printable(file.name[:120])


def open_file(scene: Scene, upload: Upload) -> Outcome:
    """A file that is open already keeps all that was done to it. The browser may have work on any other."""
    title, offer = _title(one_file(upload)), None
    if scene.stored.get(ANALYSIS.name):
        earlier = scene.document(ANALYSIS)
        if earlier.source.files == upload.key and earlier.is_outdated:
            return fit(scene, upload, earlier.keywords, is_confirmed=False)
        if earlier.source.files == upload.key:
            same = replace(earlier, title=title)
            return Outcome(
                scene.write(ANALYSIS, same), "This file was open already. All that you did to it still holds."
            )
        offer = offer_choices(scene, upload.key) if earlier.title == title else None
    first = offer if offer and offer.dialog else _PREVIEW.first_look(scene, upload, {})
    return replace(first, wants=(ANALYSIS.name, title))


def _refit(scene: Scene, upload: Upload, answers: Answers) -> Outcome:
    """The open responses, read in another way."""
    earlier = scene.document(ANALYSIS)
    if not earlier.source.recipe:
        done = fit(scene, upload, answers, is_confirmed=False)
        return done if done.dialog else replace(done, notice="")
    reading = Reading(answers)
    responses, unjoined = _scored(*open_table(source_again(earlier, upload), reading), reading)
    source = _carried_on(earlier, replace(earlier.source, answers=answers, example=""), responses)
    opened = summarise(responses, earlier.title, source, stage(upload.report, 0.2, 1), unjoined=unjoined)
    origin = [text for text in earlier.notes if text.startswith(simulated.ORIGIN)]
    return Outcome(_afresh(scene).write(ANALYSIS, replace(opened, notes=[*origin, *opened.notes])))


def amend(scene: Scene, upload: Upload, change: Answers, is_a_guess: bool = False, item: str = "") -> Outcome:
    """Take a remedy. It adds to whatever has been done by now. The `item` that it mends stays in view."""
    scene = scene.replace(item=item) if item and "ignore" not in change else scene
    opened = scene.document(ANALYSIS)
    answers = Remedy("", change).added_to(keywords_of(opened))
    if is_a_guess:
        answers["proposed"] = change["key"] | dict.fromkeys(change.get("ignore", ()), "")
    if is_a_guess and opened.source.files:
        # The preview asks for the keys that the answers do not tell, so those items stay.
        return preview(scene, upload, answers | {"ignore": opened.keywords.get("ignore", [])})
    return _refit(scene, upload, answers)


def take_back(scene: Scene, upload: Upload, keyword: str, entry: str | float) -> Outcome:
    """Take an entry out of one of the `LISTS`, and fit again."""
    answers = keywords_of(scene.document(ANALYSIS))
    done = answers.get(keyword, [])
    left = (
        {x: done[x] for x in done if x != entry}
        if isinstance(done, dict)
        else [x for x in done if x != entry]
    )
    return _refit(scene, upload, {**answers, keyword: left})


def part_again(scene: Scene, upload: Upload, item: str) -> Outcome:
    """The item's codes that mean no answer stay so."""
    answers = keywords_of(scene.document(ANALYSIS))
    recode = answers.get("recode") or {}
    kept = {code: to for code, to in recode.get(item, {}).items() if to is None}
    left = {name: own for name, own in {**recode, item: kept}.items() if own}
    return _refit(scene, upload, {**answers, "recode": left})


def _with_scales(
    scene: Scene, upload: Upload, scales: Scales, as_one: bool = False, answers: Answers | None = None
) -> Outcome:
    opened = scene.document(ANALYSIS)
    source = replace(opened.source, scales=scales, as_one=as_one)
    scene = scene.write(ANALYSIS, replace(opened, source=source))
    return _refit(scene, upload, answers or keywords_of(opened))


def use_scoring_key(scene: Scene, upload: Upload, text: str) -> Outcome:
    """Take the user's own scales. They also say which items count, and which are reversed."""
    opened = scene.document(ANALYSIS)
    analysis, answers = opened.analysis, keywords_of(opened)
    dropped, turned = answers.get("ignore", ()), {*analysis.turned, *answers.get("reverse", ())}
    try:
        key = read_scoring_key(text, [*analysis.names, *dropped])
        wanted = [item for own in key.scales.values() for item in own]
        change = key_change(analysis.key) | {
            "reverse": [x for x in wanted if (x in key.reversed) != (x in turned)],
            "ignore": (unlisted := [x for x in analysis.names if x not in wanted]),
        }
        answers = Remedy("", change).added_to({**answers, "ignore": [x for x in dropped if x not in wanted]})
        done = _with_scales(scene, upload, key.scales, answers=answers)
    except InputError as refusal:
        return Outcome(scene, dialog=editor(opened, str(refusal), text))
    return (
        replace(done, notice=f"Left out, since no scale lists them: {some(unlisted)}.") if unlisted else done
    )


def count_scales(scene: Scene, upload: Upload, count: str) -> Outcome:
    """Fit so many scales, or without a count those that are found."""
    return _with_scales(scene, upload, int(count) if count not in ("", "1") else None, count == "1")


def move_item(scene: Scene, upload: Upload, item: str, to: str) -> Outcome:
    return _with_scales(scene.replace(item=item), upload, with_item_moved(scene.document(ANALYSIS), item, to))


def _tried(scene: Scene, trials: Trials) -> Scene:
    opened = scene.document(ANALYSIS)
    return scene.write(ANALYSIS, replace(opened, trials={**opened.trials, chosen_scale(scene).name: trials}))


def _to_try(scene: Scene, upload: Upload) -> tuple[Trials, Responses]:
    scale = chosen_scale(scene)
    return scene.document(ANALYSIS).trials[scale.name], part_of(responses_again(scene, upload), scale.fitted)


def scan_all(scene: Scene, upload: Upload) -> Scene:
    return _tried(scene, scanned(*_to_try(scene, upload), stage(upload.report, 0.3, 1)))


def compare(scene: Scene, upload: Upload, items: list[str], first: list[int], second: list[int]) -> Scene:
    trials, responses = _to_try(scene, upload)
    found = compare_rest_scores(responses, items, first, second)
    named, own = ([each for each in trials.contrasts if bool(each.label) == on] for on in (True, False))
    scene = _tried(scene, replace(trials, contrasts=[*named, *own[-2:], Comparison(found)]))
    return scene.replace(subset=found.items, x=found.higher, y=found.lower)


TASKS: dict[str, Action] = {
    "open": open_file,
    "preview": preview,
    **_PREVIEW.tasks,
    "propose-key": propose_key,
    "fit": fit,
    "amend": amend,
    "take-back": take_back,
    "part": part_again,
    "scales": count_scales,
    "move": move_item,
    "scoring-key": use_scoring_key,
    "simulate": lambda scene, upload: _opened(_afresh(scene), simulated.from_form(scene, upload.report)),
    "example": lambda scene, upload, name: _opened(scene, simulated.named(scene, name, upload.report)),
    "a-class": lambda scene, upload: (
        _afresh(scene)
        .replace(view="findings", item="")
        .open(ANALYSIS, simulated.named(scene, class_example.NAME, upload.report))
    ),
    "entrance-test": lambda scene, upload: _opened(
        _afresh(scene).replace(view="sums"), simulated.entrance_test(upload.report)
    ),
    "scan": scan_all,
    "compare": compare,
    "download": download,
    "on-bank": fit_on_bank,
}
