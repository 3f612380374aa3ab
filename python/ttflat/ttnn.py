"""The types of TTNN programs: `tt.target.ttnn`, in every revision."""

from ttflat import _classes

_classes.populate(globals(), "tt.target.ttnn")
