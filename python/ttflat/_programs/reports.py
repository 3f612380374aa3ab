"""Reports about a binary."""

import json
from typing import Any

from ttflat import _core


def info(binary: _core.Binary) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(_core.summary(binary))
    return report


def size(binary: _core.Binary, top: int) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(_core.sizes(binary, top))
    return report
