"""The model that runs in this process, quantised, on OpenVINO GenAI."""

import json
import mmap
import threading
import time
from functools import cached_property
from typing import Any

import numpy as np

from reflect_ros.model.diagnosis import Exchange
from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.reasoning.llm.backends.convert import OPENVINO_MODEL, quantised_folder
from reflect_ros.reasoning.llm.backends.request import LlmDownError, LlmError, Request

# Prompt lookup decoding. When the answer's last tokens match the prompt, the prompt's next tokens
# are verified in one pass. That is faster, since answers repeat their prompts, and changes none.
MATCHED_TOKENS, GUESSED_TOKENS = 3, 5


class LocalModel:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._lock = threading.Lock()  # The pipeline serves one caller at a time.

    def warm_up(self, instructions: str) -> None:
        """Pages in the weights, compiles the kernels, and caches these instructions."""
        self.complete(Request("warm up", instructions, "Ready?", 20, {"const": "yes"}))

    def complete(self, request: Request) -> Exchange:
        with self._lock:
            try:
                return self._generate(request)
            except ModelUnavailableError as error:
                raise LlmDownError(f"{error}; see llm.model") from error
            except (RuntimeError, OSError) as error:
                raise LlmDownError(f"{self._settings.model} could not be run here") from error

    @cached_property
    def _pipeline(self) -> Any:
        folder = quantised_folder(self._settings.model)
        import openvino
        import openvino_genai as genai

        model, defaults = folder / OPENVINO_MODEL, folder / "generation_config.json"
        with model.with_suffix(".bin").open("rb") as file:
            self._weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        return genai.LLMPipeline(
            model.read_text(),
            openvino.Tensor(np.frombuffer(self._weights, np.uint8), shared_memory=True),
            genai.Tokenizer(folder),
            "CPU",
            genai.GenerationConfig(defaults) if defaults.exists() else None,
            INFERENCE_NUM_THREADS=self._settings.threads or 0,
            prompt_lookup=True,
        )

    def _generate(self, request: Request) -> Exchange:
        pipeline = self._pipeline
        import openvino_genai as genai

        config = genai.GenerationConfig(
            max_new_tokens=request.max_tokens,
            apply_chat_template=False,
            num_assistant_tokens=GUESSED_TOKENS,
            max_ngram_size=MATCHED_TOKENS,
        )
        if request.schema:
            config.structured_output_config = genai.StructuredOutputConfig(
                json_schema=json.dumps(request.schema)
            )
        messages = [
            {"role": "system", "content": request.instructions},
            {"role": "user", "content": request.prompt},
        ]
        prompt = pipeline.get_tokenizer().apply_chat_template(messages, True)
        deadline = time.monotonic() + self._settings.timeout

        def keep_going(_: str) -> Any:
            is_late = time.monotonic() > deadline
            return genai.StreamingStatus.CANCEL if is_late else genai.StreamingStatus.RUNNING

        result = pipeline.generate([prompt], config, keep_going)
        # OpenVINO has now repacked the weights, and the file's pages would hold them twice.
        self._weights.madvise(mmap.MADV_DONTNEED)
        if time.monotonic() > deadline:
            raise LlmDownError(f"no answer within {self._settings.timeout:g} s (llm.timeout)")
        read = result.perf_metrics.get_num_input_tokens()
        written = result.perf_metrics.get_num_generated_tokens()
        exchange = request.exchange(result.texts[0].strip(), read, written)
        if written >= request.max_tokens:
            raise LlmError("the answer was cut off", exchange)
        return exchange
