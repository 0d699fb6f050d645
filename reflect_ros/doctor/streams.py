"""Checks that each topic is there, flows, and shares a clock with the rest."""

from collections.abc import Iterator

from reflect_ros.doctor.sample import CheckResult, Level, Received, Sample
from reflect_ros.messages.topics import OCCASIONAL, Role
from reflect_ros.model.settings import Settings
from reflect_ros.robot.ur5e import SKEW

SLOWEST_CAMERA = 2.0
MISSING = {
    Role.COLOR: (Level.ERROR, "Start the camera driver."),
    Role.DEPTH: (Level.ERROR, "Turn on the camera's depth stream."),
    Role.COLOR_INFO: (Level.ERROR, "Publish the colour camera's camera_info."),
    Role.JOINTS: (Level.WARNING, "Start the UR driver, or launch with robot_ip."),
    Role.WRENCH: (Level.WARNING, "Start force_torque_sensor_broadcaster to notice collisions."),
    Role.SAFETY_MODE: (Level.WARNING, "Start io_and_status_controller to notice safety stops."),
    Role.AUDIO: (Level.WARNING, "Launch with microphone:=true to hear drops and appliances."),
}


def check_streams(sample: Sample, settings: Settings) -> Iterator[CheckResult]:
    for role, (level, fix) in MISSING.items():
        if sample.topics(role):
            continue
        if chosen := getattr(settings.topics, role):
            yield CheckResult(
                Level.ERROR, chosen, f"No such {role} topic.", f"Correct topics.{role}."
            )
        elif not any(finding.subject == "topics" for finding in sample.findings):
            fix = f"{fix} If it has an unusual name, set topics.{role}."
            yield CheckResult(level, f"topics.{role}", f"No {role} topic was found.", fix)
    for topic, role in sample.roles.items():
        if role is not Role.TASK:
            yield _check_flow(topic, role, sample.received[topic], sample.offers.get(topic, ""))


def _check_flow(topic: str, role: Role, received: list[Received], offer: str) -> CheckResult:
    qos = f" ({offer})" if offer else ""
    transport_fix = (
        "Make the publisher reliable, or start it with FASTDDS_DEFAULT_PROFILES_FILE (on Jazzy, "
        "FASTRTPS_DEFAULT_PROFILES_FILE) set to this package's config/fastdds.xml."
    )
    is_lossy = role in (Role.COLOR, Role.DEPTH) and "best effort" in offer
    if not received:
        fix = transport_fix if is_lossy else "Check that its driver is running and connected."
        level, _ = MISSING.get(role, (Level.WARNING, ""))
        return CheckResult(level, topic, f"It has a publisher{qos}, but nothing came.", fix)
    if role in OCCASIONAL:
        return CheckResult(Level.OK, topic, f"{role}{qos}")
    # The quickest delivery shows the clocks. The others may have queued, in the doctor too.
    if abs(skew := max(each.stamp - each.time for each in received)) > SKEW:
        text = f"Its stamps are {abs(skew):.2f} s {'ahead of' if skew > 0 else 'behind'} receipt."
        fix = "Synchronise the computers' clocks with chrony, and stamp in system time."
        return CheckResult(Level.ERROR if offer else Level.WARNING, topic, text, fix)
    rate = (len(received) - 1) / max(received[-1].time - received[0].time, 1e-3)
    text = f"{role} at {rate:.0f} Hz{qos}"
    if role in (Role.COLOR, Role.DEPTH) and rate < SLOWEST_CAMERA:
        fix = transport_fix if is_lossy else "Raise the frame rate to 3 Hz or more."
        return CheckResult(Level.WARNING, topic, f"Only {rate:.1f} images a second{qos}.", fix)
    return CheckResult(Level.OK, topic, text)
