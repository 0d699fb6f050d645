"""Stored episodes and task files: what is kept on disk, and how it is read back."""
