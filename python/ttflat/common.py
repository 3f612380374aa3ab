"""The types that all three kinds of file share: `tt.target`, in every revision."""

from ttflat import _classes

_classes.populate(globals(), "tt.target")
