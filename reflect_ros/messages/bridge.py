"""cv_bridge and sensor_msgs_py where ROS 2 has them; the pip build of ROS 2 has neither."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reflect_ros.messages.values import installed_class
from reflect_ros.model.errors import DamagedDataError, decoding

CLOUD_POINT = np.dtype([("x", "<f4"), ("y", "<f4"), ("z", "<f4"), ("rgb", "<f4")])


def _cloud_fields() -> list[Any]:
    field = installed_class("sensor_msgs/msg/PointField")
    return [
        field(name=name, offset=4 * index, datatype=field.FLOAT32, count=1)
        for index, name in enumerate(CLOUD_POINT.names or ())
    ]


try:
    from cv_bridge import CvBridge
    from sensor_msgs_py.point_cloud2 import create_cloud

    def image_to_array(message: Any, encoding: str | None = None) -> NDArray[Any]:
        with decoding("the image", "cv_bridge"):
            return CvBridge().imgmsg_to_cv2(message, encoding or "passthrough")

    def rgb_to_image(rgb: NDArray[np.uint8], header: Any) -> Any:
        return CvBridge().cv2_to_imgmsg(rgb, "rgb8", header)

    def points_to_cloud(points: NDArray[np.void], header: Any) -> Any:
        return create_cloud(header, _cloud_fields(), points)

except ImportError:
    from rosbags.image.image import convert_color, to_cvtype

    def image_to_array(message: Any, encoding: str | None = None) -> NDArray[Any]:
        # rosbags-image's own reader ignores `step`, and so shears images with padded rows.
        with decoding(f"an image in {message.encoding}", "rosbags"):
            *_, element, channels = to_cvtype(message.encoding)
        dtype = np.dtype(element).newbyteorder(">" if message.is_bigendian else "<")
        row, spare = divmod(len(message.data), message.height * dtype.itemsize)
        if spare or not 0 < message.width * channels <= row:
            raise DamagedDataError("the image's data does not fit its size")
        rows = np.frombuffer(message.data, dtype).reshape(message.height, -1)
        pixels = rows[:, : message.width * channels].reshape(len(rows), message.width, channels)
        image = (pixels[..., 0] if channels == 1 else pixels).astype(element, copy=False)
        with decoding(f"an image in {message.encoding}", "rosbags"):
            return convert_color(image, message.encoding, encoding or message.encoding)

    def rgb_to_image(rgb: NDArray[np.uint8], header: Any) -> Any:
        height, width, _ = rgb.shape
        return installed_class("sensor_msgs/msg/Image")(
            header=header,
            height=height,
            width=width,
            encoding="rgb8",
            step=width * 3,
            data=array("B", rgb.tobytes()),
        )

    def points_to_cloud(points: NDArray[np.void], header: Any) -> Any:
        return installed_class("sensor_msgs/msg/PointCloud2")(
            header=header,
            height=1,
            width=len(points),
            fields=_cloud_fields(),
            point_step=points.itemsize,
            row_step=points.nbytes,
            data=array("B", points.tobytes()),
        )
