"""Opens a checkpoint wherever it is: in files, on the hub, or in memory."""

import os
import sys
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from ttflat import _core
from ttflat._caches import hub
from ttflat._errors import FormatError
from ttflat._types import Array, ArrayLike, Path

Source: TypeAlias = Path | Mapping[str, ArrayLike]
ConfigLike: TypeAlias = Path | Mapping[str, Any]


def local_path(source: Path) -> Path:
    """The path of the weights of `source`. A hub id is fetched first."""
    return hub.fetch_weights(str(source)) if hub.is_hub_id(source) else source


def open_config(source: Source, config: ConfigLike | None) -> _core.ModelConfig:
    """Read the model's settings from `config` or, if that is None, from `source`'s config.json."""
    if hasattr(config, "to_dict"):
        config = config.to_dict()  # type: ignore[union-attr]
    if isinstance(config, Mapping):
        return _core.ModelConfig(config)
    if config is not None:
        read = _core.ModelConfig.open if os.path.isdir(config) else _core.ModelConfig.load
        return read(config)
    if isinstance(source, Mapping):
        raise ValueError("a state dict has no config.json; pass config=model.config")
    return _core.ModelConfig.open(
        hub.fetch_config(str(source)) if hub.is_hub_id(source) else source
    )


def _from_state_dict(
    state: Mapping[str, Any], config: ConfigLike | None, keep_quantized: bool
) -> _core.Checkpoint:
    arrays = {}
    fp8_types = {}
    for name, value in state.items():
        if not isinstance(name, str):
            raise TypeError(f"expected text as the name of a tensor, found {name!r}")
        torch = sys.modules.get("torch")
        is_torch = torch is not None and isinstance(value, torch.Tensor)
        array = value.detach().cpu() if is_torch else value
        dtype = str(getattr(array, "dtype", "")).removeprefix("torch.")
        if dtype.startswith("float8_"):
            fp8_types[name] = dtype
            array = array.view(torch.uint8 if torch and is_torch else "uint8")
        arrays[name] = array
    return _core.Checkpoint.from_arrays(
        arrays, fp8_types, open_config(state, config or {}), keep_quantized
    )


def open_checkpoint(
    source: Source, config: ConfigLike | None = None, keep_quantized: bool = False
) -> _core.Checkpoint:
    """Open `source`, and issue any warnings about it. `config` says how weights are quantized."""
    if isinstance(source, _Arrays):
        return source.native()
    if isinstance(source, Mapping):
        return _from_state_dict(source, config, keep_quantized)
    settings = None if config is None else open_config(source, config)
    return _core.Checkpoint(local_path(source), settings, keep_quantized)


class _Arrays(Mapping[str, Array]):
    """The mapping that `load_checkpoint` returns. Each lookup reads the tensor from its file."""

    def __init__(self, path: Path, native: _core.Checkpoint, keep_quantized: bool) -> None:
        self._keep_quantized = keep_quantized
        self._native = native
        self._path = os.path.abspath(path)
        self._names = dict.fromkeys(native.names())
        self._fingerprint = native.fingerprint()
        self._is_stale = False

    def native(self) -> _core.Checkpoint:
        if self._is_stale:
            error = FormatError(f"{self._path}: it has changed since it was opened; open it again")
            error.file = self._path
            raise error
        return self._native

    def __getitem__(self, name: str) -> Array:
        return self.native().read(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<ttflat checkpoint {self._path!r}, {len(self)} tensors>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._path, self._fingerprint, self._keep_quantized)


def _reopen(path: str, fingerprint: int, keep_quantized: bool = True) -> Mapping[str, Array]:
    """Unpickle a checkpoint. Stored pickles name this function, so it must stay in this module.

    A stored pickle that lacks `keep_quantized` is of a mapping that decoded only FP8.

    If the files have changed, the error comes on the first read and not here, because a worker
    cannot report an error that happens while it unpickles its task.
    """
    arrays = _Arrays(path, _core.Checkpoint.reopen(path, keep_quantized), keep_quantized)
    arrays._is_stale = arrays._fingerprint != fingerprint
    arrays._fingerprint = fingerprint
    return arrays


def load_checkpoint(source: Path, *, keep_quantized: bool = False) -> Mapping[str, Array]:
    """Return the tensors of a checkpoint's file, folder or hub id, by name.

    Each lookup reads a new NumPy array, with bfloat16 and quantized weights as float32. A lookup
    raises `FormatError` if the file has changed since this call. A pickle of the mapping holds the
    path and not the values, so a transform that uses the mapping can be sent to another machine.

    FP8, int8, MXFP4 and NVFP4 are decoded, and other quantized weights raise `FormatError`. With
    `keep_quantized`, all but FP8 are returned as their raw codes and scales instead.
    """
    path = local_path(source)
    return _Arrays(path, open_checkpoint(path, None, keep_quantized), keep_quantized)
