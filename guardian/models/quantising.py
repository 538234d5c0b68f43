"""Writes a publisher's safetensors as the quantised GGUF file that llama.cpp runs, in little memory."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from connectors.errors import UnavailableError

# By the publisher's name for the model and its tokenizer's size: llama.cpp's name for how that splits text.
_SPLITTERS = {("smollm3", 128256): "llama-bpe", ("llama", 49152): "smollm"}
_ROWS_AT_ONCE = 512
_SMALL_WIDTH = 1024  # A narrower model loses too much at 4 bits, and is small at 8.
# Little of a model's size, and much of its error at 4 bits.
_KEPT_AT_8_BITS = ("token_embd", "output", "attn_k", "attn_v")


def settings_in(folder: Path, name: str) -> dict[str, Any]:
    """Refuses a model that cannot be quantised here. It needs only config.json, so it comes before the download."""
    try:
        config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        known = (config["model_type"], config["vocab_size"]) in _SPLITTERS and not config.get("rope_scaling")
    except (OSError, ValueError, LookupError, TypeError):
        known = False
    if not known:
        raise UnavailableError(
            cause=f"{name} is neither a GGUF file nor one of the SmolLM models that Guardian can quantise.",
            fix="Set model.name to a .gguf file, or to a repository of them, as in OWNER/MODEL-GGUF:Q4_K_M.",
        )
    return config


def quantise(folder: Path, config: dict[str, Any], target: Path, report: Callable[[int, int], None]) -> None:
    import gguf
    from safetensors import safe_open

    writer = gguf.GGUFWriter(target, config["model_type"])
    _describe(writer, config)
    _add_tokenizer(writer, folder, config)

    renamed = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors, total = [], 0
    for part in sorted(folder.glob("*.safetensors")):
        with safe_open(part, "pt") as weights:
            for key in weights.keys():  # noqa: SIM118 (it is no dict)
                name, shape = renamed.get_name(key, (".weight",)) or key, weights.get_slice(key).get_shape()
                kind = gguf.GGMLQuantizationType[_kind_of(name, shape, config)]
                in_bytes = gguf.quant_shape_to_byte_shape(shape, kind)
                writer.add_tensor_info(name, in_bytes, np.dtype(np.uint8), size := int(np.prod(in_bytes)), kind)
                tensors.append((part, key, name, kind))
                total += size
    if not tensors:
        raise ValueError("it has no weights")

    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done = 0
        for part, key, name, kind in tensors:
            report(done, total)
            with safe_open(part, "pt") as weights:  # Opened for each, so that its pages are let go again.
                rows = _in_rotary_order(weights.get_tensor(key), name, config).split(_ROWS_AT_ONCE)
                packed = np.concatenate([gguf.quantize(each.float().numpy(), kind) for each in rows])
            writer.write_tensor_data(packed)
            done += packed.nbytes
    finally:
        writer.close()


def _kind_of(name: str, shape: list[int], config: dict[str, Any]) -> str:
    if len(shape) == 1:
        return "F32"
    is_delicate = name.split(".")[-2] in _KEPT_AT_8_BITS
    return "Q8_0" if is_delicate or config["hidden_size"] < _SMALL_WIDTH else "Q4_0"


def _in_rotary_order(weights: Any, name: str, config: dict[str, Any]) -> Any:
    """The publisher rotates a head's first half against its second. llama.cpp rotates neighbours."""
    if not name.endswith(("attn_q.weight", "attn_k.weight")):
        return weights
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    return weights.unflatten(0, (-1, 2, half)).swapaxes(1, 2).flatten(0, 2)


def _describe(writer: Any, config: dict[str, Any]) -> None:
    for add, key in (
        (writer.add_vocab_size, "vocab_size"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
    ):
        add(config[key])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])


def _add_tokenizer(writer: Any, folder: Path, config: dict[str, Any]) -> None:
    import gguf
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    kinds = [gguf.TokenType.NORMAL] * config["vocab_size"]
    for number, token in tokenizer.get_added_tokens_decoder().items():
        kinds[number] = gguf.TokenType.CONTROL if token.special else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_SPLITTERS[config["model_type"], config["vocab_size"]])
    writer.add_token_list(list(map(tokenizer.id_to_token, range(len(kinds)))))
    writer.add_token_types(kinds)
    marks = gguf.SpecialVocab(folder, load_merges=True)
    if not marks.chat_template:
        raise ValueError("it has no chat template, so choose an instruction-tuned model")
    marks.add_special_token["bos"] = False  # Their chat templates begin a text themselves.
    marks.add_to_gguf(writer, quiet=True)
