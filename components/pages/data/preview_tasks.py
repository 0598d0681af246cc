"""The steps of a preview that need the file itself. Data and Bank's scoring each say how they read it."""

from collections.abc import Callable
from dataclasses import dataclass

from irtcore import InputError
from irtcore.columns import Table
from irtcore.files.responses.rows import row_called
from irtcore.reading import Reading
from irtcore.texts import clean

from ...live.page import Action, Outcome, Upload
from ...live.scene import Scene
from ...widgets.files import Answers
from .draft import ROW_KEYWORDS, Draft, of_the_file, with_all_rows
from .preview import preview_dialog, refusal_dialog


@dataclass(frozen=True)
class Previewing:
    read: Callable[[Scene, Upload, Reading], tuple[Table, Draft]]

    def show(self, scene: Scene, upload: Upload, answers: Answers) -> Outcome:
        draft = self.read(scene, upload, Reading(answers))[1]
        return Outcome(scene, dialog=preview_dialog(draft, draft.starting_from(answers)))

    def first_look(
        self, scene: Scene, upload: Upload, answers: Answers, keyword: str = "", value: str = ""
    ) -> Outcome:
        """A file that is refused may yet be read on another sheet, or in another encoding."""
        reading = Reading({**answers, keyword: value or None} if keyword else answers)
        try:
            draft = self.read(scene, upload, reading)[1]
        except InputError as refusal:
            if offer := refusal_dialog(upload, reading, refusal):
                return Outcome(scene, dialog=offer)
            raise
        return Outcome(scene, dialog=preview_dialog(draft, draft.afresh(reading.answers)))

    def reread(self, scene: Scene, upload: Upload, answers: Answers, keyword: str, value: str) -> Outcome:
        """Show the file with another sheet, encoding or layout.

        What was chosen stays, if its columns are still there.
        """
        kept = with_all_rows(answers) if keyword in ("sheet", "first_row") else answers
        kept = of_the_file(kept) if keyword in ("characters", "question_columns") else kept
        return self.show(scene, upload, {**kept, keyword: value or None})

    def start_afresh(self, scene: Scene, upload: Upload, answers: Answers) -> Outcome:
        return self.show(scene, upload, of_the_file(with_all_rows(answers)))

    def type_row(self, scene: Scene, upload: Upload, answers: Answers, typed: str) -> Outcome:
        """Leave out the row with this number or ID."""
        text = clean(typed)
        if not text or text in answers.get("drop_rows", ()):
            return self.show(scene, upload, answers)
        name = row_called(self.read(scene, upload, Reading(answers))[0], text)
        return self.set_row(scene, upload, answers, True, name)

    def set_row(self, scene: Scene, upload: Upload, answers: Answers, is_out: bool, name: str) -> Outcome:
        """Leave a row out, or take it back."""
        rows = {keyword: [x for x in answers.get(keyword, ()) if x != name] for keyword in ROW_KEYWORDS}
        rows["drop_rows" if is_out else "keep_rows"].append(name)
        return self.show(scene, upload, {**answers, **rows})

    @property
    def tasks(self) -> dict[str, Action]:
        return {
            "first-look": self.first_look,
            "reread": self.reread,
            "afresh": self.start_afresh,
            "row": self.set_row,
            "typed-row": self.type_row,
        }
