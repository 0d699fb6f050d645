"""A connection to a device, kept up by a thread of its own."""

from abc import ABC, abstractmethod
from threading import Event, Thread
from typing import Self

FIRST_RETRY, SLOWEST_RETRY = 0.25, 4.0
"""Seconds before connecting again. The wait doubles with each failure in a row."""


class Reconnecting(ABC):
    """Connected within a `with` block, or between `start` and `close`."""

    def __init__(self, device: str) -> None:
        self._device = device
        self.problem = device
        """The device and why nothing is arriving from it; empty while readings are."""
        self._closing = Event()
        self._thread = Thread(target=self._keep_connected, name=device, daemon=True)

    def start(self) -> Self:
        self._thread.start()
        return self

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _read(self) -> None:
        """Connects, and reads until `_closing` is set or it raises OSError. Clears `problem`."""

    def _keep_connected(self) -> None:
        delay = 0.0
        while not self._closing.wait(delay):
            try:
                self._read()
            except OSError as error:
                delay = min(max(2 * delay if self.problem else 0, FIRST_RETRY), SLOWEST_RETRY)
                self.problem = f"{self._device}: {error}"
