"""Synthetic sounds, and a listener to play them to."""

import numpy as np

from reflect_ros.audio.clips import RATE
from reflect_ros.audio.listener import Listener
from reflect_ros.audio.room_noise import PINK, WHITE, noise
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.model.settings import Settings

NO_CLAP = Settings(audio={"clap_model": None})


def knock(seed=1):
    burst = noise(0.4, -20, WHITE, seed)
    return burst * np.exp(-np.arange(len(burst), dtype=np.float32) / (0.04 * RATE))


def hiss(seconds, seed=2):
    return noise(seconds, -33, WHITE, seed)


def beep(seconds, pitch=1000):
    tone = 0.05 * np.sin(2 * np.pi * pitch * np.arange(round(seconds * RATE)) / RATE)
    return tone.astype(np.float32)


def room(seconds, sounds, floor=-50, color=PINK):
    """Noise, with each sound added at its time."""
    samples = noise(seconds, floor, color, 0)
    for time, sound in sounds.items():
        samples[round(time * RATE) :][: len(sound)] += sound
    return samples


def reports(samples, settings=NO_CLAP, size=1600, rate=RATE):
    listener, samples = Listener(settings), samples.reshape(len(samples), -1)
    starts = range(0, len(samples), size)
    return [listener.hear(AudioChunk(at / rate, samples[at : at + size], rate)) for at in starts]


def listen(*arguments, **options):
    return [sound for report in reports(*arguments, **options) for sound in report.sounds]


def spans(sounds):
    return [(sound.start, sound.end, sound.label) for sound in sounds]
