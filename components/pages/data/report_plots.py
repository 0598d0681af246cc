"""The plots of a report. They are plain SVG, so the file is small, opens at once and needs no script."""

from irtcore.results.scale import Scale

from ...plots.axes import error_axis, from_zero, theta_axis
from ...plots.plot import Plot


def precision_plots(scale: Scale) -> list[Plot]:
    """The scale's information and its standard error along θ."""
    bank, axis = scale.estimates.bank, theta_axis(*scale.estimates.theta)
    theta = axis.grid
    information, error = bank.information(theta), bank.standard_error(theta)
    plots = [
        Plot("information", "Test information", axis, from_zero(information)),
        Plot("error", "Standard error", axis, error_axis(error)),
    ]
    for plot, curve in zip(plots, (information, error), strict=True):
        plot.curve(plot.title, theta, curve)
    return plots
