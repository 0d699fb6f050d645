import pytest
from perception.rendered_table import RED, lamp_crop

from reflect_ros.model.errors import InputError
from reflect_ros.perception.teaching import teach_states


@pytest.mark.parametrize(
    ("name", "complaint"), [("lamp", "two states"), ("../lamp", "cannot be a name")]
)
def test_unusable_examples_write_nothing(name, complaint, tmp_path):
    with pytest.raises(InputError, match=complaint):
        teach_states([(name, "on", lamp_crop(RED, 0))], tmp_path / "taught")
    assert not list(tmp_path.iterdir())
