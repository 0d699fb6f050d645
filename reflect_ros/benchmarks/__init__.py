"""`reflect bench`, one module a benchmark."""
