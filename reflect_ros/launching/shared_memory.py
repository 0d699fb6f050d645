"""Frees what killed nodes leave in shared memory: 64 MB each, which Fast DDS never frees."""

import fcntl
import re
from contextlib import suppress
from pathlib import Path

SHARED_MEMORY = Path("/dev/shm")
SEGMENT = re.compile(r"fast(dds|rtps)_[0-9a-f]{16}")


def free_dead_segments(folder: Path = SHARED_MEMORY) -> None:
    """A process locks `<segment>_el` before it makes the segment, and for as long as it lives."""
    for segment in folder.glob("fast*"):
        if SEGMENT.fullmatch(segment.name):
            lock = segment.with_name(f"{segment.name}_el")
            with suppress(OSError):  # It is locked, or another user's.
                # A peer that finds the lock free removes the lock, and leaves the segment.
                with suppress(FileNotFoundError), lock.open() as file:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                segment.unlink()
                lock.unlink()
