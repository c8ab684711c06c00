"""Converts a Llama or Granite model from safetensors to a quantized GGUF file, a few rows at a time."""

import json
import os
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from numpy.typing import NDArray

from assay.errors import InputError
from assay.llm.local_model import four_bits

_ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "granite": gguf.MODEL_ARCH.GRANITE}
_F32, _Q8, _Q4 = (gguf.GGMLQuantizationType[name] for name in ("F32", "Q8_0", "Q4_K"))
_Q8_BLOCK = 32
_FILE_TYPES = {"Q8_0": gguf.LlamaFileType.MOSTLY_Q8_0, "Q4_K": gguf.LlamaFileType.MOSTLY_Q4_K_S}
_ROWS_AT_ONCE = 256
# numpy has no bfloat16: it is read as the upper half of a float32.
_DTYPES = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# llama.cpp's names for the ways to split text before merging. A wrong one fails nothing and degrades every reply.
_PRE_TOKENIZERS = {
    ("llama", "Digits", "ByteLevel"): "smollm",
    ("llama", "ByteLevel"): "gpt-2",
    ("granite", "Digits", "ByteLevel"): "refact",
    ("granite", "ByteLevel"): "refact",
}
# These map between tokens and vectors, where lost precision costs most. They stay at 8 bits.
_VOCABULARY_TENSORS = ("token_embd.weight", "output.weight")


class Description(NamedTuple):
    config: dict[str, Any]
    tokenizer: dict[str, Any]
    pre_tokenizer: str
    chat_template: str


def read_description(source: Path, model: str) -> Description:
    """Everything but the weights. Refuses a model that would not convert faithfully."""
    try:
        config, tokenizer, chat = (
            json.loads((source / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
        )
    except (FileNotFoundError, ValueError) as error:
        raise _refusal(model, f"its configuration cannot be read ({error})") from error
    architecture = config.get("model_type")
    if architecture not in _ARCHITECTURES:
        raise _refusal(model, f"its architecture is {architecture}, not {' or '.join(_ARCHITECTURES)}")
    if config.get("rope_scaling") or config.get("rope_parameters", {}).get("rope_type", "default") != "default":
        raise _refusal(model, "it uses RoPE scaling")
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = (architecture, *(step.get("type") for step in splitter.get("pretokenizers", [splitter])))
    if steps not in _PRE_TOKENIZERS:
        raise _refusal(model, "its tokenizer is not of the SmolLM, Granite or GPT-2 kind")
    template_file = source / "chat_template.jinja"
    template = template_file.read_text("utf-8") if template_file.is_file() else chat.get("chat_template")
    if not isinstance(template, str):
        raise _refusal(model, "it has no chat template, so it is not an instruct model")
    return Description(config, tokenizer, _PRE_TOKENIZERS[steps], template)


def convert(source: Path, target: Path, model: str, quantization: str) -> None:
    """`quantization` is llama.cpp's name for it: Q8_0 or Q4_K."""
    description = read_description(source, model)
    config = description.config
    tensors = _map_tensors(source, model, config)
    kinds = {name: _kind(name, tensor, quantization) for name, tensor in tensors.items()}
    writer = gguf.GGUFWriter(target, config["model_type"])
    writer.add_name(model)
    writer.add_file_type(_FILE_TYPES[quantization])
    _add_architecture(writer, config)
    _add_tokenizer(writer, description)
    for name, tensor in tensors.items():
        row = _encode(tensor[:1] if tensor.ndim == 2 else tensor, kinds[name])
        shape = (*tensor.shape[:-1], row.shape[-1])
        writer.add_tensor_info(name, shape, row.dtype, int(np.prod(shape)) * row.itemsize, raw_dtype=kinds[name])
    with closing(writer):
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, tensor in tensors.items():
            writer.write_tensor_data(_convert_tensor(name, tensor, kinds[name], _head_size(config)))
    with target.open("r+b") as written:
        os.fsync(written.fileno())


def _refusal(model: str, cause: str) -> InputError:
    return InputError(f"Cannot convert {model}: {cause}. Download a .gguf file of it and give its path as the model.")


def _map_tensors(source: Path, model: str, config: dict[str, Any]) -> dict[str, NDArray[Any]]:
    """Each tensor under its GGUF name, mapped from disk rather than read."""
    names = gguf.get_tensor_name_map(_ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])
    tensors: dict[str, NDArray[Any]] = {}
    for path in sorted(source.glob("model*.safetensors")):
        # The format: the header's length in 8 bytes, a JSON header, then the data.
        data = np.memmap(path, dtype=np.uint8, mode="r")
        body = 8 + int.from_bytes(data[:8].tobytes(), "little")
        header = json.loads(data[8:body].tobytes())
        header.pop("__metadata__", None)
        for key, entry in header.items():
            name = names.get_name(key, try_suffixes=(".weight",))
            if name is None or entry["dtype"] not in _DTYPES:
                raise _refusal(model, f"its tensor {key} ({entry['dtype']}) is of an unknown kind")
            start, end = entry["data_offsets"]
            tensors[name] = data[body + start : body + end].view(_DTYPES[entry["dtype"]]).reshape(entry["shape"])
    if not tensors:
        raise _refusal(model, "it has no safetensors weights")
    return tensors


def _kind(name: str, tensor: NDArray[Any], quantization: str) -> Any:
    """A tensor keeps more bits than asked when its rows do not divide into blocks."""
    if tensor.ndim != 2 or tensor.shape[1] % _Q8_BLOCK:
        return _F32
    if quantization == "Q8_0" or name in _VOCABULARY_TENSORS or tensor.shape[1] % four_bits.BLOCK:
        return _Q8
    return _Q4


def _convert_tensor(name: str, tensor: NDArray[Any], kind: Any, head_size: int) -> NDArray[Any]:
    if tensor.ndim == 1:
        return _encode(tensor, kind)
    if name.endswith(("attn_q.weight", "attn_k.weight")):
        # Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbouring rows.
        tensor = tensor.reshape(-1, 2, head_size // 2, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    starts = range(0, len(tensor), _ROWS_AT_ONCE)
    return np.concatenate([_encode(tensor[row : row + _ROWS_AT_ONCE], kind) for row in starts])


def _encode(stored: NDArray[Any], kind: Any) -> NDArray[Any]:
    is_bfloat = stored.dtype == np.uint16
    values = (stored.astype(np.uint32) << 16).view(np.float32) if is_bfloat else stored.astype(np.float32)
    if kind == _Q4:
        return four_bits.quantize(np.asarray(values))
    return np.asarray(gguf.quantize(np.asarray(values), kind))


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _add_architecture(writer: Any, config: dict[str, Any]) -> None:
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads", config["num_attention_heads"]))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(float(config.get("rope_parameters", config).get("rope_theta", 10_000)))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_tokenizer(writer: Any, description: Description) -> None:
    config, tokenizer = description.config, description.tokenizer
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for token, index in tokenizer["model"]["vocab"].items():
        tokens[index], kinds[index] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(description.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    end = config["eos_token_id"]
    writer.add_eos_token_id(end[-1] if isinstance(end, list) else end)
    writer.add_add_bos_token(False)  # The chat template writes it if the model wants it.
    writer.add_chat_template(description.chat_template)
