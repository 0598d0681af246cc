"""Codes that do not mean what their order says: a "don't know" in the scale, and items that run backwards."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, some_rows
from ..numerals import number, quoted, write_number
from ..scoring.responses import NO_ANSWER, Responses
from ..stats.item_rest import ByLevel, Rests
from ..ties import first_largest
from .findings import Case, Finding, Remedy, Weight, critical_z, dropping, these, worst_first
from .keys import is_told, proposing
from .related_rests import ENOUGH_PERSONS, deviations_of, related_rests

_OUT_OF_LINE, _FAR_OUT_OF_LINE = 0.2, 0.5
"""In standard deviations of the rest score."""
_LIKE_EXTREMES = 0.15
"""The log of an odds ratio."""
_BACKWARDS = -0.1


def _setbacks(answers: Array, given: Array, ends: dict[int, tuple[int, int]]) -> Array:
    """By how much each item's end code falls behind its neighbour, and the standard error of that.

    The rest scores are made of the answers that are `given`.
    """
    rests, found = related_rests(deviations_of(answers, given), given), []
    for i, (end, inner) in ends.items():
        counts, means, sd = ByLevel.of(answers[:, i], max(end, inner) + 1, rests[:, i])
        if counts[end] and counts[inner] and sd:
            gap = (means[inner] - means[end]) * np.sign(end - inner) / sd
            found.append((gap, np.sqrt((1 / counts[[end, inner]]).sum())))
        else:
            found.append((0.0, 1e9))
    return np.array(found).T


def _go_with_the_other_end(answers: Array, is_end: Array, far_ends: dict[int, list[int]]) -> bool:
    """Whether those who gave an end code also prefer the opposite end to its neighbour, more than others do.

    Then they like extremes, and the code is a true answer. A "don't know" has no such tie.
    """
    far, near = (
        (answers == [far_ends.get(i, [-2, -2])[k] for i in range(answers.shape[1])]).sum(axis=1)
        for k in (0, 1)
    )
    gave = is_end.any(axis=1)
    counts = np.array([[far[own].sum(), near[own].sum()] for own in (gave, ~gave)]) + 0.5
    log_odds_ratio = np.diff(np.log(counts[::-1, 0] / counts[::-1, 1]))[0]
    return bool(log_odds_ratio > max(_LIKE_EXTREMES, 2 * np.sqrt((1 / counts).sum())))


def stray_codes(responses: Responses) -> tuple[list[Finding], Responses]:
    """Codes at an end of the scale that do not go with extreme answers, and the responses without them."""
    answers = responses.answers[some_rows(len(responses.answers), ENOUGH_PERSONS)]
    findings, mended = [], responses
    by_code: dict[float, dict[int, tuple[int, int]]] = {}
    far_ends: dict[float, dict[int, list[int]]] = {}
    for i, name in enumerate(responses.items):
        if len(used := np.flatnonzero(responses.counts[i]).tolist()) > 2:
            for (end, inner), far in [(used[:2], used[:-3:-1]), (used[:-3:-1], used[:2])]:
                code = responses.written(name, responses.codes[end])
                by_code.setdefault(code, {})[i], far_ends.setdefault(code, {})[i] = (end, inner), far
    given, z = answers > NO_ANSWER, critical_z(2 * len(responses.items))
    for code, ends in by_code.items():
        # Some persons say "don't know" again and again, so their rest scores must leave that code out.
        # That alone would wrong those who truly give extreme answers again and again.
        is_end = answers == [ends.get(i, (NO_ANSWER,))[0] for i in range(answers.shape[1])]
        (gaps, errors), (seeming, own_errors) = (
            _setbacks(answers, x, ends) for x in (given & ~is_end, given)
        )
        pooled, at_face_value = np.average([gaps, seeming], axis=1, weights=errors**-2)
        plain = _FAR_OUT_OF_LINE if _go_with_the_other_end(answers, is_end, far_ends[code]) else _OUT_OF_LINE
        is_habit = plain == _OUT_OF_LINE and pooled > _FAR_OUT_OF_LINE
        is_sure = len(ends) > 2 and pooled > max(plain, z * (errors**-2).sum() ** -0.5)
        is_general = is_sure and (at_face_value > plain or is_habit)
        is_stray = gaps > -2 * errors if is_general else seeming > np.maximum(plain, z * own_errors)
        places = {i: end for (i, (end, _)), stray in zip(ends.items(), is_stray, strict=True) if stray}
        if places:
            findings.append(_stray(responses, code, places, is_general))
            mended = mended.recoded(
                {responses.items[i]: {responses.codes[end]: None} for i, end in places.items()}
            )
    return findings, mended


def _stray(responses: Responses, code: float, places: dict[int, int], is_general: bool) -> Finding:
    names, (first, end) = [responses.items[i] for i in places], next(iter(places.items()))
    label = quoted(responses.labels_of(names[0], [responses.codes[end]])[0])
    label = label if names[0] in responses.labels else str(code)
    cells = sum(int(responses.counts[i, own]) for i, own in places.items())
    where = f"{len(names):,} items" if names[1:] else quoted(responses.items[first])
    return Finding(
        "categories",
        f"The answer {label} is out of line",
        f"It stands at an end of the scale, yet those who gave {label} are less extreme on the other items"
        " than those who gave the answer next to it. If it means “don't know” or “no answer”, treat it as"
        " missing.",
        [Case("", f"It was given {cells:,} times, on {where}")],
        f"its mean rest score falls {_OUT_OF_LINE} SD or more behind its neighbour's.",
        Weight.BLOCKS if is_general and names[1:] else Weight.FAULT,
        [Remedy(f"Treat {label} as missing", {"recode": {name: {str(code): None} for name in names}})],
        [names],
    )


def _about_reversing(responses: Responses, names: list[str], others: int) -> tuple[str, list[Remedy]]:
    texts = [
        "A higher answer here goes with lower answers elsewhere. If the item is worded the other way round,"
        " reverse it."
    ]
    remedies, used = [Remedy(f"Reverse {these(len(names))}", {"reverse": names})], responses.used_codes
    is_close = 2 * len(names) > others
    if is_close:
        texts.append("The answers cannot tell which side is which: a high score will follow the other items.")
    if is_close and max(map(len, used)) == 2 and not responses.chosen and not responses.turned:
        texts.append("If these are the answers to true-or-false questions, give the key instead.")
        # Of the two keys that would fit, the likelier makes most answers right.
        places = ~np.isin(responses.items, names)
        rests = Rests(responses, np.where(places, 1, -1))
        # The other option has the same correlation, with the other sign.
        told = [
            is_told(2 * r * (1 if places[i] else -1), n)
            for i, (r, n) in enumerate(map(rests.correlation, range(len(used))))
        ]
        right = responses.counts[
            np.arange(len(used)),
            [responses.codes.index(x[int(k)]) for x, k in zip(used, places, strict=True)],
        ]
        places ^= 2 * right.sum() < responses.counts.sum()
        key = {
            name: write_number(x[int(k)]) if is_sure else ""
            for name, x, k, is_sure in zip(responses.items, used, places, told, strict=True)
        }
        remedies.append(proposing(key))
    elif marked := [name for name in names if used[responses.items.index(name)] == [0, 1]]:
        texts.append(
            "If it was marked right or wrong, its key is probably wrong. Then mark it again or drop it, since"
            " reversing would count every other option as right."
        )
        remedies += dropping(marked)
    return " ".join(texts), remedies


def _goes_with_the_rest(responses: Responses, weights: Array, cluster: Array, z: float) -> bool:
    """Whether its sum rises with that of the other items beyond chance, as `weights` directs them all."""
    is_inside = np.isin(np.arange(len(weights)), cluster)
    sums = np.array([Rests(responses, weights * part).without(None) for part in (is_inside, ~is_inside)])
    sums = sums[:, ~np.isnan(sums).any(axis=0)]
    if not sums.size:
        return False
    products = (sums - sums.mean(axis=1, keepdims=True)).prod(axis=0)
    return bool(products.sum() > z * np.linalg.norm(products))


def reversed_items(
    responses: Responses, correlations: Array, scales: Sequence[Array], joined: Sequence[Array] = ()
) -> tuple[list[Finding], Array]:
    """The items that run against most of their scale, and each item's direction as 1 or −1.

    `joined` has the items of each trait, if several were taken as one scale.
    """
    found, directions, z = [], np.ones(len(correlations)), critical_z(len(correlations))
    for scale in scales:
        signs = np.where(np.linalg.eigh(correlations[np.ix_(scale, scale)])[1][:, -1] < 0, -1, 1)
        weights = np.zeros(len(correlations))
        weights[scale] = signs * (np.sign(signs.sum()) or signs[0])
        for own in joined:
            # A trait that has nothing to do with the others would point either way by chance.
            if weights[own].sum() < 0 and not _goes_with_the_rest(responses, weights, own, z):
                weights[own] *= -1
        if (weights < 0).any():
            rests = Rests(responses, weights)
            for i in np.flatnonzero(weights < 0).tolist():
                r, persons = rests.correlation(i)
                if r < _BACKWARDS and -r * np.sqrt(persons) > z:
                    found.append((r, responses.items[i]))
                    directions[i] = -1
    rest = "the rest of its scale" if len(scales) > 1 else "the other items"
    cases = worst_first([(-r, Case(name, f"correlates {number(r)} with {rest}")) for r, name in found])
    keyed, scored = ([x for x in cases if (x.name in responses.chosen) == on] for on in (True, False))
    names = [case.name for case in scored]
    meaning, remedies = _about_reversing(responses, names, int((directions > 0).sum()))
    rule = f"its correlation with the rest score is below {number(_BACKWARDS, 1)}."
    findings = [
        Finding(
            "reversed",
            "Runs backwards",
            meaning,
            scored,
            rule,
            Weight.BLOCKS,
            remedies,
        ),
        Finding(
            "miskeyed",
            "Check the key",
            "Weak persons choose the key more often than good ones. Read the item: the key may be wrong.",
            keyed,
            rule,
        ),
    ]
    return [finding for finding in findings if finding.cases], directions


def out_of_order(responses: Responses, rests: Rests) -> list[Finding]:
    """Rated items on which a higher answer goes with a lower rest score."""
    rated = [i for i, used in enumerate(responses.used_codes) if len(used) > 2]
    z, found = critical_z(sum(len(responses.used_codes[i]) ** 2 // 2 for i in rated)), []
    for i in rated:
        counts, means, sd = ByLevel.of(responses.answers[:, i], len(responses.codes), rests.without(i))
        drops = np.triu(np.nan_to_num(means[:, None] - means) / max(sd, 1e-9), 1)
        errors = np.sqrt(1 / counts.clip(1) + 1 / counts.clip(1)[:, None])
        # A flat or backward item has falls too, but no rise that they would interrupt.
        rises = np.triu(np.nan_to_num(means - means[:, None]) / max(sd, 1e-9), 1) > z * errors
        drops *= (drops > np.maximum(_OUT_OF_LINE, z * errors)) & rises.any()
        if drops.any():
            name, pair = responses.items[i], divmod(int(first_largest(drops.ravel())), len(counts))
            low, high = responses.labels_of(name, [responses.codes[k] for k in pair])
            evidence = f"{high} goes with a rest score {drops.max():.1f} SD lower than {low} does"
            found.append((drops.max(), Case(name, evidence)))
    finding = Finding(
        "categories",
        "Answers out of order",
        "A higher answer should go with higher answers elsewhere. Check that the codes stand for the answers"
        " in their right order, and that nothing in the item misleads.",
        worst_first(found),
        f"the mean rest score of an answer lies {_OUT_OF_LINE} SD or more below that of a lower answer.",
    )
    return [finding] * bool(found)
