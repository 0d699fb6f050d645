"""`reflect bench speed`: each part times one interface, beside a baseline from the same run."""
