"""The types of TTMetal programs: `tt.target.metal`, in every revision."""

from ttflat import _classes

_classes.populate(globals(), "tt.target.metal")
