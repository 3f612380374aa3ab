"""Fetches a model from the Hugging Face hub, or finds it in the cache of `huggingface_hub`."""

import errno
import os
import pathlib
import posixpath
import re

from ttflat import _core
from ttflat._errors import FormatError

INDEX = "model.safetensors.index.json"
HUB_ID = re.compile(r"(\w[\w.-]*)/\w[\w.-]*(@[\w./-]+)?", re.ASCII)
FILE_SUFFIXES = (".safetensors", ".json", ".npy", ".npz", ".pt", ".pth", ".bin", ".ckpt", ".gguf")


def is_hub_id(source: object) -> bool:
    """Whether `source` is text such as `owner/model` or `owner/model@revision`, and not a path.

    If a local folder is called `owner`, the text is a path. This keeps a mistyped path from being
    sent to the hub.
    """
    if not isinstance(source, str) or source.lower().endswith(FILE_SUFFIXES):
        return False
    match = HUB_ID.fullmatch(source)
    return match is not None and not os.path.lexists(match[1])


def _fetch(hub_id: str, name: str) -> pathlib.Path | None:
    """The local copy of one file of a model, or None if the model has no such file."""
    try:
        import huggingface_hub
        from huggingface_hub.errors import EntryNotFoundError
    except ImportError:
        cause = "no such path; to fetch it from the hub, pip install 'ttflat[hub]'"
        raise FileNotFoundError(errno.ENOENT, cause, hub_id) from None
    repository, _, revision = hub_id.partition("@")
    try:
        path = huggingface_hub.hf_hub_download(repository, name, revision=revision or None)
    except Exception as error:
        # Offline, huggingface_hub cannot tell whether a file is absent or just not cached, and its
        # error is also a `FileNotFoundError`. Only the hub's own answer counts as absent.
        if isinstance(error, EntryNotFoundError) and not isinstance(error, FileNotFoundError):
            return None
        if isinstance(error, OSError) and error.errno is not None:
            raise
        said = " ".join(str(error).split())
        cause = f"no such path, and the hub did not give its {name}: {said}"
        raise FileNotFoundError(errno.ENOENT, cause, hub_id) from error
    return pathlib.Path(path)


def _fetch_required(hub_id: str, name: str) -> pathlib.Path:
    path = _fetch(hub_id, name)
    if path is None:
        raise FileNotFoundError(errno.ENOENT, f"this model has no {name}", hub_id)
    return path


def fetch_config(hub_id: str) -> pathlib.Path:
    return _fetch_required(hub_id, "config.json")


def _fetch_optional(hub_id: str, name: str) -> pathlib.Path | None:
    try:
        return _fetch(hub_id, name)
    except FileNotFoundError:
        # The hub is out of reach, and the cache does not have the file.
        return None


def _fetch_shards(hub_id: str, index: str) -> None:
    for name in sorted(_core.shard_files(_fetch_required(hub_id, index))):
        _fetch_required(hub_id, posixpath.join(posixpath.dirname(index), name))


def fetch_weights(hub_id: str) -> pathlib.Path:
    """Fetch config.json and the weights that transformers would load. Return the weights' path."""
    config = _fetch(hub_id, "config.json")
    if config is not None:
        # The snapshot's folder is named after its commit. Pin that commit, so that all files come
        # from the same commit even if the model is updated during the download.
        hub_id = f"{hub_id.partition('@')[0]}@{config.parent.name}"
    if _fetch_optional(hub_id, "adapter_config.json") is not None:
        advice = "merge it with PEFT's merge_and_unload(), or download the model's file and name it"
        raise ValueError(
            f"{hub_id}: this model has an adapter, which ttflat cannot merge; {advice}"
        )
    # ModelOpt may describe its quantization in this file alone.
    _fetch_optional(hub_id, "hf_quant_config.json")
    if config is not None and (named := _core.ModelConfig.load(config).weights_file()):
        fetch = _fetch_shards if named.endswith(".json") else _fetch_required
        fetch(hub_id, named)
        return config.parent
    try:
        whole = _fetch(hub_id, "model.safetensors")
    except FileNotFoundError:
        # The hub is out of reach, but a sharded model may be in the cache.
        if config is None or not config.with_name(INDEX).exists():
            raise
        whole = None
    if whole is not None:
        return whole
    index = _fetch(hub_id, INDEX)
    if index is None:
        advice = "load it with transformers and call save_pretrained() to get safetensors"
        raise FormatError(f"{hub_id}: this model has no model.safetensors or index; {advice}")
    _fetch_shards(hub_id, INDEX)
    return index
