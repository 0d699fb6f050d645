"""Exporting a model that is not SmolLM, as the installed transformers saves it."""

import pytest
import torch
from reasoning.llm_inputs import run
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.reasoning.llm.backends.convert import OPENVINO_MODEL, quantised_folder
from reflect_ros.reasoning.llm.backends.local import LocalModel
from reflect_ros.reasoning.llm.backends.request import Request
from reflect_ros.reasoning.reasoner import Reasoner

TEMPLATE = "<s>{% for message in messages %}{{ message.content }}\n{% endfor %}"
YEARS = "from 1999 to 2048"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/reflect_ros/llm"


def save_tokenizer(folder, template):
    """Unlike SmolLM's, it keeps digits together and adds a token of its own at the start."""
    core = Tokenizer(models.BPE())
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=["<s>", "</s>"], initial_alphabet=alphabet)
    core.train_from_iterator([YEARS], trainer)
    core.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=core, bos_token="<s>", eos_token="</s>", chat_template=template
    )
    tokenizer.save_pretrained(folder)
    return tokenizer


def test_a_model_is_exported_with_its_own_tokenizer_and_for_any_cpu(tmp_path, capfd):
    tokenizer = save_tokenizer(source := tmp_path / "tiny", TEMPLATE)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=len(tokenizer), num_hidden_layers=1, eos_token_id=1, **sizes)
    torch.manual_seed(0)
    LlamaForCausalLM(config).to(torch.bfloat16).save_pretrained(source)
    capfd.readouterr()

    model = LocalModel(LlmSettings(model=str(source), threads=1, timeout=300))
    exchange = model.complete(Request("test", "Count.", YEARS, 20, {"const": "yes"}))
    expected = tokenizer(f"<s>Count.\n{YEARS}\n", add_special_tokens=False).input_ids
    assert (exchange.answer, exchange.prompt_tokens) == ('"yes"', len(expected))
    assert "PRECISION_HINT" not in (quantised_folder(str(source)) / OPENVINO_MODEL).read_text()
    assert capfd.readouterr().out == ""


def test_a_model_that_cannot_be_exported_is_refused_in_one_line(tmp_path, cache):
    save_tokenizer(source := tmp_path / "tiny", None)
    diagnosis = Reasoner(Settings(llm={"model": str(source)})).diagnose(run())
    (limit,) = diagnosis.limits
    assert diagnosis.failure.cause == "dropped"
    assert "could not be exported to OpenVINO: its tokenizer has no chat template; see" in limit
    assert "\n" not in limit
    assert [path for path in cache.iterdir() if path.is_dir()] == []
