"""A Plotly figure that is shown without Plotly's logo, and without its button that uploads the chart."""

import plotly.graph_objects as go
import plotly.io as pio

from ..plots.plotly import CONFIG


def _configured(options: dict[str, object]) -> dict[str, object]:
    """A figure holds no configuration, so each way of showing one takes it anew."""
    given = options.get("config")
    return options | {"config": CONFIG | (given if isinstance(given, dict) else {})}


class Figure(go.Figure):
    def show(self, *arguments: object, **options: object) -> None:
        super().show(*arguments, **_configured(options))

    def to_html(self, *arguments: object, **options: object) -> str:
        return super().to_html(*arguments, **_configured(options))

    def write_html(self, *arguments: object, **options: object) -> None:
        super().write_html(*arguments, **_configured(options))

    def _repr_mimebundle_(self, *arguments: object, **options: object) -> dict[str, object]:
        return super()._repr_mimebundle_(*arguments, **_configured(options))

    def _ipython_display_(self) -> None:
        if pio.renderers.render_on_display and pio.renderers.default:
            self.show()
        else:
            print(repr(self))
