"""Presets: the recipes for the caches that the vendor's models load."""

import os
import pathlib
from collections.abc import Mapping

from ttflat import _core
from ttflat._caches import hub
from ttflat._caches.source import ConfigLike, Source, open_config

PRECISIONS = ("performance", "accuracy")


def _hf_model(source: Source) -> str:
    """The value of HF_MODEL under which the model code would load `source`."""
    if isinstance(source, Mapping):
        raise ValueError("the cache depends on the model's name; pass model_name=")
    text = os.fsdecode(source)
    if hub.is_hub_id(source):
        return text.partition("@")[0]
    path = pathlib.Path(text)
    folder = path.parent if path.is_file() else path
    if folder.name in ("", ".."):
        folder = pathlib.Path(os.path.abspath(folder))
    if folder.name.startswith("models--"):
        return folder.name.removeprefix("models--").replace("--", "/")
    return str(folder)


class Preset:
    """The recipe of one model for one system, as TOML `text`."""

    def __init__(
        self,
        source: Source,
        name: str,
        system: str | None,
        precision: str | None,
        hf_rope: bool,
        model_name: str | None,
        config: ConfigLike | None = None,
    ) -> None:
        if str(name).strip().lower().replace("_", "-") != "tt-transformers":
            raise ValueError(f"expected the preset tt-transformers, found {name!r}")
        if system is None:
            raise ValueError("a preset needs a system, such as n300")
        chosen = "performance" if precision is None else str(precision).strip().lower()
        if chosen not in PRECISIONS:
            raise ValueError(f"expected the precision performance or accuracy, found {precision!r}")
        self.hf_model = model_name or _hf_model(source)
        self._native = _core.Preset(system, self.hf_model, chosen == "accuracy", bool(hf_rope))
        self._config = open_config(source, config)
        self.text = self._native.recipe(self._config)

    def recipe_for(self, checkpoint: _core.Checkpoint) -> _core.Recipe:
        """The recipe, once `checkpoint` is known to have the tensors that its settings describe."""
        self._native.verify(self._config, checkpoint)
        return _core.Recipe.from_toml(self.text)


def preset_recipe(
    source: Source,
    preset: str,
    *,
    system: str,
    precision: str | None = None,
    hf_rope: bool = False,
    model_name: str | None = None,
) -> str:
    """Return the recipe of a preset as TOML, as `ttflat recipe` prints it."""
    return Preset(source, preset, system, precision, hf_rope, model_name).text
