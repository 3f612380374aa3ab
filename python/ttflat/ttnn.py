"""The types of TTNN programs: `tt.target.ttnn`, in every revision."""

from ttflat._tables import classes

classes.populate(globals(), "tt.target.ttnn")
