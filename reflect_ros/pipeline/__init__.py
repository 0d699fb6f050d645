"""The core stages assembled, without ROS, for the nodes and for offline runs alike."""
