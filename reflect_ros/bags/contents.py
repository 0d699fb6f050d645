"""Opens a bag and says which topic carries what. Light enough to refuse a bag at once."""

from pathlib import Path

from reflect_ros.bags.storage import Storage
from reflect_ros.messages.topics import Role, find_topics
from reflect_ros.model.errors import InputError
from reflect_ros.model.settings.graph import TopicSettings

NEEDED = {Role.DEPTH: "depth images", Role.COLOR: "colour images", Role.COLOR_INFO: "camera info"}


class Contents:
    def __init__(self, path: Path, settings: TopicSettings) -> None:
        self.path = path
        self.storage = Storage(path)
        try:
            self.roles = find_topics(self.storage.types, settings)
            self._check(settings)
        except InputError as error:
            self.storage.close()
            raise InputError(f"{path}: {error}") from error

    def topics(self, *roles: Role) -> list[str]:
        return [topic for topic, role in self.roles.items() if role in roles]

    def _check(self, settings: TopicSettings) -> None:
        for role, topic in settings:
            if topic and role not in self.roles.values():
                raise InputError(f"topics.{role} is {topic}, but the bag has no such {role} topic")
        for role, description in NEEDED.items():
            if role not in self.roles.values():
                topics = ", ".join(sorted(self.storage.types))
                raise InputError(f"no {description} (its topics: {topics})")
