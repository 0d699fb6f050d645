"""The baselines: the method written naively, on unmodified transformers and Open3D."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import open3d

from reflect_ros.benchmarks.speed.figure import seconds
from reflect_ros.model.files.weights import model_folder
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.perception.detection import PROMPT
from reflect_ros.perception.networks import has_cuda
from reflect_ros.perception.segmentation import VOXEL
from reflect_ros.reasoning.domain import load_library
from reflect_ros.reasoning.llm import Conversation, LocalModel, explain_as_published
from reflect_ros.reasoning.replay import Timeline, ground

TOKENS_READ, TOKENS_WRITTEN = 128, 6


def detection_seconds(frame: RgbdFrame, names: Iterable[str]) -> float:
    """One pass of OWL-ViT as transformers ships it, in fp32, with every name in one batch."""
    from transformers import OwlViTForObjectDetection, OwlViTProcessor

    folder = model_folder(Settings().perception.detector)
    processor = OwlViTProcessor.from_pretrained(folder)
    device = "cuda" if has_cuda() else "cpu"
    model = OwlViTForObjectDetection.from_pretrained(folder).requires_grad_(False).to(device)
    phrases = [PROMPT.format(name) for name in names]

    def detect() -> None:
        found = model(**processor(frame.color.copy(), [phrases], return_tensors="pt").to(device))
        processor.post_process_grounded_object_detection(found)[0]["boxes"].tolist()

    return seconds(detect, 3)


def geometry_seconds(frame: RgbdFrame, boxes: Iterable[Sequence[float]]) -> float:
    """A whole-frame cloud for each object's mask, then the distance between every pair."""
    height, width = frame.depth.shape
    lens = frame.intrinsics
    camera = open3d.camera.PinholeCameraIntrinsic(width, height, lens.fx, lens.fy, lens.cx, lens.cy)
    masks = []
    for box in boxes:
        left, top, right, bottom = np.rint(np.multiply(box, (width, height) * 2)).astype(int)
        masks.append(np.zeros_like(frame.depth))
        masks[-1][top:bottom, left:right] = 1

    def cloud(mask: np.ndarray) -> open3d.geometry.PointCloud:
        depth = open3d.geometry.Image(frame.depth * mask)
        whole = open3d.geometry.PointCloud.create_from_depth_image(depth, camera)
        return whole.voxel_down_sample(VOXEL).remove_statistical_outlier(8, 2.0)[0]

    def relate() -> None:
        clouds = [each for each in map(cloud, masks) if each.has_points()]
        for first, second in combinations(clouds, 2):
            np.asarray(first.compute_point_cloud_distance(second)).min()

    return seconds(relate, 3)


def explanation_seconds(summary: Summary, settings: Settings) -> float:
    """`method: paper`, up to its explanation, at the rates at which transformers runs the model.

    The calls are made on the embedded model, to count their tokens.
    """
    llm = Conversation(LocalModel(settings.llm), settings.llm, np.inf)
    explain_as_published(llm, Timeline(ground(summary, load_library())))
    calls = [call for call in llm.exchanges if call.purpose in ("subgoal check", "explanation")]
    reading, writing = _token_seconds(settings.llm.model)
    return sum(call.prompt_tokens * reading + call.answer_tokens * writing for call in calls)


def _token_seconds(name: str) -> tuple[float, float]:
    """To read a token, and to write one."""
    import torch
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(model_folder(name))
    prompt = torch.arange(TOKENS_READ)[None] + 1000

    def generate(tokens: int) -> float:
        return seconds(lambda: model.generate(prompt, min_new_tokens=tokens, max_new_tokens=tokens))

    generate(1)
    reading = generate(1)
    return reading / TOKENS_READ, (generate(1 + TOKENS_WRITTEN) - reading) / TOKENS_WRITTEN
