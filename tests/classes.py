"""A class's exam as a file, with a wrong key on Q7, a few blanks and an absent pupil."""

import numpy as np
import pandas as pd

from tests.pilots import Pilot

_RIGHT = "CADBBCBDACADBCA"
KEY = {f"Q{i}": option for i, option in enumerate(_RIGHT, 1)} | {"Q7": "A"}


class Exam:
    def __init__(self, pupils=28):
        pilot = Pilot("choice", pupils, 15, seed=2)
        pilot.key = np.array(["ABCD".index(x) for x in _RIGHT])
        pilot.b[6] = -0.3
        answers = pd.DataFrame(np.array(list("ABCD"))[pilot.answers()], columns=list(KEY))
        answers.iloc[4, -3:] = answers.iloc[11] = None
        rows = range(1, pupils + 1)
        who = {"Name": [f"Pupil{i:02}" for i in rows], "Number": [f"{700 + i:05}" for i in rows]}
        self.table = pd.DataFrame(who).join(answers)

    def points(self, key=KEY):
        right = sum(self.table[name].isin(list(options)) for name, options in key.items())
        return right.where(self.table[list(KEY)].notna().any(axis=1))

    @property
    def file(self):
        return pd.concat([pd.DataFrame([{"Name": "Key", "Number": "", **KEY}]), self.table]).to_csv(
            index=False
        )
