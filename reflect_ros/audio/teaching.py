"""Teaches the sounds of a cell from labelled recordings."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import librosa
import numpy as np
import soundfile

from reflect_ros.audio.clips import CLIP_SECONDS, NAME_AFTER, RATE, Clip, to_mono
from reflect_ros.audio.encoder import SoundEncoder
from reflect_ros.audio.impact import is_impact
from reflect_ros.audio.room_noise import PINK, WHITE, segment_in_noise
from reflect_ros.audio.taught_classifier import Example, load_examples, save_examples
from reflect_ros.model.errors import InputError
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.model.settings import Settings

QUIET_ENDS = 40
"""Decibels under a recording's peak at which its ends are trimmed."""
LOUD_ROOM, QUIET_ROOM = 12, 25
"""Signal-to-noise ratios, in decibels, of each example's two augmented copies."""
SAME = 0.01
"""Embeddings that differ by less in every feature are of one recording, which counts once."""


def read_clip(path: Path) -> AudioChunk:
    """A WAV, FLAC, Ogg or MP3 file."""
    try:
        samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    except soundfile.SoundFileError as error:
        raise InputError(f"{path} is not a sound file that can be read") from error
    return AudioChunk(0.0, samples, rate)


def teach_sounds(
    clips: Iterable[tuple[str, AudioChunk]], settings: Settings, folder: Path
) -> dict[str, int]:
    """Adds labelled clips to the examples in `folder`, and counts all that each label then has."""
    model = settings.audio.taught_model
    examples = load_examples(folder, model)
    prepared = [(label, sounding_part(chunk, label)) for label, chunk in clips]
    if prepared:
        encoder = SoundEncoder(model)
        for label, clip in prepared:
            new = make_example(encoder, label, clip)
            examples = [*(old for old in examples if not _same_recording(old, new)), new]
        save_examples(examples, folder, model)
    return dict(Counter(example.label for example in examples))


def sounding_part(chunk: AudioChunk, label: str) -> Clip:
    """A recording's loudest few seconds, without quiet ends."""
    samples = np.nan_to_num(chunk.samples, posinf=0, neginf=0)
    if len(samples) < chunk.rate / 100 or not np.ptp(samples, axis=0).any():
        raise InputError(f'an example of "{label}" is silent')
    clip = to_mono(samples, chunk.rate)
    length = min(round(CLIP_SECONDS * RATE), len(clip))
    energy = np.append(0.0, np.cumsum(np.square(clip, dtype=np.float64)))
    start = int(np.argmax(energy[length:] - energy[:-length]))
    return librosa.effects.trim(clip[start : start + length], top_db=QUIET_ENDS)[0]


def make_example(encoder: SoundEncoder, label: str, clip: Clip) -> Example:
    """Embeds the clip as it is, in loud noise, and its first `NAME_AFTER` s in quiet noise."""
    loud, quiet = segment_in_noise(clip, LOUD_ROOM, PINK), segment_in_noise(clip, QUIET_ROOM, WHITE)
    if quiet is None:
        raise InputError(f'an example of "{label}" has nothing in the range that is listened to')
    variants = clip, (loud or quiet).clip()[:, 0], quiet.clip()[: round(NAME_AFTER * RATE), 0]
    embeddings = np.stack([encoder.embed(variant) for variant in variants])
    return Example(label, is_impact(quiet.envelope()), embeddings)


def _same_recording(old: Example, new: Example) -> bool:
    return np.allclose(old.embeddings, new.embeddings, rtol=SAME, atol=SAME)
