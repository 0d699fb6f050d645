"""What keeps the source easy to find one's way in. import-linter holds the order of its stages."""

import ast
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "reflect_ros"
GENERATED = {"msg", "srv", "action"}
MODULES = [
    path
    for path in PACKAGE.rglob("*.py")
    if path.name != "__init__.py" and path.relative_to(PACKAGE).parts[0] not in GENERATED
]


def more_than(most, items):
    return [item for item, count in Counter(items).items() if count > most]


def test_no_folder_holds_more_than_16_modules():
    assert more_than(16, (path.parent for path in MODULES)) == []


def test_no_file_name_is_used_more_than_twice():
    assert more_than(2, (path.name for path in MODULES)) == []


def test_no_class_name_is_used_twice():
    statements = (each for path in MODULES for each in ast.parse(path.read_text()).body)
    assert more_than(1, (each.name for each in statements if isinstance(each, ast.ClassDef))) == []
