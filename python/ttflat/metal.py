"""The types of TTMetal programs: `tt.target.metal`, in every revision."""

from ttflat._tables import classes

classes.populate(globals(), "tt.target.metal")
