"""The dialog in which the user sees how a file is read, and says what the file leaves open."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from irtcore import Bank, ChoiceNeeded
from irtcore.files.bank_reading import BankReading
from irtcore.files.bank_titles import ROLES
from irtcore.files.entries import FAMILIES
from irtcore.limits import MOST_CATEGORIES

from ...live.nodes import Node, el
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...plots.svg import svg_figure
from ...widgets.controls import action, button, labelled, menu
from ...widgets.dialog import dialog
from ...widgets.files import Answers, is_plain, task_button
from ...widgets.previews import cells_table, file_menus, plain_cells, title_cells
from ...widgets.tables import scrolling
from ...widgets.words import counted
from .attempts import ABOUT_CURVES, DETECTED, Trial, answered, attempt, completed, most_moved
from .figures import still_item_plot
from .state import models_and_scale

_AT_ONCE = {"columns": 80, "model": 150}
"""How many menus are shown for the columns, and for the items."""
_SHOW = "show "
"""Before a keyword, it turns to another part of that list and answers nothing."""
_SCALES = {"0": "As the file or its source has it", "1": "D = 1", "1.7": "D = 1.7", "1.702": "D = 1.702"}


def curve(bank: Bank, among: Collection[str] = ()) -> Node:
    """The plot of the first item with the most categories, `among` these if the bank has any of them."""
    sizes, wanted = bank.column(lambda items: items.n_categories), set(among)
    name = bank.names[int(np.argmax(sizes + MOST_CATEGORIES * np.array([x in wanted for x in bank])))]
    return svg_figure(still_item_plot(name, bank[name]))


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


@dataclass(frozen=True)
class _Form:
    upload: Upload
    trial: Trial
    task: str
    """The one that takes the answers in the end."""
    last: tuple[str, str] = ("", "")
    """The keyword and subject of the last answer. Its control gets the focus back."""

    def does(self, keyword: str, subject: str = "", *value: str) -> str:
        return action("preview", self.task, self.trial.reading.answers, keyword, subject, *value)

    def menu(
        self, options: Mapping[str, str], value: str, label: str, keyword: str, subject: str = ""
    ) -> Node:
        return menu(
            options if value in options else {"": "Choose…", **options},
            value if value in options else "",
            label,
            data_task=self.does(keyword, subject),
            data_files=self.upload.key,
            data_first=(self.last[0] == keyword and (self.last[1] == subject or keyword.startswith(_SHOW)))
            or None,
            classes="" if value in options else "unanswered",
        )

    def _page(self, keyword: str, subjects: list[str], label: str) -> tuple[slice, Node]:
        """The part of a long list that holds the last answer's subject, and a menu of all its parts."""
        size, (last, subject) = _AT_ONCE[keyword], self.last
        is_here = last.removeprefix(_SHOW) == keyword and subject in subjects
        start = subjects.index(subject) // size * size if is_here else 0
        parts = {
            subjects[i]: f"{i + 1:,} to {min(i + size, len(subjects)):,}"
            for i in range(0, len(subjects), size)
        }
        turning = self.menu(parts, subjects[start], label, _SHOW + keyword)
        return slice(start, start + size), labelled(label, turning, classes="inline") if len(
            parts
        ) > 1 else None

    def columns(self) -> list[Node]:
        if not (every := self.trial.reading.columns):
            return []
        shown, turning = self._page("columns", [f"column {i + 1}" for i in range(len(every))], "Columns")
        columns = every[shown]
        # By number, since a title changes with the encoding.
        menus = (
            el(
                "td",
                self.menu(
                    ROLES, x.role, f"Column {x.title.removeprefix('column ')}", "columns", f"column {number}"
                ),
            )
            for number, x in enumerate(columns, shown.start + 1)
        )
        classes = ["role-out" if x.role == "ignore" else "role-item" * bool(x.role) for x in columns]
        head = el("tr", *menus), el("tr", *title_cells([x.title for x in columns], classes))
        rows = [
            el("tr", *plain_cells([x.cells[i] for x in columns], classes))
            for i in range(len(columns[0].cells))
        ]
        return [turning, cells_table("What each column is", head, rows, "bank-columns")]

    def settings(self, complete: BankReading) -> list[Node]:
        """The menus for the questions that a file raises.

        `complete` has met every question, even those after one that is still open.
        """
        reading, asked = self.trial.reading, self.trial.problem
        options = {key: own for key, (_, own) in complete.choices.items()}
        if isinstance(asked, ChoiceNeeded):
            options[asked.keyword] = asked.options
        chosen = {key: answer for key, (answer, _) in reading.choices.items()}
        model = reading.answers.get("model")
        models = model if isinstance(model, Mapping) else {"": model or ""}
        chosen.setdefault("model", models.get("", ""))
        # What was only assumed for the sake of a curve is not shown as chosen.
        each = {
            name: models.get(name, "") or reading.models.get(name) or chosen["model"]
            for name in complete.models
        }
        if not chosen["model"] and "" not in each.values():
            options.pop("model", None)
        nodes = [
            labelled(
                label,
                self.menu(
                    {k: _capital(text) for k, text in options[key].items()}, chosen.get(key, ""), label, key
                ),
            )
            for key, label in ABOUT_CURVES.items()
            if key in options
        ]
        scale = f"{reading.answers.get('D') or 0:g}"
        nodes.append(labelled("Scaling constant", self.menu(_SCALES, scale, "Scaling constant", "D")))
        nodes += file_menus(
            lambda label, keyword, own, value: labelled(label, self.menu(own, value, label, keyword)),
            reading.answers,
            reading.sheets,
            reading.sheet,
            not all(is_plain(content) for _, content in self.upload.files),
            DETECTED,
        )
        return [el("div.bank-settings", *nodes), self._each_item(each)]

    def _each_item(self, models: Mapping[str, str]) -> Node:
        if not models:
            return None
        options = {key: _capital(text) for key, text in FAMILIES.items()}
        shown, turning = self._page("model", list(models), "Rating items")
        rows = (
            el(
                "label.heading",
                el("span", name),
                self.menu(options, model, f"Model of {name}", "model", name),
            )
            for name, model in list(models.items())[shown]
        )
        return el(
            "details",
            el("summary", "The model of each rating item"),
            el("div.stack", turning, *rows),
            open=(self.last[0].removeprefix(_SHOW) == "model" and bool(self.last[1])) or None,
        )

    def problem(self) -> Node:
        asked = self.trial.problem
        if not isinstance(asked, ChoiceNeeded):
            return el("p.warning", str(asked), role="alert") if asked else None
        buttons = (
            task_button(_capital(text), self.does(asked.keyword, "", option), self.upload.key, classes="long")
            for option, text in asked.options.items()
            if asked.keyword not in ABOUT_CURVES
        )
        return el("div.warning.row.wrapping", el("p", asked.question), *buttons)

    def dialog(self, drawn: str = "") -> Node:
        reading, bank, _ = self.trial
        complete = completed(self.upload, self.trial)
        notes = (el("p.note", text) for text in [f"Source: {reading.program}.", *reading.notes] if bank)
        own_roles = task_button(
            "Say what each column is", self.does("columns", "", ""), self.upload.key, classes="plain"
        )
        left = el(
            "div.stack",
            *self.settings(complete.reading),
            *notes,
            el("div.row", own_roles) if reading.is_table and not reading.columns else None,
        )
        right = el(
            "div.answer",
            curve(complete.bank, [drawn] if drawn else complete.reading.open_models)
            if complete.bank
            else None,
            el("p.note", "One possible reading, until you have chosen.")
            if complete.bank and not bank
            else None,
        )
        accept = task_button(
            "Use this reading",
            action(self.task, reading.answers),
            self.upload.key,
            opens=True,
            classes="primary",
            disabled=not bank,
        )
        return dialog(
            "How the bank is read",
            *self.columns(),
            self.problem(),
            el("div.answers.bank-reading", scrolling("Settings and notes", left), right),
            el(
                "div.row.wrapping",
                accept,
                el("b", f"{counted(len(bank), 'item')}: {models_and_scale(bank)}") if bank else None,
                *(
                    [
                        el("span.note.rest", "Your edits and drops are kept."),
                        button("Back to the sample bank", action("sample"), classes="plain"),
                    ]
                    if self.task == "correct"
                    else []
                ),
            ),
            wide=True,
        )


def preview(
    scene: Scene,
    upload: Upload,
    task: str,
    answers: Answers,
    keyword: str = "",
    subject: str = "",
    value: str = "",
) -> Outcome:
    upload.report(0.2, "Reading the file")
    if keyword.startswith(_SHOW):
        return Outcome(scene, dialog=_Form(upload, attempt(upload, answers), task, (keyword, value)).dialog())
    earlier = answers
    if keyword and (value or (keyword, subject) == ("columns", "")):
        answers = answered(answers, keyword, subject, value)
    before = attempt(upload, earlier) if keyword == "columns" and subject else None
    roles = {f"column {n}": x.role for n, x in enumerate(before.reading.columns if before else (), 1)}
    may_rename = keyword == "encoding" or (before and "item" in (roles.get(subject), value))
    if may_rename and isinstance(models := answers.get("model"), Mapping):
        answers = {**answers, "model": models.get("")}  # The others were given by name, and are asked again.
    trial = attempt(upload, answers)
    drawn = most_moved(before.bank, trial.bank) if before else subject
    return Outcome(scene, dialog=_Form(upload, trial, task, (keyword, subject)).dialog(drawn))


def ask(upload: Upload, trial: Trial) -> Node:
    """The dialog for a file that does not open as it is: each answer beside its curves, or all settings."""
    asked, answers, form = trial.problem, trial.reading.answers, _Form(upload, trial, "open")
    if not isinstance(asked, ChoiceNeeded) or asked.keyword not in ABOUT_CURVES:
        return form.dialog()
    columns = []
    for turn, (option, meaning) in enumerate(asked.options.items(), 1):
        upload.report(turn / (len(asked.options) + 1), "Drawing each possible reading")
        given = answered(answers, asked.keyword, "", option)
        _, bank, problem = completed(upload, attempt(upload, given))
        choose = task_button(_capital(meaning), action("open", given), upload.key, opens=True, classes="long")
        parts = (
            [curve(bank, trial.reading.open_models), choose]
            if bank
            else [el("p.warning", el("b", f"Not {meaning}. "), str(problem))]
        )
        columns.append(el("div.stack.answer", *parts))
    more = (
        "The items differ, or something else is wrong…"
        if asked.keyword == "model"
        else "Something else is wrong…"
    )
    return dialog(
        "How should this file be read?",
        el("p", asked.question, " If in doubt, ask whoever calibrated the items."),
        el("div.answers", *columns),
        el("div.row", task_button(more, form.does(""), upload.key, classes="plain")),
        wide=True,
    )
