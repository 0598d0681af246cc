"""An 8 or a 9 is an answer on a scale that reaches it, and no answer after a shorter one."""

import numpy as np
import pandas as pd
import pytest

from irtcore import ChoiceNeeded, read_responses


def ratings(top, mean, persons=600, loading=0.6, styles=0.0):
    """A third of the items are reversed. With `styles`, some persons favour both ends of the scale."""
    random = np.random.default_rng(0)
    z = loading * random.normal(size=(persons, 1)) + (1 - loading**2) ** 0.5 * random.normal(
        size=(persons, 12)
    )
    spread = 2 * np.exp(styles * random.normal(size=(persons, 1)))
    return pd.DataFrame((mean + spread * z * ([1, 1, -1] * 4)).round().clip(1, top)).add_prefix("q")


@pytest.mark.parametrize("styles", [0, 0.5])
@pytest.mark.parametrize("loading", [0, 0.6])
@pytest.mark.parametrize("mean", [4, 5, 7])
@pytest.mark.parametrize("persons", [40, 1500])
def test_a_scale_from_1_to_9_is_read_whole(persons, mean, loading, styles):
    table = ratings(9, mean, persons, loading, styles)
    assert read_responses(table).to_frame().to_numpy().tolist() == table.to_numpy().tolist()


@pytest.mark.parametrize("share", [0.04, 0.2])
@pytest.mark.parametrize(("top", "codes"), [(7, [8, 9]), (8, [9]), (7, [9]), (9, [99])])
def test_codes_that_anyone_gives_are_still_asked_about(top, codes, share):
    table, random = ratings(top, (top + 1) / 2), np.random.default_rng(1)
    table = table.mask(random.random(table.shape) < share, random.choice(codes, table.shape))
    with pytest.raises(ChoiceNeeded, match="stand apart"):
        read_responses(table)
    assert read_responses(table, stray_codes="missing").codes == list(range(1, top + 1))
