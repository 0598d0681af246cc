"""A step's scenes before and after its question, and what it shows and hides of them."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from types import MappingProxyType
from urllib.parse import parse_qsl, urlencode

from irtcore import InputError
from irtcore.numerals import quoted

from ...live.documents import OWN
from ...live.fields import PRESENTATION
from ...live.links import read_link
from ...live.page import Fact, Frame, frame_of
from ...live.requests import changed_as_in_a_link
from ...live.scene import Scene
from ...shell.focusing import sliders_of
from ...shell.hiding import axis_of
from ...shell.parts import WORDS, can_be_hidden, can_be_shown
from ..catalog import SCENE_PAGES
from .format import Step


class Setting:
    """A step as its author set it up.

    A simulated example, or the author's own work, is only in the browser, and comes as `stored`. Until then
    the step is not ready, and its page's usual example stands in for the names of its parts and facts.
    """

    def __init__(
        self, step: Step, stored: Mapping[str, str] = MappingProxyType({}), *, is_draft: bool = False
    ) -> None:
        path, _, query = step.scene.partition("?")
        self.step, self.question, self.page = step, step.question, SCENE_PAGES[path]
        written, self.ignored = read_link(self.page, query)
        agreed = self.page.reconcile(written, True)
        self.is_on_own_work = (
            agreed.wants[1].startswith(OWN) if agreed.wants else agreed.scene.values != written.values
        )
        self.is_yours = is_draft and self.is_on_own_work
        if agreed.wants or self.is_yours:
            written = read_link(self.page, query, stored)[0]
            agreed = self.page.reconcile(written, True)
        self.is_ready = not agreed.wants
        self.before = (agreed.scene if self.is_ready and not self.is_yours else written).without(PRESENTATION)

    @property
    def change(self) -> str:
        return self.question.change if self.question else ""

    @cached_property
    def after(self) -> Scene:
        after = changed_as_in_a_link(self.before, self.change)
        if after.written and self.is_on_own_work:
            raise InputError("A question cannot change your own items. Make the step on the sample instead.")
        return after

    @property
    def change_back(self) -> str:
        """The settings that lead from the scene after the change to the one before."""
        fields = (each for each in self.page.fields if self.before[each.name] != self.after[each.name])
        return urlencode([(each.name, each.write(self.before[each.name])) for each in fields], safe=",")

    def _frame(self, scene: Scene) -> Frame:
        return frame_of(self.page.reconcile(scene, False).scene)

    @cached_property
    def frame(self) -> Frame:
        return self._frame(self.before)

    @cached_property
    def frame_after(self) -> Frame:
        return self.frame if self.after is self.before else self._frame(self.after)

    @property
    def facts_before(self) -> Mapping[str, Fact]:
        return self.frame.facts

    @property
    def facts_after(self) -> Mapping[str, Fact]:
        return self.frame_after.facts

    @property
    def changed_sliders(self) -> list[str]:
        return [name for name, _ in parse_qsl(self.change) if name in self.before.sliders]

    @property
    def focus(self) -> dict[str, tuple[str, ...]]:
        """The fields that show just its parts. What the question moves or sketches on is among them."""
        panels, sliders = self.step.panels, self.step.sliders
        moved = self.changed_sliders if panels or sliders else []
        if panels and self.question and self.question.sketch:
            panels = tuple(dict.fromkeys([*panels, self.question.sketch]))
        return {"panels": panels, "sliders": tuple(dict.fromkeys([*sliders, *moved]))}

    @cached_property
    def hidden(self) -> list[str]:
        """The parts that wait for the answer: those listed, or else the page's words and all that tell it."""
        if not self.question:
            return []
        if self.question.hides is not None:
            return list(self.question.hides)
        fact = self.facts_before.get(self.question.fact, Fact("", ""))
        patterns = [*WORDS, *(() if self.change else fact.told_by)]
        return [name for name in self._hideable if any(fnmatchcase(name, pattern) for pattern in patterns)]

    @property
    def _hideable(self) -> list[str]:
        """The parts that can be hidden, with those of the step's panels that a stand-in lacks."""
        return list(dict.fromkeys([*can_be_hidden(self.frame), *(() if self.is_ready else self.step.panels)]))

    @property
    def spared(self) -> tuple[str, ...]:
        """The parts that stay in view at the question, with the axis of a plot that is sketched on."""
        spared = tuple(name for name in self._hideable if name not in self.hidden)
        sketched = self.question.sketch if self.question else ""
        return (*spared, axis_of(sketched)) if sketched in self.hidden else spared

    def is_shown_by(self, scene: Scene, *, revealed: bool) -> bool:
        """Whether nothing has been moved, in the link or in an example."""
        as_set = self.after if revealed else self.before
        return scene.shows_the_same_as(as_set) and all(
            each.written(scene.document(each)) == each.written(as_set.document(each))
            if each in as_set.written
            else each.link_name(scene.document(each)) == each.link_name(as_set.document(each))
            for each in self.page.documents
        )

    def is_altered_in(self, scene: Scene) -> bool:
        """Whether the step's simulated example has come and been changed, so that its facts are gone."""
        is_lacking = not self.is_ready and not self.is_on_own_work and scene.form is self.page
        return is_lacking and not self.page.reconcile(scene, True).wants

    def check_names(self) -> None:
        if self.ignored:
            raise InputError(self.ignored.replace("Ignored", "It cannot use"))
        hides = self.question.hides if self.question else None
        if not self.is_ready or self.is_on_own_work or not (self.step.panels or self.step.sliders or hides):
            return
        for noun, given, known in [
            ("panel to show", self.step.panels, can_be_shown(self.frame)),
            ("slider", self.step.sliders, sliders_of(self.frame)),
            ("panel to hide", hides or (), can_be_hidden(self.frame)),
        ]:
            if unknown := [name for name in given if name not in known]:
                raise InputError(
                    f"Its scene has no {noun} {quoted(unknown[0])}. It has {', '.join(known) or 'none'}."
                )
