"""Stands in for pyreadstat, which is imported only once a file has turned out to need it."""

from irtcore import InputError

raise InputError("SPSS and Stata files need the installed app. Save this one as CSV or xlsx to open it here.")
