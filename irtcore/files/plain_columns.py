"""Give each column of a table its role: the one that the user says, or else the one that its title has."""

import re
from collections import defaultdict
from collections.abc import Mapping

from ..errors import InputError
from ..items.models import MODELS
from ..limits import MOST_CATEGORIES
from ..numerals import as_number, quoted, some, split_numbers
from .bank_reading import BankReading, SeenColumn
from .bank_titles import PLAIN, ROLES, SERIES, Convention, convention_of
from .own_columns import column_of_names, kept_columns, own_in_export
from .table import NAME, STATISTICS, Record, Table, key_of

_SOUNDS_LIKE_A_PARAMETER = re.compile("discr|slope|guess|diffic|sever|thresh|asympt|dimension|factor")
_DECIMAL = re.compile(r"[-−+]?(\d*[.,]\d|\d+ ?%)")
_NUMBERED_TOPIC = re.compile("topic|chapter|section|standard|objective|grade")
_LISTS = ("steps", "thresholds", "categoryparameters", "boundaries", "slopes", "intercepts")
_USUAL_SCALES = (1, 1.7, 1.702)
_D_OPTIONS = {"intercept": "d is an intercept: b = −d / a", "asymptote": "d is the upper asymptote"}
Roles = dict[str, str]
"""The roles by column key. A column whose role is not known has ""."""


def is_header(keys: set[str]) -> bool:
    roles = set(map(convention_of(keys).role_of, keys))
    return bool(
        roles & {"b", "step", "boundary", "slope", "parameter"}
        or keys & {"d1", "intercept1", "intercepts"}
        or ("a" in roles and (roles & {"intercept", "model", "c"} or "d" in keys))
    )


def _numbers(table: Table, key: str) -> list[float]:
    return [number for number in map(as_number, table.filled(key)) if number is not None]


def _is_worded(table: Table, key: str) -> bool:
    cells = [record.cells[key] for record in table.records[:50] if key in record.cells]
    return 2 * sum(any(map(str.isalpha, cell)) and as_number(cell) is None for cell in cells) > len(cells) > 1


def _proposed(table: Table, convention: Convention) -> Roles:
    roles = {key: convention.role_of(key.partition("_")[0]) for key in table.titles}
    for key, title in table.titles.items():
        # A column Scale may name a subscale, and Item type a format such as multiple choice.
        is_subscale = key == "scale" and any(as_number(x) not in _USUAL_SCALES for x in table.filled(key))
        is_format = key == "itemtype" and not {*map(key_of, table.filled(key))} & {*MODELS, "graded"}
        if is_subscale or is_format:
            roles[key] = ""
        elif roles[key] in ("step", "boundary") and _place(title) == 0:  # A placeholder, if it is all 0.
            roles[key] = "" if any(_numbers(table, key)) else "ignore"
    for key in [key for key in roles if _is_worded(table, key)]:
        # Such as a Difficulty of "easy" or "hard" beside b, or the options A to D.
        rivals = {roles[key], *(("step", "boundary") if roles[key] == "b" else ())}
        is_twin = roles[key] in {*"abc"} and any(roles[x] in rivals for x in roles if x != key)
        if is_twin or key.partition("_")[0] == "d":
            roles[key] = "ignore"
    own = own_in_export([*table.titles.values()])
    roles |= {key: "ignore" for key, title in table.titles.items() if title in own}
    if NAME in roles:
        roles[NAME] = "ignore"
    named = column_of_names(table, [key for key, role in roles.items() if not role])
    return roles | {named: "item"} if named else roles


def _said(names: Mapping[str, str], reading: BankReading) -> Roles:
    keys = {f"column {number}": key for number, key in enumerate(names, 1)}
    keys |= {name: key for key, name in names.items()}
    said = reading.answers.get("columns") or {}
    if not isinstance(said, Mapping):
        raise InputError('columns takes titles and their roles, such as {"Steepness": "a"}.')
    said = {str(title): role for title, role in said.items()}
    for title, role in said.items():
        if title not in keys:
            raise InputError(f"There is no column {quoted(title)}. There are {some([*names.values()])}.")
        if not isinstance(role, str) or role not in ROLES:
            raise InputError(f"A column cannot be {quoted(str(role))}. Choose from {', '.join(ROLES)}.")
    return {keys[title]: role for title, role in said.items()}


def _settle_d(table: Table, roles: Roles, reading: BankReading) -> None:
    """A column d may be an intercept, the upper asymptote or D; d1, d2, … are steps or intercepts."""
    has_b = "b" in roles.values()
    for key in roles:
        if not roles[key] and re.fullmatch(r"d[1-9]\d?", key):
            roles[key] = "step" if has_b else "intercept"
    ds = [key for key in roles if key.partition("_")[0] == "d" and not roles[key]]
    is_located = has_b or bool({"step", "boundary"} & set(roles.values()))
    if ds and "scaling_D" not in roles.values() and (is_located or ds[1:] or "intercept" in roles.values()):
        usual = [key for key in ds if {1} < {1, *_numbers(table, key)} <= {*_USUAL_SCALES}]
        # No asymptote exceeds 1, so a capital D that does is the constant, however odd.
        above = [key for key in ds if (own := _numbers(table, key)) and min(own) >= 1 and max(own) > 1]
        capital = [key for key in ds if table.titles[key] == "D" and (ds[1:] or key in above)]
        for scale in (usual + capital[::-1] + ds[1:])[:1]:
            roles[scale] = "scaling_D"
            ds.remove(scale)
    for key in ds if is_located or "a" in roles.values() else ():
        options = _D_OPTIONS if is_located else {"intercept": _D_OPTIONS["intercept"]}
        could_be_upper = is_located and all(0.5 < value <= 1 for value in _numbers(table, key))
        is_upper = could_be_upper or (is_located and not _repeats_b(table, roles, key))
        question = "The table has no b, so d must be an intercept."
        meaning = reading.choose("d", options, question, "asymptote" if is_upper else "intercept")
        roles[key] = "d" if meaning == "asymptote" else "intercept"


def _repeats_b(table: Table, roles: Roles, key: str) -> bool:
    keys = {role: other for other, role in roles.items()}
    rows = [
        [as_number(r.cells.get(k, "")) for k in (keys.get("a", ""), keys.get("b", ""), key)]
        for r in table.records
    ]
    gaps = [abs(d + a * b) for a, b, d in rows if a is not None and b is not None and d is not None]
    return bool(gaps) and max(gaps) < 0.03


def _question_look_alikes(table: Table, roles: Roles, said: Roles, reading: BankReading) -> None:
    """Rasch programs and classical item analyses use the parameters' names for other things."""
    proposed = {role: key for key, role in roles.items() if key not in said}
    fitted_after = [key for role in "acd" if len(key := proposed.get(role, "")) > 1]
    if proposed.get("b") == "measure" and fitted_after:
        titles = some([table.titles[key] for key in fitted_after])
        options = {"diagnostics": "they are diagnostics", "parameters": "they are parameters"}
        question = f"Beside a Rasch measure, {titles} are usually diagnostics."
        if reading.choose("look_alikes", options, question) == "diagnostics":
            roles |= dict.fromkeys(fitted_after, "ignore")
    elif proposed.get("b") == "difficulty" and len(table.records) > 2 and "model" not in roles.values():
        shares, correlations = (_numbers(table, proposed.get(role, "")) for role in "ba")
        if shares and all(0 <= share <= 1 for share in shares) and all(abs(r) <= 1 for r in correlations):
            question = (
                "Every difficulty lies between 0 and 1, as classical shares of right answers do."
                " Those are not IRT parameters."
            )
            reading.choose("look_alikes", {"parameters": "these are IRT parameters all the same"}, question)


def _question_unknown(table: Table, roles: Roles, names: Mapping[str, str], reading: BankReading) -> None:
    """Decimals under an unknown title may be a parameter, and leaving one out would change the curves."""
    unknown = [key for key, role in roles.items() if not role]
    if any(re.fullmatch(r"a2|bcat\d+dim2", key) for key in unknown):
        raise InputError("This table has several dimensions (slopes a1, a2, …). IRT Explorer draws one.")
    suspects = [
        key
        for key in unknown
        if not STATISTICS.search(key_of(table.titles[key]))
        and not (_is_worded(table, key) or _NUMBERED_TOPIC.fullmatch(key))
        and (cells := table.filled(key))
        and (_SOUNDS_LIKE_A_PARAMETER.search(key) or any(map(_DECIMAL.match, cells[:50])))
    ]
    if not {"b", *SERIES} & set(roles.values()):
        raise InputError(
            "No item parameters were found: no column is known to hold a location b or boundaries."
            " Say what each column is, or give them the titles of the template."
        )
    roles |= {key: "ignore" for key in unknown if key not in suspects}
    if suspects:
        question = (
            "These columns hold numbers but have no title that is known here:"
            f" {some([names[key] for key in suspects])}."
            " Say what they are, or give them the titles of the template."
        )
        reading.choose("other_columns", {"ignore": "they are not parameters"}, question)
        roles |= dict.fromkeys(suspects, "ignore")


def _place(title: str) -> int | None:
    """The number in a title such as Step 2, B.Cat2.Dim1 or X1.Threshold.2. One such as 1.5 is no place."""
    if re.search(r"(?<![\w.])\d+[.,]\d", title):
        return None
    found = re.findall(r"\d{1,3}", key_of(title).removesuffix("dim1"))
    return int(found[-1]) if found else None


def _new_keys(table: Table, roles: Roles, said: Roles, names: Mapping[str, str]) -> dict[str, str]:
    """The key of each column that is used: its role, with a number from 1 if it is one of a series."""
    sharing = defaultdict(list)
    for key, role in roles.items():
        sharing[role].append(key)
    sharing.pop("ignore", None)
    new = {}
    for role, keys in sharing.items():
        places = {key: place for key in keys if (place := _place(table.titles[key])) is not None}
        bare = [key for key in keys if key not in places]
        if role == "intercept" and len(bare) == 1 and bare[0] not in _LISTS:
            new[bare[0]] = role  # That of the right-or-wrong items.
            keys.remove(bare[0])
        is_numbered = len(set(places.values())) == len(keys)
        if role in SERIES and said.keys() & keys:
            ordered = sorted(keys, key=places.__getitem__) if is_numbered else keys
            new |= {key: f"{role}{place}" for place, key in enumerate(ordered, 1)}
        elif role in SERIES and is_numbered and len({re.sub(r"\d", "", key) for key in places}) <= 1:
            new |= {key: f"{role}{place + (0 in places.values())}" for key, place in places.items()}
        elif len(keys) > 1:
            first, second = next(
                ((x, y) for x in keys for y in keys if x != y and places.get(x) == places.get(y)), keys[:2]
            )
            raise InputError(
                f"The columns {quoted(names[first])} and {quoted(names[second])} mean the same. Keep one."
            )
        else:
            new[keys[0]] = f"{role}1" if role in SERIES else role
    return new


def _with_keys(table: Table, new: Mapping[str, str]) -> Table:
    titles = {new[key]: title for key, title in table.titles.items() if key in new}
    records = []
    for name, where, old, _ in table.records:
        cells = {new[key]: cell for key, cell in old.items() if key in new}
        cells.pop("item", None)
        if new.get(NAME) != "item":
            name = next((cell for key, cell in old.items() if new.get(key) == "item"), "")
        records.append(Record(name, where, cells, titles))
    for role in SERIES:
        own = [key for key in new if new[key].rstrip("0123456789") == role]
        if len(own) == 1 and _place(title := table.titles[own[0]]) is None and new[own[0]] != role:
            for record in records:
                parts = split_numbers(record.cells.pop(f"{role}1", ""))[: MOST_CATEGORIES + 1]
                for place, part in enumerate(parts, 1):
                    record.cells[f"{role}{place}"], titles[f"{role}{place}"] = part, title
    return Table(titles, records)


def with_roles(table: Table, convention: Convention, reading: BankReading, separator: str) -> Table:
    """The columns that are used, under their roles. The others are kept in the `reading`."""
    titles = list(table.titles.values())
    names = {
        key: title if title and titles.count(title) == 1 else f"column {number}"
        for number, (key, title) in enumerate(table.titles.items(), 1)
    }
    said = _said(names, reading)
    # A role that the user has given to one column is no longer another's.
    taken = set(said.values()) - set(SERIES)
    roles = {
        key: "" if role in taken - {"ignore"} else role for key, role in _proposed(table, convention).items()
    } | said
    is_signed = reading.answers.get("steps") in ("plus", "minus")
    if is_signed and convention is PLAIN and "step" not in roles.values():
        roles |= {key: "step" for key, role in roles.items() if role == "boundary" and key not in said}
    try:
        _settle_d(table, roles, reading)
        _question_look_alikes(table, roles, said, reading)
        _question_unknown(table, roles, names, reading)
    finally:
        fullest = max(table.records, key=lambda record: len(record.cells), default=None)
        shown = [*table.records[:2], *[r for r in table.records[2:] if r is fullest], *table.records[2:3]][:3]
        reading.columns = [
            SeenColumn(
                names[key], roles[key], [x.name if key == NAME else x.cells.get(key, "") for x in shown]
            )
            for key in roles
        ]
    others = {key: names[key] for key, role in roles.items() if role == "ignore"}
    reading.keep(kept_columns(table, others, separator == ";" and bool(own_in_export(titles))))
    return _with_keys(table, _new_keys(table, roles, said, names))
