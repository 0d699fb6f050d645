"""A rosbag2 in; readings and task marks, in the order of their stamps, out. Also writes bags."""
