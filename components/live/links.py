"""Read a scene from a link, keeping all that can be used of it."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from irtcore import InputError
from irtcore.numerals import quoted

from .fields import LONGEST_LINK
from .scene import KEPT, Form, Scene

_MOST_SETTINGS = 80


def read_link(form: Form, query: str, stored: Mapping[str, str] | None = None) -> tuple[Scene, str]:
    """The scene, and a message on what was ignored, if anything was."""
    pairs = parse_qsl(query[:LONGEST_LINK], keep_blank_values=True)
    if len(query) > LONGEST_LINK or len(pairs) > _MOST_SETTINGS:
        return read_link(form, "", stored)[0], "The link is too long to be a scene, so it was ignored."
    names = {name.lower(): name for name in reversed(form.all_fields)}
    pairs = [
        (name if name in form.all_fields else names.get(name.lower(), name), text) for name, text in pairs
    ]
    given = dict(pairs)
    ignored = [(name, text, "It is given twice.") for name, text in pairs if given[name] != text]

    given = form.migrate(given)
    aside = parse_qsl(given.pop(KEPT, ""))[:_MOST_SETTINGS]
    start = Scene.default(form, stored or {})
    if form.presets and not any(each.name in given for each in form.fields if not each.display):
        for name, text in parse_qsl(next(iter(form.presets.values()))):
            start = start.set(name, text)
    start, _ = _apply(start, aside, one_by_one=False)
    # Whole lists go first, so that a single slider such as f2 can amend one.
    wanted = sorted(given.items(), key=lambda pair: pair[0] not in form.all_fields)
    given_scene, refused = _apply(start, wanted, one_by_one=False)
    try:
        scene = form.settle(given_scene)
    except InputError:
        if aside:
            return read_link(form, urlencode([pair for pair in pairs if pair[0] != KEPT]), stored)
        given_scene, refused = _apply(start, wanted, one_by_one=True)
        scene = form.settle(given_scene)
    ignored += refused
    for name in sorted(form.unused(scene)):
        if name in given and given_scene[name] != start[name]:
            ignored.append((name, given[name], "This model or view does not use it."))
    return scene, _message(ignored)


def _apply(
    scene: Scene, pairs: list[tuple[str, str]], one_by_one: bool
) -> tuple[Scene, list[tuple[str, str, str]]]:
    refused = []
    for name, text in pairs:
        try:
            changed = scene.set(name, text)
            if one_by_one:
                scene.form.settle(changed)
            scene = changed
        except InputError as error:
            refused.append((name, text, str(error)))
    return scene, refused


def _message(ignored: list[tuple[str, str, str]]) -> str:
    parts = [
        f"Ignored {quoted(f'{name}={text}')} in the link. {reason}" for name, text, reason in ignored[:4]
    ]
    return " ".join(parts + ([f"{len(ignored) - 4} more parts were ignored."] if len(ignored) > 4 else []))
