"""In: a `Summary` of a task. Out: a `Diagnosis` with a verdict, cause, explanation and correction.

`reasoner.Reasoner` runs the stages. Each imports only those before it, through their facades:
`domain`, `language`, `replay`, `diagnosis`, `correction`, `llm`.
"""
