"""In: a `Request`. Out: the answer of the embedded model or of an OpenAI-compatible server."""
