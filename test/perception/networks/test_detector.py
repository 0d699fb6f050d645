import subprocess
import sys

import cv2
import numpy as np
import pytest

from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.files.weights import model_folder
from reflect_ros.model.scene import Target
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.geometry.boxes import iou
from reflect_ros.perception.networks.detector import FastOwl, StockDetector, load_detector
from reflect_ros.perception.perceiver import Perceiver

OWL = Settings().perception.detector


def test_phrases_are_tokenised_as_transformers_does():
    from transformers import AutoTokenizer

    stock = AutoTokenizer.from_pretrained(model_folder(OWL))
    for phrase in ("a photo of a Dark-Blue bowl", "crème jug, small", "who'd  lid"):
        tokens = load_detector(OWL).tokens(phrase)[0]
        assert tokens[tokens > 0].tolist() == stock(phrase)["input_ids"]
    assert load_detector(OWL).tokens("word " * 40).shape == (1, 16)


def test_a_later_start_tokenises_without_importing_transformers():
    load_detector(OWL)
    program = f"""
import sys
from pathlib import Path
from reflect_ros.perception.networks.runtime import load_tokenizer
assert load_tokenizer(Path({str(model_folder(OWL))!r})).encode("mug").ids
assert not {{"torch", "transformers", "open3d"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_fast_form_finds_what_the_stock_model_finds(test_data):
    color = cv2.imread(str(test_data / "tabletop" / "learn35.color.jpg"))[..., ::-1].copy()
    fast, stock = (
        detector.propose(color, ["a photo of a white bowl"])
        for detector in (load_detector(OWL), StockDetector(model_folder(OWL)))
    )
    assert isinstance(load_detector(OWL), FastOwl)
    assert iou(fast.boxes[fast.scores.argmax()], stock.boxes[stock.scores.argmax()]) > 0.85


def test_another_architecture_runs_through_transformers(tmp_path):
    from transformers import (
        AutoTokenizer,
        Owlv2Config,
        Owlv2ForObjectDetection,
        Owlv2ImageProcessor,
    )

    tiny = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    vision = tiny | {"image_size": 64, "patch_size": 16}
    Owlv2ForObjectDetection(
        Owlv2Config(text_config=tiny, vision_config=vision, projection_dim=32)
    ).save_pretrained(tmp_path)
    Owlv2ImageProcessor(size={"height": 64, "width": 64}).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(model_folder(OWL)).save_pretrained(tmp_path)
    found = load_detector(str(tmp_path)).propose(np.full((48, 64, 3), 90, np.uint8), ["a", "b"])
    assert found.scores.shape == (len(found.boxes), 2)
    assert ((found.boxes >= 0) & (found.boxes <= 1)).all()
    assert not found.embeddings.size


def test_a_folder_without_a_detector_is_a_limit_and_no_crash(tmp_path):
    with pytest.raises(ModelUnavailableError, match="not a zero-shot detector"):
        load_detector(str(tmp_path))
    perceiver = Perceiver(Settings.model_validate({"perception": {"detector": str(tmp_path)}}))
    perceiver.look_for([Target("mug", "mug")])
    color = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)
    frame = RgbdFrame(
        0.0, color, np.ones((48, 64), np.float32), Intrinsics(60, 60, 32, 24), np.eye(4)
    )
    (limit,) = perceiver.observe(frame, None).limits
    assert "perception.detector" in limit
