"""Whole programs: opening, authoring, inspecting and rewriting them."""
