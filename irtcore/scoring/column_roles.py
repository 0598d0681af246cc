"""What each column of a table is for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from .answer_scales import Recoding


@dataclass(frozen=True)
class Roles:
    """What each column is for, by its title. Every column that is not named is left out."""

    items: tuple[str, ...]
    ids: tuple[str, ...] = ()
    group: str = ""
    counts: str = ""
    long: tuple[str, ...] = ()
    """The columns of the person, the item and the answer, if each row holds one answer."""
    key: Mapping[str, str] | None = None
    """The right options of the multiple-choice items. A bar stands between several."""
    key_row: int | None = None
    """The place of the row that holds a key, and so is no person."""
    order: tuple[str, ...] = ()
    worded: tuple[str, ...] = ()
    """The items whose answers are the words of `order`."""
    missing: tuple[str, ...] = ()
    marks: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For some items, the cells such as Na or - that are answers there, whatever is `missing` elsewhere."""
    blanks: str = "missing"
    reverse: tuple[str, ...] = ()
    recode: Mapping[str, Recoding] = field(default_factory=dict)
    is_a_test: bool = False
    """It has a key or marks, and is no questionnaire."""
    marked: tuple[str, ...] = ()
    """The items whose numbers are marks, each on a scale of its own."""
    absences: tuple[str, ...] = ()
    """The words among the answers that say that a person was absent."""
    version: str = ""
    identity: tuple[str, ...] = ()
    """All the columns that say who a person is, the `ids` among them."""
    person: tuple[str, ...] = ()
    """The columns in which the rows of one person agree."""
    repeats: str = "all"
    attempts_by: str = ""
    """The column that puts a person's attempts in order."""
