"""One module for each question that the default method asks. Each makes at most one LLM call."""
