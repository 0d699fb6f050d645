"""Which objects a phrase can mean."""

import pytest

from reflect_ros.reasoning.domain.library import load_library
from reflect_ros.reasoning.domain.names import Names

LIBRARY = load_library()


def test_a_phrase_means_only_what_it_describes():
    names = Names(LIBRARY, ["left burner", "right burner", "red apple", "tv stand", "slot 3"])
    assert names.meanings("burner") == ["left burner", "right burner"]
    assert names.meanings("left burner") == ["left burner"]
    assert names.meanings("fruit") == names.meanings("apple") == ["red apple"]
    assert names.meanings("tv") == names.meanings("slot 4") == names.meanings("green apple") == []


@pytest.mark.parametrize(
    ("seen", "planned", "meant"),
    [
        ("milk carton", ["milk"], "milk carton"),
        ("bookshelf", ["shelf"], "bookshelf"),
        ("trash can", ["bin"], "trash can"),
        ("trash can", ["trash"], "trash can"),
        ("knife", ["knives"], "knife"),
        ("pill bottle", ["pill", "bottle"], "pill"),
        ("bolt box", ["bolt"], "bolt"),
        ("pineapple", ["apple"], "apple"),
        ("cupboard", ["board"], "board"),
    ],
)
def test_a_plan_may_use_an_everyday_name_for_what_is_seen(seen, planned, meant):
    names = Names(LIBRARY, [seen])
    names.learn_task(planned, planned[:1], loads=["milk carton", "pill bottle", "pineapple"])
    assert names.meanings(planned[0]) == [meant]
