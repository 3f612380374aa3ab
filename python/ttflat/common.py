"""The types that all three kinds of file share: `tt.target`, in every revision."""

from ttflat._tables import classes

classes.populate(globals(), "tt.target")
