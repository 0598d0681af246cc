"""The account that is kept while a bank is read. After a refusal, it still says what was seen."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError
from ..numerals import some
from ..reading import Reading
from ..scoring.population import STANDARD, Population
from .cells import Sheet


class SeenColumn(NamedTuple):
    title: str
    """What `columns` calls it: its own title, or "column 3" if that is empty or repeated."""
    role: str
    """It is "" while it is in doubt."""
    cells: list[str]
    """The cells of a few rows."""


@dataclass
class BankReading(Reading):
    takes_on_trust: bool = False
    """What a program's output cannot show is warned of, and not asked about."""
    population: Population = STANDARD
    is_table: bool = False
    """It has an item in each row, so `columns` can be used on it."""
    columns: list[SeenColumn] = field(default_factory=list)
    models: dict[str, str] = field(default_factory=dict)
    """For each item that could follow several models, the one that was taken, or ""."""
    open_models: list[str] = field(default_factory=list)
    """The items among them whose model the file does not tell."""
    worksheets: list[Sheet] = field(default_factory=list)
    details: dict[str, list[str]] = field(default_factory=dict)
    """The columns that are kept beside the parameters."""
    stated_D: float | None = None
    """The scaling constant that a title or a note gives."""

    @property
    def D(self) -> float | None:
        """The scaling constant of all items, if the user or the file's words give one."""
        return self.answers.get("D") or self.stated_D

    def keep(self, details: dict[str, list[str]]) -> None:
        self.details = details
        if details:
            self.note(f"These columns are kept as they are, and change no curve: {some([*details])}.")

    def set_population(self, mean: float, sd: float) -> None:
        try:
            self.population = Population(mean, sd)
        except InputError:
            raise InputError(
                "The file gives θ a spread that is not positive. Correct or remove it."
            ) from None
        if self.population != STANDARD:
            self.note(f"The file gives the population of θ: {self.population}.")

    def set_variance(self, mean: float, variance: float) -> None:
        self.set_population(mean, max(variance, 0) ** 0.5)
