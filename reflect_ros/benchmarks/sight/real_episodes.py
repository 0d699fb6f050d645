"""Runs the real RoboFail episodes through the whole sensory summary, and lists what was seen."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reflect_ros.bags.reader import Recording
from reflect_ros.bags.robofail import CAMERA_POSE, import_episode
from reflect_ros.model.geometry import to_transform
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.pipeline.core import Pipeline


def episode_scores(folder: Path, on_progress: Callable[[float], None]) -> list[dict[str, Any]]:
    """Each episode as recorded, and stripped of its camera's pose."""
    episodes, scores = sorted(folder.glob("real_data/*/")), []
    for number, episode in enumerate(episodes):
        with TemporaryDirectory() as scratch:
            bag = Path(scratch, "bag")
            import_episode(episode, bag, to_transform(CAMERA_POSE))
            for located, note in ((True, ""), (False, ", no camera pose")):
                on_progress((number + 0.3 + 0.35 * (not located)) / len(episodes))
                summary = _summarise(bag, located)
                keyframes, changes = len(summary.keyframes), list(_changes(summary))
                scores.append(
                    {"name": episode.name + note, "keyframes": keyframes, "changes": changes}
                )
    return scores


def _summarise(bag: Path, located: bool) -> Summary:
    settings = Settings()
    pipeline, summaries = Pipeline(settings), []
    with Recording(bag, settings) as recording:
        for item in recording.timeline(None):
            if isinstance(item, RgbdFrame) and not located:
                item = replace(item, pose=None)
            summaries += pipeline.feed(item)
    return summaries[-1]


def _changes(summary: Summary) -> Iterator[dict[str, Any]]:
    known = None
    for keyframe in summary.keyframes:
        if keyframe.scene and keyframe.scene.facts() != known:
            known = keyframe.scene.facts()
            yield {"time": keyframe.time, "facts": _in_words(keyframe.scene)}


def _in_words(scene: SceneGraph) -> list[str]:
    states = [f"{thing.name} is {state}" for thing in scene.objects for state in thing.states]
    return [*states, *map(str, scene.relations), *([f"{scene.held} is held"] if scene.held else [])]
