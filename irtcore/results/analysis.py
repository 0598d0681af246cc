"""The one result of `analyse`, for all the scales of a test."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, ratio
from ..checks.diagnostics import diagnose
from ..checks.findings import Finding
from ..checks.group_comparison import GroupComparison
from ..checks.model_choice import Verdict
from ..checks.options import Options
from ..errors import InputError
from ..fitting.fit import Fit, empirical_reliability
from ..markup import html_table
from ..numerals import some
from ..scoring.bank import Bank
from ..scoring.mark_sheet import mark_sheet
from ..scoring.responses import Responses
from ..stats.dimensionality import Dimensionality, dimensionality
from ..stats.tables import Columns, frame_of
from .persons import marks_on, score_correlations, scores_on
from .scale import Scale
from .storing import stored
from .tables import Table, tables_of
from .tallies import Tallies

if TYPE_CHECKING:
    import pandas as pd


class Analysis(Tallies):
    """What `analyse` gives: the `scales`, the `findings`, the `verdict`, and tables of `items` and `persons`.

    >>> bank = {f"q{i}": make_item("rasch", b=i / 5 - 1) for i in range(12)}
    >>> found = analyse(simulate_responses(bank, 1000, seed=1))
    >>> found.best, found.findings, list(found.scales)
    ('rasch', [], ['all'])
    """

    scales: Mapping[str, Scale]
    """The scales by name. Most tests have one."""

    def __init__(
        self, responses: Responses, scales: Mapping[str, Scale], findings: list[Finding], verdict: Verdict
    ) -> None:
        super().__init__(responses, findings, verdict)
        self.scales = scales

    def __repr__(self) -> str:
        return "\n".join([f"<Analysis: {self.verdict.headline}>", *(each.text for each in self.findings)])

    def _repr_html_(self) -> str:
        rows = [[each.title, some(each.items), each.meaning] for each in self.findings]
        header = ["finding", "items", "meaning"]
        return html_table(self.verdict.headline, header, rows, len(rows), self.verdict.reasons)

    def scale_of(self, item: str) -> Scale | None:
        """The scale that an `item` belongs to, if there is one.

        >>> found.scale_of("q1").name
        'all'
        """
        return next((x for x in self.scales.values() if item in x.items), None)

    @stored
    def correlations(self) -> Array:
        """The correlations of the persons' EAP scores, as an array of scales by scales."""
        return score_correlations(list(self.scales.values()))

    @stored
    def true_correlations(self) -> Array:
        """The `correlations` as they would be without measurement error, by Spearman's correction."""
        roots = np.sqrt([empirical_reliability(scale.fit) for scale in self.scales.values()])
        found = ratio(self.correlations, np.outer(roots, roots)).clip(-1, 1)
        np.fill_diagonal(found, 1)
        return found

    @stored
    def dimensionality(self) -> Dimensionality | None:
        """The eigenvalues and loadings of all the items together, if they make several scales."""
        return dimensionality(self.responses) if len(self.scales) > 1 else None

    @cached_property
    def options(self) -> Mapping[str, Options]:
        """For each multiple-choice item, who chose what."""
        return {name: own for scale in self.scales.values() for name, own in scale.options.items()}

    @cached_property
    def item_rest(self) -> dict[str, float]:
        """Each item's correlation with the rest of its scale, or of the test if it is in no scale."""
        within = {name: r for scale in self.scales.values() for name, r in scale.item_rest.items()}
        return self._classical_column("item_rest") | within

    def _by_item(self, tables: Sequence["pd.DataFrame"]) -> "pd.DataFrame":
        import pandas as pd  # Slow to import, and only tables need it.

        return pd.concat(tables).reindex(pd.Index(self.names, name="item"))

    @cached_property
    def items(self) -> "pd.DataFrame":
        """Each item's `n`, `mean`, `item_rest`, parameters, `misfit`, `findings` and `scale`."""
        fitted = self._by_item([frame_of(x.fit.columns(), x.fitted) for x in self.scales.values()])
        misfit = self._by_item([frame_of(x.misfit, x.fitted) for x in self.scales.values()])
        kinds = [(each.kind, set(each.items)) for each in self.findings]
        table = frame_of({"n": self.classical.item_columns["n"]}, self.names)
        table = table.assign(mean=list(self.means.values()), item_rest=list(self.item_rest.values()))
        return table.join([fitted, misfit.reindex(columns=["misfit", "misfit_p"])]).assign(
            findings=[", ".join(dict.fromkeys(x for x, own in kinds if name in own)) for name in self.names],
            scale=[scale.name if scale else "" for scale in map(self.scale_of, self.names)],
        )

    @cached_property
    def report_tables(self) -> Mapping[str, Table]:
        """The `tables` as rows, for which pandas is not needed."""
        return tables_of(self.scales, (self.correlations, self.true_correlations), self.dimensionality)

    def tables(self) -> dict[str, "pd.DataFrame"]:
        """The tables of the report by name, with all the standard statistics.

        >>> bank = {f"q{i}": make_item("rasch", b=i / 5 - 1) for i in range(12)}
        >>> list(analyse(simulate_responses(bank, 1000, seed=1)).tables())
        ['reliability', 'fit', 'items', 'models', 'eigenvalues', 'q3', 'sums']
        """
        import pandas as pd

        return {name: pd.DataFrame(x.rows, columns=x.keys) for name, x in self.report_tables.items()}

    @cached_property
    def diagnostics(self) -> "pd.DataFrame":
        """What `diagnose` gives for the Rasch fit of each scale."""
        return self._by_item([diagnose(scale.rasch_fit) for scale in self.scales.values()])

    @cached_property
    def person_columns(self) -> Columns:
        """The columns of `persons`, as arrays."""
        sheet, columns = mark_sheet(self.responses), Columns()
        for name, scale in self.scales.items():
            items = [*scale.items, *(column.title for column in scale.responses.constant)]
            ending = f"_{name}" * (len(self.scales) > 1)
            columns |= {x + ending: own for x, own in (marks_on(sheet, items) | scores_on(scale)).items()}
        return columns

    @cached_property
    def persons(self) -> "pd.DataFrame":
        """Each person's `answered`, `sum`, `percent`, `theta`, `se` and `lz`, with "_NAME" if need be."""
        import pandas as pd

        return pd.DataFrame(self.person_columns, self.responses.index)

    def _only_scale(self, part: str) -> Scale:
        first, *others = self.scales.values()
        if others:
            raise InputError(
                f"This test has {len(self.scales)} scales, and each has its own: ask for"
                f" found.scales[{first.name!r}].{part}, or analyse the test with as_one=True."
            )
        return first

    @property
    def reliability(self) -> float | None:
        """The reliability of the test's one scale. It is None if there are several."""
        return self._only_scale("reliability").reliability if len(self.scales) == 1 else None

    @property
    def fit(self) -> Fit:
        """The reported fit of the test's one scale."""
        return self._only_scale("fit").fit

    @property
    def bank(self) -> Bank:
        """The items of the test's one scale, with their findings."""
        return self._only_scale("bank").bank

    @property
    def fits(self) -> Mapping[str, Fit]:
        """The fits of the test's one scale, by model."""
        return self._only_scale("fits").fits

    @property
    def groups(self) -> GroupComparison | None:
        """How the items of the test's one scale work in each group. It is None without a column of groups."""
        return self._only_scale("groups").groups if self.responses.groups else None
