"""Teaches the cell as a user would, from a few labelled pictures and sounds.

`python -m reflect_ros.sim.teaching config` rewrites config/sim.yaml and config/sim_taught/.
"""
