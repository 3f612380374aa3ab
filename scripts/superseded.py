"""A pytest plugin for scripts/test-first-release: the tests that today's package must fail.

One of them that passes is an error, so the list stays as short as it can be.
"""

import pytest

CANNOT_RUN = "it writes a program that the runtime cannot run, which now gives a warning"
NEW_RULE = "its program has a fault that `check` now finds"
GOLDEN_TYPE = "it expects a float64 golden, and a golden now has the type of its tensor"

SUPERSEDED = {
    "test_quantization_and_other_tables": CANNOT_RUN,
    "test_a_metal_program": CANNOT_RUN,
    "test_what_is_right_or_unknown_is_not_reported": NEW_RULE,
    "test_a_metal_buffer_that_is_used_after_it_is_freed": NEW_RULE,
    "test_ttrt_gives_what_flatc_prints": GOLDEN_TYPE,
    "test_sizes_name_the_largest_item": GOLDEN_TYPE,
    "test_constants_and_goldens_are_arrays_over_the_file": GOLDEN_TYPE,
    "test_a_type_that_cannot_be_converted_is_named_before_any_work": "FP8 is now converted",
    "test_a_wrong_recipe_is_refused_before_any_work"
    "[the only one that this ttflat reads, found 2]": "recipes now have a version 2",
    "test_the_record_is_whole_and_nothing_has_left_it": "there are new public names",
}


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if reason := SUPERSEDED.get(item.name):
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))
