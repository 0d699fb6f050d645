"""Checks that what the camera, the robot and the microphone send makes sense."""

from collections.abc import Iterator

import numpy as np

from reflect_ros.doctor.readings import paired_images
from reflect_ros.doctor.sample import CheckResult, Level, Sample
from reflect_ros.messages.audio import AudioStream
from reflect_ros.messages.topics import AUDIO_ROLES, Role
from reflect_ros.model.errors import DamagedDataError, InputError
from reflect_ros.model.files.yaml_file import one_line
from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.robot.sensing import JointFinder

LEAST_DEPTH_COVERAGE = 0.3
MUTED_DBFS = -90.0
MOST_CLIPPED = 0.01


def check_camera(sample: Sample, settings: Settings) -> Iterator[CheckResult]:
    topics = [sample.topics(role) for role in (Role.COLOR, Role.DEPTH, Role.COLOR_INFO)]
    if not all(found and sample.received[found[0]] for found in topics):
        return
    (color,), (depth,), _ = topics
    try:
        camera, pairs = paired_images(sample, settings)
        frame = camera.decode(pairs[-1]) if pairs else None
    except (DamagedDataError, InputError) as error:
        yield _undecodable(f"{color} and {depth}", error)
        return
    if frame is None:
        text = f"Its stamps are {camera.pairing.offset:.3f} s from those of {color}."
        yield CheckResult(Level.ERROR, depth, text, "Turn on the driver's stream synchronisation.")
        return
    yield _check_depth(depth, frame, camera.is_aligned(pairs[-1]))
    optical = pairs[-1].color.header.frame_id
    if frame.pose is None:
        text = "No transform joins it to base, base_link or tool0, so the arm cannot be masked."
        fix = "Publish the hand-eye calibration on /tf_static, or set camera.pose."
        yield CheckResult(Level.WARNING, optical, text, fix)
    else:
        place = ", ".join(f"{value:.2f}" for value in frame.pose[:3, 3])
        yield CheckResult(
            Level.OK, optical, f"at ({place}) in {'tool0' if frame.on_wrist else 'base'}"
        )


def _check_depth(topic: str, frame: RgbdFrame, is_aligned: bool) -> CheckResult:
    readings = frame.depth[frame.depth > 0]
    if (coverage := readings.size / frame.depth.size) < LEAST_DEPTH_COVERAGE:
        text = f"Only {coverage:.0%} of the image has a depth."
        fix = "Uncover the camera, turn its projector on, or move it beyond its minimum range."
        return CheckResult(Level.ERROR, topic, text, fix)
    typical = float(np.median(readings))
    if not is_aligned:
        text = "Depth is not aligned to colour; registering it here costs CPU time."
        return CheckResult(Level.WARNING, topic, text, "Turn on the driver's depth alignment.")
    return CheckResult(Level.OK, topic, f"aligned to colour, median depth {typical:.2f} m")


def check_joints(sample: Sample, settings: Settings) -> Iterator[CheckResult]:
    names = {name for _, each in sample.in_order(Role.JOINTS) for name in each.message.name}
    if not names:
        return
    robot, topic = settings.robot, ", ".join(sample.topics(Role.JOINTS))
    finder = JointFinder((*ARM_JOINTS, robot.gripper_joint), robot.tf_prefix)
    found, listing = finder.find(dict.fromkeys(names, 0.0)), ", ".join(sorted(names))
    if missing := [joint for joint in ARM_JOINTS if joint not in found]:
        text = f"It lacks {', '.join(missing)}; it has {listing}."
        yield CheckResult(
            Level.ERROR, topic, text, "Set topics.joints, or correct robot.tf_prefix."
        )
    elif robot.gripper_joint not in found:
        text = f"It lacks {robot.gripper_joint}, so grasps go unnoticed; it has {listing}."
        yield CheckResult(Level.WARNING, topic, text, "Set robot.gripper_joint.")
    else:
        yield CheckResult(Level.OK, topic, "has the six arm joints and the gripper's")


def check_microphone(sample: Sample, _: Settings) -> Iterator[CheckResult]:
    if not sample.in_order(Role.AUDIO):
        return
    (topic,), stream = sample.topics(Role.AUDIO), AudioStream()
    try:
        messages = sample.in_order(*AUDIO_ROLES)
        chunks = [c for role, each in messages for c in stream.add(role, each.message, each.stamp)]
    except (DamagedDataError, InputError) as error:
        yield _undecodable(topic, error)
        return
    if not chunks:
        yield CheckResult(
            Level.ERROR, topic, "It cannot be decoded.", "Publish its audio_info too."
        )
        return
    samples = np.concatenate([chunk.samples.ravel() for chunk in chunks])
    level = 20 * np.log10(max(float(samples.std()), 1e-6))
    if level < MUTED_DBFS:
        yield CheckResult(
            Level.WARNING, topic, "It is silent.", "Unmute it, or launch with device:=NAME."
        )
    elif np.mean(np.abs(samples) > 0.99) > MOST_CLIPPED:
        yield CheckResult(Level.WARNING, topic, "It is clipping.", "Lower the microphone's gain.")
    else:
        yield CheckResult(Level.OK, topic, f"level {level:.0f} dBFS")


def _undecodable(subject: str, error: Exception) -> CheckResult:
    problem, _, fix = one_line(error).partition("; ")
    return CheckResult(Level.ERROR, subject, problem, fix or "Check the driver's settings.")
