"""The LLM's states for objects that are not in the library."""

from dataclasses import replace

from reasoning.scripted_server import says

from reflect_ros.model.scene import Target


def test_states_are_proposed_once_and_only_for_unlisted_objects(server):
    reasoner = server.reasoner(says('{"valve": "closed or open", "brick": "none"}'))
    given = (Target("valve", "brass valve"), Target("brick", "brick"), Target("apple", "apple"))
    expected = (replace(given[0], states=(("closed", "open"),)), *given[1:])
    assert reasoner.propose_states(given) == reasoner.propose_states(given) == expected
    assert len(server.requests) == 1
