"""Crops of objects, cut alike for teaching and for classifying, and the models that embed them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.files.weights import model_folder
from reflect_ros.perception.geometry import Array, Colors, color_histogram, resized
from reflect_ros.perception.networks.runtime import encoder_module, has_cuda, load_network

EMBEDDER = "facebook/dinov2-small"
EMBEDDER_INPUT = (112, 112)
BANDS = 3
CONTEXT = 0.1
"""A crop extends beyond its box by this share of the box's size on each side."""
CLIP_FILES = ("*.json", "*.txt", "open_clip_model.safetensors")


def object_crop(color: Colors, box: Sequence[float] | Array) -> Colors:
    """The picture in a box that is given as fractions of the image."""
    corners = np.reshape(box, (2, 2)) * color.shape[1::-1]
    corners += np.outer([-CONTEXT, CONTEXT], corners[1] - corners[0])
    (left, top), (right, bottom) = np.rint(corners).clip(0).astype(int)
    return color[top:bottom, left:right]


class CropEmbedder:
    """Embeds a crop as DINOv2 features plus a colour histogram: DINOv2 underweights colour."""

    def __init__(self) -> None:
        folder, blank = model_folder(EMBEDDER), np.zeros((*EMBEDDER_INPUT, 3), np.uint8)
        self._network = load_network(
            folder, "crop", lambda: encoder_module().CropEncoder(folder), blank
        )

    def of_object(self, crop: Colors) -> Array:
        image = resized(crop, EMBEDDER_INPUT)
        return np.append(self._network(image)[0], np.sqrt(color_histogram(image)) / 2)

    def of_state(self, crop: Colors) -> Array:
        """Adds histograms of the crop's middle, since a state may show as one small patch."""
        margin = crop.shape[1] // 4
        middle = resized(crop[:, margin : crop.shape[1] - margin], EMBEDDER_INPUT)
        bands = [color_histogram(band) for band in np.array_split(middle, BANDS)]
        return np.append(self.of_object(crop), np.sqrt(bands))


class ClipModel:
    """An open_clip model, which ranks the states that were not taught."""

    def __init__(self, name: str) -> None:
        source = f"local-dir:{model_folder(name, CLIP_FILES)}"
        import open_clip

        self._device = "cuda" if has_cuda() else "cpu"
        try:
            self._model, self._prepare = open_clip.create_model_from_pretrained(
                source, device=self._device
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise ModelUnavailableError(f"{name} is not an open_clip model") from error
        self._model.eval().requires_grad_(False)
        tokenize = open_clip.get_tokenizer(source)
        self._embed = lru_cache(1024)(
            lambda phrases: self._model.encode_text(
                tokenize(list(phrases)).to(self._device), normalize=True
            )
        )

    def probabilities(self, crop: Colors, phrases: Sequence[str]) -> Array:
        from PIL import Image

        pixels = self._prepare(Image.fromarray(crop))[None].to(self._device)
        image = self._model.encode_image(pixels, normalize=True)[0]
        logits = self._model.logit_scale.exp() * self._embed(tuple(phrases)) @ image
        return logits.softmax(dim=0).cpu().numpy()


load_embedder = lru_cache(1)(CropEmbedder)
load_clip = lru_cache(1)(ClipModel)
