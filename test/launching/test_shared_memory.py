import re
import subprocess
import sys
from pathlib import Path

from reflect_ros.launching.shared_memory import SEGMENT, SHARED_MEMORY, free_dead_segments

PARTICIPANT = """
from reflect_ros.nodes.support.background_node import BackgroundNode
guest = BackgroundNode("doomed")
print(flush=True)
input()
"""


def test_a_killed_process_loses_its_segment_and_a_live_one_keeps_it():
    command, pipe = [sys.executable, "-P", "-c", PARTICIPANT], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as process:
        process.stdout.readline()
        held = (link.readlink().name for link in Path(f"/proc/{process.pid}/fd").iterdir())
        (name,) = {re.sub("_el$", "", name) for name in held if SEGMENT.match(name)}
        free_dead_segments()
        assert (SHARED_MEMORY / name).exists()
        process.kill()
    free_dead_segments()
    assert not list(SHARED_MEMORY.glob(f"{name}*"))


def test_a_segment_whose_lock_has_gone_is_freed_and_nothing_else_is(tmp_path):
    others = {"fastdds_port7411", "fastdds_port7411_el", "fast_notes", "0123456789abcdef"}
    for name in (*others, "fastrtps_0123456789abcdef"):
        (tmp_path / name).touch()
    free_dead_segments(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == others
