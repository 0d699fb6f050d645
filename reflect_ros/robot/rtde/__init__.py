"""The child processes that run ur_rtde, and the function that starts them.

This file imports nothing: each process must start quickly, and without NumPy and its threads.
"""
