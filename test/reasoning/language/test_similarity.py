"""Matching steps to skills by embedding."""

from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.domain.library import load_library
from reflect_ros.reasoning.domain.names import Names
from reflect_ros.reasoning.language.similarity import Embedder

LIBRARY = load_library()


def test_the_embedding_never_swaps_opposites_or_objects():
    embedder = Embedder(Settings().reasoning.embedding_model, LIBRARY)
    names = Names(LIBRARY, ["left burner", "part", "bin"])

    def calls(step):
        return [(action.name, *action.args) for action, _ in embedder.resembling(step, names)]

    assert calls("toss the part into the bin")[0] == ("put_in", "part", "bin")
    assert calls("flick the left burner off")[0] == ("toggle_off", "left burner")
    assert ("toggle_on", "left burner") not in calls("flick the left burner off")
    assert calls("flick the right burner off") == []
