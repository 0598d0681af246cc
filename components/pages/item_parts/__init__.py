"""The fields, plots and readouts of one item, which several pages put together."""
