"""The roles of a table's columns: as the keywords say, and otherwise as seems likely.

All that is in doubt goes to `reading.doubts`. The library raises the first, and a preview shows them all.
"""

from dataclasses import replace

from ...columns import meaning
from ...limits import MOST_CATEGORIES, MOST_ITEMS_FITTED
from ...numerals import quoted
from ...reading import Reading
from ...scoring.column_roles import Roles
from .codes import recodings_of, with_missing, with_order, without
from .columns import candidates, items_of, layout_of, titles_for
from .keys import with_key
from .marks import likely_questions, on_another_total, with_own_scales
from .outline import Outline
from .persons import with_identity


def roles_of(outline: Outline, reading: Reading) -> Roles:
    roles = layout_of(outline, reading)
    items = items_of(outline, roles, reading)
    if not 2 <= len(items) <= MOST_ITEMS_FITTED:
        problem = f"A test here has 2 to {MOST_ITEMS_FITTED} items, and this one has {len(items):,}."
        reading.object_to(f"{problem} Say which columns are the items.")
    titles = tuple(x.title for x in items)
    roles = with_identity(outline, replace(roles, items=titles), reading)
    questions = [x for x in items if x.full_marks] or likely_questions(
        [x for x in outline.columns if x.title in titles]
    )
    marked = {x.title for x in (*questions, *with_own_scales(items)) if not x.is_worded}
    if many := next((x for x in items if x.different > 2 * MOST_CATEGORIES and x.title not in marked), None):
        problem = f"{quoted(many.title)} holds {many.different:,} different values, too many for an item."
        reading.object_to(f"{problem} Leave it out.")
    missing = reading.texts("missing")
    named = set(map(meaning, missing))
    missing += {code: None for x in items for code, label in x.labels.items() if meaning(label) in named}
    reverse = titles_for(reading, "reverse", [*outline.columns, *candidates(outline, roles)])
    recode = recodings_of(reading, (*titles, *reading.texts("sums")))
    roles = replace(
        roles,
        marked=tuple(x for x in titles if x in marked),
        reverse=tuple(x for x in reverse if x in titles),
        recode=recode,
    )
    roles = with_key(outline, [without(x, missing) for x in items], roles, reading)
    roles = replace(roles, marked=tuple(x for x in roles.marked if x not in (roles.key or {})))
    roles = with_missing(outline, items, replace(roles, missing=tuple(missing)), reading)
    left = [without(x, roles.missing).with_answers(roles.marks.get(x.title, ())) for x in items]
    is_a_test = roles.key is not None or len(questions) > 1
    are_worths_known = all(x.full_marks or x.title in (roles.key or {}) for x in items)
    if (
        are_worths_known
        and not reading.texts("ignore")
        and (told := on_another_total(outline.columns, items))
    ):
        reading.caution(told)
    roles = replace(roles, is_a_test=is_a_test, blanks=reading.blanks("if_given" if is_a_test else "missing"))
    return with_order(left, roles, reading)
