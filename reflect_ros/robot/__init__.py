"""The robot: `sensing` turns its readings into events, and `skills` move any `arm.Arm`.

`ur5e` is that interface on the real arm, through the child processes in `rtde`.
"""
