"""YAML files that users write, checked against a pydantic model."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node

from reflect_ros.model.errors import InputError

ModelT = TypeVar("ModelT", bound=BaseModel)
MOST_BYTES, DEEPEST = 200_000, 20


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a file. YAML 1.2 keeps `on` and `01:05` as text and refuses repeated keys."""
    try:
        content = _load(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise InputError(f"{path}: line {line}: {one_line(error.problem)}") from error
    except InputError:
        raise
    except Exception as error:  # A tag that does not fit its value raises whatever Python does.
        raise InputError(f"{path}: not valid YAML: {one_line(error)}") from error
    if not isinstance(content, dict | None):
        raise InputError(f"{path}: expected lines of the form `name: value`")
    return content or {}


def _load(path: Path) -> Any:
    with path.open("rb") as file:
        text = file.read(MOST_BYTES + 1)
    if len(text) > MOST_BYTES:
        raise InputError(f"{path}: larger than {MOST_BYTES // 1000} kB")
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = DEEPEST
    document = yaml.compose(text.replace(":\xa0".encode(), b": "))  # As pasted from a web page.
    if next(islice(_nodes(document), MOST_BYTES, None), None):
        raise InputError(f"{path}: its aliases expand to more than {MOST_BYTES} values")
    return document and yaml.constructor.construct_document(document)


def _nodes(root: Node | None) -> Iterator[Node]:
    """Each value, as often as aliases repeat it."""
    waiting = [iter([root] if root else [])]
    while waiting:
        if (node := next(waiting[-1], None)) is None:
            waiting.pop()
            continue
        yield node
        if isinstance(node.value, list):
            is_mapping = isinstance(node, MappingNode)
            waiting.append(chain.from_iterable(node.value) if is_mapping else iter(node.value))


def validate(model: type[ModelT], content: object, source: Path | str) -> ModelT:
    """`content` as a `model`, or an error that names the first field at fault."""
    folder = source.resolve().parent if isinstance(source, Path) else Path.cwd()
    try:
        return model.model_validate(content, context={"folder": folder})
    except ValidationError as error:
        # A misspelt name also shows as a missing one; the misspelling is the better clue.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        name = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        reason = "unknown name" if problem["type"] == "extra_forbidden" else problem["msg"]
        parts = (str(source), name, reason.removeprefix("Value error, "))
        raise InputError(": ".join(filter(None, parts))) from error


def one_line(text: object) -> str:
    return " ".join(str(text).split())
