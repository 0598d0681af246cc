"""Random scenes, and one row of what a page shows for them, so that each statement can be checked."""

import re
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
from hypothesis import currently_in_test_context, note
from hypothesis import strategies as st

from irt_explorer.live.links import read_link
from irt_explorer.live.page import frame_of
from irt_explorer.plots.marks import Dot, Handle
from irt_explorer.plots.plot import Plot, plots_in
from irt_explorer.site import PAGES
from irtcore.numerals import write_number

NUMBER = r"(−?\d+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?|∞)"
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


def hundredths(low, high, *special):
    ordinary = st.integers(round(low * 100), round(high * 100)).map(lambda n: n / 100)
    return st.one_of(ordinary, ordinary, st.sampled_from(special)) if special else ordinary


SLOPES = hundredths(0.2, 3, 1, 0, -1, -2.5, 1e-7, 0.001, 0.05, 8, 30, 100, -100)
PLACES = hundredths(-3, 3, 0, 0, 1, 0.04, 6, -11, 40)
FLOORS, CEILINGS = st.just(0) | hundredths(0, 0.5, 0, 0.5, 1e-6), st.just(1) | hundredths(0.51, 1, 1)


@st.composite
def steps(draw):
    drawn = draw(st.lists(PLACES, min_size=1, max_size=draw(st.sampled_from([2, 3, 4, 10]))))
    return draw(st.sampled_from([sorted(drawn), sorted(drawn), sorted(drawn)[::-1], drawn]))


def value_of(text):
    return float(text.replace("×10", "e").translate(_PLAIN).replace("∞", "inf"))


def assert_reads(text, expected, slack=0.0):
    """A number as written is the expected one, to its last digit."""
    mantissa, _, power = text.partition("×10")
    unit = 10.0 ** (value_of(power or "0") - len(mantissa.partition(".")[2]))
    assert abs(value_of(text) - expected) <= 0.501 * unit + slack + 1e-6 * abs(expected), (text, expected)


def scores_in(text):
    return [int(x) for x in re.findall(r"-?\d+", text)]


class Seen:
    """A scene as it is held or, given `data`, perhaps in the middle of a drag."""

    def __init__(self, path, values, data=None, documents=None):
        written = {
            name: x if isinstance(x, str) else ",".join(map(write_number, np.atleast_1d(x).tolist()))
            for name, x in values.items()
        }
        if currently_in_test_context():
            note(f"{path}?{urlencode(written, safe=',')}")
        scene, ignored = read_link(PAGES[path], urlencode(written), documents)
        assert ignored == ""
        self.row, self.values = 0, scene.in_use
        if data and data.draw(st.booleans()):
            name = data.draw(st.sampled_from(list(scene.sliders)))
            slider = scene.sliders[name]
            moved = data.draw(
                st.lists(st.sampled_from(slider.track.positions.tolist()), min_size=2, max_size=2)
            )
            self.row, self.values = 1, scene.set(name, write_number(moved[0])).in_use
            scene = replace(scene, swept=(slider, np.array([slider.value, *moved])))
        self.frame = frame_of(scene)
        self.plots = {plot.name: plot for plot in plots_in(self.frame.panels)}
        self._check_plots()

    def __getitem__(self, name):
        return self.values[name]

    def of(self, live):
        """This row of a live value."""
        if isinstance(live, dict):
            return live["rows"][self.row]
        return live[min(self.row, len(live) - 1)] if isinstance(live, np.ndarray) else live

    def words(self, node):
        if isinstance(node, Plot):
            return f"{node.title}{self.words(node.value)} {self.words(node.excuse)}"
        if not isinstance(node, list):
            return "" if node is None else str(np.ravel(self.of(node))[0])
        if self.of(node[1].get("hidden")) or node[0] == "select":
            return ""
        return ("" if node[0] == "p" else " ").join(map(self.words, node[2:]))

    def find(self, name, nodes=None):
        """The words in each element that has this class or id."""
        frame, found = self.frame, []
        for node in [*frame.controls, *frame.panels, *frame.readout] if nodes is None else nodes:
            if isinstance(node, list):
                names = [*str(self.of(node[1].get("className"))).split(), node[1].get("id")]
                found += [" ".join(self.words(node).split())] if name in names else self.find(name, node[2:])
        return found

    @property
    def text(self):
        return " ".join(" ".join(map(self.words, [*self.frame.panels, *self.frame.readout])).split())

    def figure(self, title):
        [found] = [text for text in self.find("figure") if text.startswith(title)]
        return found.removeprefix(title).split()

    def cover(self, plot):
        return " ".join(self.words(self.plots[plot].excuse).split())

    def curve(self, plot, name):
        [curve] = [curve for curve in self.plots[plot].curves if curve.name == name]
        return self.of(curve.x), self.of(curve.y)

    def handles(self, plot):
        marks = (mark for mark in self.plots[plot].marks if isinstance(mark, Handle))
        return {mark.name or self.words(mark.text): self.of(mark.x)[0] for mark in marks}

    def assert_draws(self, plot, name, theta, expected, within=0.03):
        """The straight lines drawn stay within a share of the plot's height of the true curve."""
        x, y = self.curve(plot, name)
        height = self.of(np.atleast_1d(self.plots[plot].y.at(1) - self.plots[plot].y.at(0)))
        assert np.abs(np.interp(theta, x, y) - expected).max() <= within * np.max(height), (plot, name)

    def _check_plots(self):
        """What holds for every plot: names, and room for the curves and dots."""
        for plot in self.plots.values():
            names = [curve.name for curve in plot.curves]
            assert len(set(names)) == len(names) and all(len(name) <= 20 for name in names), names
            # Lines in logits, and the standard error, have no end for an axis to hold.
            endless = re.search("logit|lines|error", plot.name)
            dots = [mark for mark in plot.marks if isinstance(mark, Dot)]
            for mark in dots if endless else [*dots, *plot.curves]:
                x, y = np.broadcast_arrays(self.of(plot.x.fraction(mark.x)), self.of(plot.y.fraction(mark.y)))
                drawn = (np.abs(x - 0.5) <= 0.5) & (plot.name != "error" or self.of(mark.y)[0] <= 1000)
                assert not (np.abs(y[drawn] - 0.5) > 0.5011).any(), (plot.name, mark.name)
