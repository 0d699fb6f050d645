"""Everything behind `reflect bench`. It is imported only when that command is run.

Each benchmark is a folder, whose `__init__.py` holds its command and imports the rest late.
"""
