import json

import cv2
import numpy as np
import pytest

from reflect_ros.model.errors import InputError
from reflect_ros.pipeline.teaching_examples import from_folder


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "objects").mkdir()
    cv2.imwrite(str(tmp_path / "objects" / "a.png"), np.zeros((100, 200, 3), np.uint8))
    return tmp_path / "objects" / "a.json"


def test_a_file_as_labelme_saves_it_has_the_picture_inside_and_may_have_circles(labels, tmp_path):
    shapes = [
        {"label": "gear", "shape_type": "circle", "points": [[100, 50], [112, 66]]},
        {"label": "pin", "shape_type": "polygon", "points": [[20, 10], [60, 30], [40, 50]]},
    ]
    labels.write_text(json.dumps({"shapes": shapes, "imageData": "A" * 2_000_000}, indent="\t"))
    ((_, boxes),) = from_folder(tmp_path).objects
    assert boxes == [("gear", [0.4, 0.3, 0.6, 0.7]), ("pin", [0.1, 0.1, 0.3, 0.5])]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("{", "not valid JSON"), ('{"shapes": [{"label": "a", "points": []}]}', "shapes.1.points")],
)
def test_unusable_labels_are_refused_by_name(labels, tmp_path, text, complaint):
    labels.write_text(text)
    with pytest.raises(InputError, match=f"a.json: {complaint}"):
        from_folder(tmp_path)
