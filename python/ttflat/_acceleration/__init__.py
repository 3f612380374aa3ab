"""Stands in for `ttnn.from_torch`."""
