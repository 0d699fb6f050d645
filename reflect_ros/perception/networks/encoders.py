"""The encoders of the pretrained models, as torch modules with one input each."""

from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel, OwlViTForObjectDetection
from transformers.image_utils import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from transformers.utils.constants import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD
from transformers.utils.logging import disable_progress_bar

disable_progress_bar()


def _normalised(image: Tensor, mean: list[float], spread: list[float]) -> Tensor:
    pixels = image.float() / 255
    return ((pixels - pixels.new_tensor(mean)) / pixels.new_tensor(spread)).permute(2, 0, 1)[None]


class OwlImageEncoder(nn.Module):
    """An RGB image to each patch's box in pixels, embedding, and the shift and scale of its logits.

    OWL-ViT was trained on images padded to a square at the right and the bottom. A smaller image
    is run as that corner of the square, without the padding. Stretching the position embeddings
    over it instead displaces the boxes.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.owl = OwlViTForObjectDetection.from_pretrained(folder)

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        vision, head = self.owl.owlvit.vision_model, self.owl.class_head
        embed, side = vision.embeddings, self.owl.num_patches_width
        grid = embed.patch_embedding(_normalised(image, OPENAI_CLIP_MEAN, OPENAI_CLIP_STD))[0]
        rows, columns = grid.shape[1:]
        corner = torch.arange(side * side).view(side, side)[:rows, :columns].flatten()
        positions = embed.position_embedding.weight
        first = embed.class_embedding + positions[:1]
        tokens = torch.cat([first, grid.flatten(1).T + positions[1:][corner]])[None]
        tokens = vision.post_layernorm(vision.encoder(vision.pre_layernorm(tokens))[0])
        patches = self.owl.layer_norm(tokens[:, 1:] * tokens[:, :1])
        boxes = torch.sigmoid(self.owl.box_head(patches[0]) + self.owl.box_bias[corner])
        return (
            boxes * side * embed.patch_embedding.stride[0],
            nn.functional.normalize(head.dense0(patches[0]), dim=-1),
            head.logit_shift(patches[0]),
            head.elu(head.logit_scale(patches[0])) + 1,
        )


class OwlTextEncoder(nn.Module):
    """Token ids to a query's embedding."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        owl = OwlViTForObjectDetection.from_pretrained(folder, attn_implementation="eager").owlvit
        self.text, self.projection = owl.text_model, owl.text_projection

    def forward(self, tokens: Tensor) -> tuple[Tensor, ...]:
        return (nn.functional.normalize(self.projection(self.text(tokens)[1]), dim=-1)[0],)


class CropEncoder(nn.Module):
    """An RGB crop to DINOv2's class token, concatenated with its mean patch token."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.dino = AutoModel.from_pretrained(folder)

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        tokens = self.dino(_normalised(image, IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD))[0][0]
        both = torch.stack([tokens[0], tokens[1:].mean(dim=0)])
        return (nn.functional.normalize(both, dim=-1).flatten(),)
