"""The stretch of θ over which posteriors are shown."""

import numpy as np

from irtcore.arrays import Array
from irtcore.scoring.posterior_curves import PosteriorCurves

from ...plots.axes import Axis, centred

_USUAL = centred(3, "θ")._replace(ticks=(-3, -2, -1, 0, 1, 2, 3))


def axis_for(*tests: PosteriorCurves) -> Axis:
    """−3 to 3, unless a posterior of the scene as it is held lies further out."""
    furthest = max(np.fmax.reduce(np.abs(test.mean[:, 0]), initial=0) for test in tests)
    return _USUAL if furthest <= 2.8 else centred(6 if furthest <= 5.8 else 14, "θ")


def within(axis: Axis, posteriors: PosteriorCurves, *curves: Array) -> list[Array]:
    """The points on an axis, then the curves (cases, rows, points) there as (rows, points, cases)."""
    theta = posteriors.theta
    first, last = (
        (theta < axis.low).sum(axis=1),
        np.minimum((theta < axis.high).sum(axis=1), theta.shape[1] - 1),
    )
    if len(theta) == 1:
        shown = slice(first[0], last[0] + 1)
        return [theta[:, shown], *(np.moveaxis(each[..., shown], 0, -1) for each in curves)]
    index = np.minimum(first[:, None] + np.arange((last - first).max() + 1), last[:, None])
    return [
        np.take_along_axis(theta, index, 1),
        *(np.moveaxis(np.take_along_axis(each, index[None], 2), 0, -1) for each in curves),
    ]
