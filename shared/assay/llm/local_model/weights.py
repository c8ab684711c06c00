"""From a model's name to a GGUF file that llama.cpp can load."""

import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from assay.errors import InputError

_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
_BITS = {"Q8_0": 8, "Q4_K": 4}


def require(*modules: str) -> None:
    if missing := [name for name in modules if find_spec(name) is None]:
        raise InputError(
            f"The local model needs {', '.join(missing)}. Install the `local` extra: pip install 'prompt-assay[local]'"
        )


def is_downloaded(model: str, cache: Path) -> bool:
    """Whether the model can start without the network."""
    return _gguf_path(model, cache).is_file()


def ensure_gguf(model: str, cache: Path) -> Path:
    """The model's GGUF file, downloaded and converted if this is its first use."""
    target = _gguf_path(model, cache)
    if target.is_file():
        return target
    if model.lower().endswith(".gguf"):
        raise InputError(f"{target}: no such model file. Give the path of a .gguf file, or a Hugging Face name.")
    require("filelock", "gguf", "huggingface_hub", "numpy")
    from filelock import FileLock, Timeout

    # The operating system holds the lock, so a killed process cannot leave it taken.
    lock = FileLock(target.with_suffix(".lock"))
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        _say(f"Waiting for another process to finish preparing {model}.")
        held = lock.acquire()
    with held:
        if not target.is_file():
            _prepare(model, target)
    return target


def _prepare(model: str, target: Path) -> None:
    from assay.llm.local_model.convert import convert, read_description

    model, quantization = _split(model)
    _say(f"First use of {model}: downloading it from Hugging Face.")
    # The small files come first, to refuse a model that cannot be converted before fetching gigabytes.
    read_description(_download(model, _FILES), model)
    source = _download(model, [*_FILES, "model*.safetensors"])
    _say(f"Converting it to {_BITS[quantization]} bits, once, as {target}")
    partial = target.with_suffix(".partial")
    try:
        convert(source, partial, model, quantization)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _download(model: str, patterns: list[str]) -> Path:
    from httpx2 import HTTPError
    from huggingface_hub import snapshot_download

    try:
        return Path(str(snapshot_download(model, allow_patterns=patterns)))
    except (OSError, ValueError, HTTPError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            f"Could not download {model} from Hugging Face: {cause}. Check the name, the network and the free disk "
            "space, then run the command again; or give the path of a .gguf file as the model."
        ) from error


def _gguf_path(model: str, cache: Path) -> Path:
    if model.lower().endswith(".gguf"):
        return Path(model).expanduser()
    name, quantization = _split(model)
    return cache / f"{quote(name.replace('/', '--'), safe='')}.{quantization}.gguf"


def _split(model: str) -> tuple[str, str]:
    """A Hugging Face name may end in its quantization, as in llama.cpp: `NAME:Q4_K`."""
    name, _, suffix = model.partition(":")
    quantization = suffix.upper() or "Q8_0"
    if quantization not in _BITS:
        raise InputError(f"{model}: Assay converts to {' or '.join(_BITS)}. Or give a .gguf file's path.")
    return name, quantization


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
