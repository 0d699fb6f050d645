"""Joint states and a task file in; the start and end of each step out."""
