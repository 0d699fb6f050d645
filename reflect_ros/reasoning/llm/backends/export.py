"""Exports a Hugging Face language model to OpenVINO with 8-bit weights.

`convert.py` runs this file as a program, with the source and target folders as its arguments.
If it fails, the last line of its standard error says why.
"""

import sys
from pathlib import Path
from typing import cast

import nncf
import openvino
from openvino_tokenizers import convert_tokenizer
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel
from transformers.exporters.exporter_openvino import OpenVINOConfig, OpenVINOExporter
from transformers.exporters.utils import decompose_for_generation

# Two sequences of several tokens each, since tracing would fix an axis whose size is 1.
SAMPLES = ["The robot put the apple in the bowl."] * 2
# Above any prompt's length. A tokenizer's own "no limit" overflows OpenVINO's 32-bit integer.
MAX_TOKENS = 2**20


def export(source: Path, target: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(source)
    if not tokenizer.chat_template:
        raise ValueError("its tokenizer has no chat template")
    # The chat template already writes the special tokens.
    encoder, decoder = convert_tokenizer(
        tokenizer, with_detokenizer=True, add_special_tokens=False, max_length=MAX_TOKENS
    )
    openvino.save_model(encoder, target / "openvino_tokenizer.xml")
    openvino.save_model(decoder, target / "openvino_detokenizer.xml")

    model = AutoModelForCausalLM.from_pretrained(source)
    model.config.save_pretrained(target)
    model.generation_config.save_pretrained(target)
    inputs = dict(tokenizer(SAMPLES, return_tensors="pt", return_token_type_ids=False))
    # A decoding step that takes many tokens can also read the prompt, so one graph is enough.
    step, step_inputs = decompose_for_generation(model, inputs, multi_token_decode=True)["decode"]
    config = OpenVINOConfig(dynamic=True)
    graph = OpenVINOExporter().export(cast(PreTrainedModel, step), step_inputs, config).program
    # These ask for the checkpoint's precision, usually bfloat16, which many CPUs lack.
    del graph.rt_info["runtime_options"]
    openvino.save_model(nncf.compress_weights(graph), target / "openvino_model.xml")


if __name__ == "__main__":
    try:
        export(*map(Path, sys.argv[1:]))
    except Exception as error:  # The libraries refuse a model with errors of many types.
        sys.exit(str(error).strip().partition("\n")[0] or type(error).__name__)
