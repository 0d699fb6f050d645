"""Turns a Llama-type checkpoint into an 8-bit OpenVINO model, once, by way of GGUF."""

import json
import logging
import tempfile
from pathlib import Path
from typing import Any

from filelock import FileLock

from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.files.weights import cache_path, model_folder

OPENVINO_MODEL = "openvino_model.xml"
logger = logging.getLogger(__name__)


def quantised_folder(name: str) -> Path:
    """The folder of the model in OpenVINO's format. One that is already so is used as it is."""
    if (Path(name) / OPENVINO_MODEL).exists():
        return Path(name)
    folder = cache_path("llm", f"{name}-q8")
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            source = model_folder(name)
            logger.warning("Quantising %s (first use only, about a minute).", name)
            _convert(source, folder)
    return folder


def _convert(source: Path, folder: Path) -> None:
    import openvino_genai

    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        packed = Path(scratch, "model", "model.gguf")
        packed.parent.mkdir()
        _write_gguf(source, packed)
        openvino_genai.LLMPipeline(packed, "CPU", enable_save_ov_model=True)
        packed.unlink()
        packed.parent.rename(folder)


def _write_gguf(source: Path, path: Path) -> None:
    import gguf

    config = json.loads((source / "config.json").read_text())
    if config.get("model_type") != "llama" or config.get("rope_scaling"):
        raise ModelUnavailableError(
            f"{source.name} is not a plain Llama-type model; serve it and set llm.base_url"
        )
    writer = gguf.GGUFWriter(path, "llama", use_temp_file=True)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, source, config)
    _add_tensors(writer, source, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: Any, source: Path, config: dict[str, Any]) -> None:
    from gguf import SpecialVocab, TokenType

    tokenizer = json.loads((source / "tokenizer.json").read_text())
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [TokenType.CONTROL if token in special else TokenType.NORMAL for token in tokens]
    )
    SpecialVocab(source, load_merges=True, n_vocab=config["vocab_size"]).add_to_gguf(writer, True)


def _add_tensors(writer: Any, source: Path, config: dict[str, Any]) -> None:
    import gguf
    from safetensors import safe_open

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    q8 = gguf.GGMLQuantizationType.Q8_0
    for shard in sorted(source.glob("*.safetensors")):
        with safe_open(shard, framework="pt") as tensors:
            for key in tensors.keys():  # noqa: SIM118 (not a dict)
                weight = tensors.get_tensor(key).float().numpy()
                if count := heads.get(key.split(".")[-2]):
                    # GGUF interleaves the halves of each head that rotary embedding pairs up.
                    halves = weight.reshape(count, 2, -1, weight.shape[1])
                    weight = halves.swapaxes(1, 2).reshape(weight.shape)
                name = names.get_name(key, try_suffixes=(".weight",))
                if weight.ndim == 1:
                    writer.add_tensor(name, weight)
                else:
                    writer.add_tensor(name, gguf.quantize(weight, q8), raw_dtype=q8)
