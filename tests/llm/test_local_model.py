import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import gguf
import huggingface_hub
import numpy as np
import pytest

from assay.errors import InputError
from assay.llm.calls import Request
from assay.llm.local_model import four_bits
from assay.llm.local_model.server import LocalServer
from assay.llm.local_model.weights import ensure_gguf, is_downloaded
from assay.llm.small_model import SmallModel
from assay.settings import Endpoint

MODEL = "made-up/tiny"
SHAPES = {
    "model.embed_tokens": (260, 64),
    "model.norm": (64,),
    "model.layers.0.input_layernorm": (64,),
    "model.layers.0.post_attention_layernorm": (64,),
    "model.layers.0.self_attn.q_proj": (64, 64),
    "model.layers.0.self_attn.k_proj": (32, 64),
    "model.layers.0.self_attn.v_proj": (32, 64),
    "model.layers.0.self_attn.o_proj": (64, 64),
    "model.layers.0.mlp.gate_proj": (48, 64),
    "model.layers.0.mlp.up_proj": (48, 64),
    "model.layers.0.mlp.down_proj": (64, 48),
}
CONFIG = {
    "model_type": "llama",
    "vocab_size": 260,
    "hidden_size": 64,
    "intermediate_size": 48,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "max_position_embeddings": 512,
    "rms_norm_eps": 1e-5,
    "bos_token_id": 257,
    "eos_token_id": 257,
}


def write_weights(path):
    """Every value in row n is n / 64, so that a moved row can be recognised."""
    header, data = {}, b""
    for name, shape in SHAPES.items():
        values = (np.indices(shape)[0] / 64).astype(np.float32)
        raw = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        header[f"{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": [len(data), len(data) + len(raw)]}
        data += raw
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A made-up model in a folder that stands in for Hugging Face."""
    folder = tmp_path / "hub"
    folder.mkdir()
    tokenizer = {
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
        "model": {
            "vocab": {char: byte for byte, char in gguf.vocab.bytes_to_unicode().items()} | {"ab": 256},
            "merges": [["a", "b"]],
        },
        "added_tokens": [{"id": 257, "content": "<|im_end|>", "special": True}],
    }
    chat = {"chat_template": "{% for m in messages %}{{ m['content'] }}<|im_end|>{% endfor %}"}
    for name, content in {"config": CONFIG, "tokenizer": tokenizer, "tokenizer_config": chat}.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    write_weights(folder / "model.safetensors")
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: str(folder))
    return folder


@pytest.fixture
def server(hub, tmp_path):
    server = LocalServer(MODEL, tmp_path / "cache", context_tokens=256)
    yield server
    server.stop()


def ask(url, key, text="Hello", max_tokens=1):
    body = {"messages": [{"role": "user", "content": text}], "max_tokens": max_tokens, "temperature": 0}
    request = urllib.request.Request(
        f"{url}/chat/completions", json.dumps(body).encode(), {"Authorization": f"Bearer {key}"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as response:
        return json.load(response)


def closes(url):
    for _ in range(200):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", urlsplit(url).port)):
                return True
        time.sleep(0.05)
    return False


def test_conversion_keeps_values_and_interleaves_only_query_and_key_rows(hub, tmp_path):
    tensors = {tensor.name: tensor for tensor in gguf.GGUFReader(ensure_gguf(MODEL, tmp_path)).tensors}

    def rows(name):
        tensor = tensors[f"{name}.weight"]
        return np.rint(gguf.dequantize(tensor.data, tensor.tensor_type)[:, 0] * 64).tolist()

    head = [row for pair in zip(range(16), range(16, 32), strict=True) for row in pair]
    assert rows("blk.0.attn_k") == head
    assert rows("blk.0.attn_q") == head + [row + 32 for row in head]
    assert rows("blk.0.attn_v") == list(range(32))
    assert rows("blk.0.ffn_down") == list(range(64))
    assert tensors["token_embd.weight"].tensor_type == gguf.GGMLQuantizationType.Q8_0


def test_the_local_provider_answers_within_a_schema(hub, tmp_path):
    schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
    to = Endpoint(provider="local", model=MODEL, context=1024)
    request = Request(role="judge", endpoint=to, user="Hello <|im_end|>", schema=schema, max_tokens=200)
    with closing(SmallModel(tmp_path / "cache", to.context)) as provider:
        for _ in range(2):
            assert json.loads(provider.send(request, 120).text) in ({"ok": True}, {"ok": False})


def test_four_bit_weights_read_back_within_half_a_step():
    rows = np.random.default_rng(0).normal(0, 0.02, (6, 512)).astype(np.float32)
    rows[0], rows[1], rows[2] = 0, np.abs(rows[1]), -np.abs(rows[2])
    rows[3, :32] *= 5
    read = gguf.dequantize(four_bits.quantize(rows), gguf.GGMLQuantizationType.Q4_K)
    assert not read[0].any()
    assert (np.abs(read - rows).max(axis=1) <= np.abs(rows).max(axis=1) / 12).all()
    assert (read - rows).std() < 0.1 * rows.std()


def test_granite_keeps_its_multipliers_and_each_quantization_has_its_own_file(hub, tmp_path):
    scales = {"attention_multiplier": 0.25, "embedding_multiplier": 12, "residual_multiplier": 0.5, "logits_scaling": 8}
    (hub / "config.json").write_text(json.dumps(CONFIG | scales | {"model_type": "granite"}))
    fields = gguf.GGUFReader(ensure_gguf(f"{MODEL}:q4_k", tmp_path)).fields
    names = ("attention.scale", "embedding_scale", "residual_scale", "logit_scale")
    assert [fields[f"granite.{name}"].contents() for name in names] == list(scales.values())
    assert fields["tokenizer.ggml.pre"].contents() == "refact"
    assert is_downloaded(f"{MODEL}:Q4_K", tmp_path) and not is_downloaded(MODEL, tmp_path)
    with pytest.raises(InputError, match="Q8_0 or Q4_K"):
        ensure_gguf(f"{MODEL}:Q2_K", tmp_path)


def test_a_converted_model_needs_no_download_and_nothing_is_said_on_stdout(hub, tmp_path, monkeypatch, capsys):
    assert not is_downloaded(MODEL, tmp_path)
    path = ensure_gguf(MODEL, tmp_path)
    said = capsys.readouterr()
    assert said.out == "" and "downloading" in said.err
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: pytest.fail("downloaded again"))
    assert is_downloaded(MODEL, tmp_path) and is_downloaded(str(path), tmp_path / "elsewhere")
    assert ensure_gguf(MODEL, tmp_path) == path


def test_two_first_uses_at_once_convert_once_over_what_a_killed_one_left(hub, tmp_path, capsys):
    (tmp_path / "made-up--tiny.Q8_0.partial").write_bytes(b"half a file")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(ensure_gguf, [MODEL] * 2, [tmp_path] * 2)
    assert first == second and len(gguf.GGUFReader(first).tensors) == len(SHAPES)
    assert capsys.readouterr().err.count("Converting") == 1
    assert not list(tmp_path.glob("*.partial"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config", CONFIG | {"model_type": "bert"}, "architecture is bert"),
        ("config", CONFIG | {"rope_scaling": {"factor": 8}}, "RoPE scaling"),
        ("tokenizer", {"pre_tokenizer": None}, "tokenizer"),
        ("tokenizer_config", {}, "no chat template"),
    ],
)
def test_a_model_that_would_not_convert_faithfully_is_refused(hub, tmp_path, name, content, cause):
    (hub / f"{name}.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=rf"{cause}.*\.gguf"):
        ensure_gguf(MODEL, tmp_path)
    assert not is_downloaded(MODEL, tmp_path)


def test_a_failed_download_names_the_model_and_the_cause(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise OSError("No route to host")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", fail)
    with pytest.raises(InputError, match=r"made-up/tiny.*No route to host.*Check"):
        LocalServer(MODEL, tmp_path).start()


@pytest.mark.parametrize("module", ["xllamacpp", "gguf"])
def test_a_missing_library_names_the_extra(tmp_path, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"{module}.*prompt-assay\[local\]"):
        LocalServer(MODEL, tmp_path).start()


def test_a_missing_or_damaged_file_is_named(tmp_path):
    path = tmp_path / "mine.GGUF"
    with pytest.raises(InputError, match=r"mine\.GGUF: no such model file"):
        LocalServer(str(path), tmp_path).start()
    path.write_text("not a model")
    with pytest.raises(InputError, match=r"could not load .*mine\.GGUF.*magic.*server\.log"):
        LocalServer(str(path), tmp_path).start()


def test_importing_loads_nothing_heavy():
    code = "import sys, assay.llm.local_model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "gguf", "huggingface_hub", "xllamacpp"} & set(loaded)


def test_threads_share_one_server_that_needs_its_key_and_stops(server):
    with ThreadPoolExecutor() as pool:
        (url,) = set(pool.map(lambda _: server.start(), range(3)))
    assert ask(url, server.api_key)["usage"]["prompt_tokens"] == len("Hello") + 1
    with pytest.raises(urllib.error.HTTPError, match="401"):
        ask(url, "another key")
    server.stop()
    server.stop()
    assert closes(url)


def test_a_server_that_died_is_replaced(server):
    server.start()
    server._child.kill()
    server._child.wait()
    assert ask(server.start(), server.api_key)["usage"]["completion_tokens"] == 1


@pytest.mark.real_model
def test_the_real_model_answers_and_its_server_dies_with_a_killed_parent():
    code = (
        "import pathlib, sys; from assay.llm.local_model.server import LocalServer;"
        "server = LocalServer('HuggingFaceTB/SmolLM2-360M-Instruct', pathlib.Path(sys.argv[1]));"
        "print(server.start(), server.api_key, flush=True); input()"
    )
    command = [sys.executable, "-c", code, str(Path.home() / ".cache/assay/models")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as parent:
        url, key = parent.stdout.readline().split()
        reply = ask(url, key, "What is the capital of France?", max_tokens=16)
        os.kill(parent.pid, signal.SIGKILL)
    assert "Paris" in reply["choices"][0]["message"]["content"]
    assert closes(url)
