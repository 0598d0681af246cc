"""An instructor's own lesson, as the browser keeps it while she works on it."""

import secrets
from dataclasses import dataclass, field, replace

from irtcore import InputError

from ...live.documents import Document, Stored
from ...widgets.words import counted
from . import format
from .format import MOST_STEPS, Lesson, Step

LARGEST_ID = 999_999_999


@dataclass(frozen=True)
class Draft:
    """A lesson with an ID for each step, by which controls name it while steps are moved or removed."""

    lesson: Lesson = field(default_factory=Lesson)
    ids: tuple[int, ...] = ()

    @classmethod
    def of(cls, lesson: Lesson) -> "Draft":
        return cls(lesson, tuple(range(1, len(lesson.steps) + 1)))

    @property
    def steps(self) -> list[tuple[int, Step]]:
        return list(zip(self.ids, self.lesson.steps, strict=True))

    def place_of(self, step_id: int) -> int:
        if step_id not in self.ids:
            raise InputError("That step is no longer in the lesson. Undo brings it back.")
        return self.ids.index(step_id)

    def __getitem__(self, step_id: int) -> Step:
        return self.lesson.steps[self.place_of(step_id)]

    def _with(self, steps: list[tuple[int, Step]]) -> "Draft":
        """The draft with these steps, checked so that it will load again."""
        lesson = replace(self.lesson, steps=tuple(step for _, step in steps))
        return Draft(format.load(format.dump(lesson)), tuple(step_id for step_id, _ in steps))

    def added(self, step: Step) -> "Draft":
        if len(self.ids) >= MOST_STEPS:
            raise InputError(f"A lesson has at most {MOST_STEPS} steps. Save this one and start another.")
        # At random, so that it is not the ID of a step that was removed and is still on some screen.
        return self._with([*self.steps, (LARGEST_ID - secrets.randbelow(LARGEST_ID - MOST_STEPS), step)])

    def changed(self, step_id: int, step: Step) -> "Draft":
        steps = self.steps
        steps[self.place_of(step_id)] = (step_id, step)
        return self._with(steps)

    def moved(self, step_id: int, by: int) -> "Draft":
        steps, place = self.steps, self.place_of(step_id)
        steps.insert(max(0, place + by), steps.pop(place))
        return self._with(steps)

    def without(self, step_id: int) -> "Draft":
        return self._with([pair for pair in self.steps if pair[0] != step_id])


def _load(stored: Stored) -> Draft:
    ids = stored.pop("ids", None)
    draft = Draft.of(format.load(stored))
    return replace(draft, ids=tuple(ids)) if ids and len(ids) == len(draft.ids) else draft


DRAFT = Document(
    "lesson",
    _load,
    lambda draft: format.dump(draft.lesson) | {"ids": draft.ids},
    Draft,
    lambda draft: f"{draft.lesson.title or 'Untitled'}, {counted(len(draft.ids), 'step')}",
    version=format.VERSION,
)
