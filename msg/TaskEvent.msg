# The start or end of a task or of one of its steps.
string TASK_START="task_start"
string TASK_RESUME="task_resume"
string STEP_START="step_start"
string STEP_END="step_end"
string TASK_END="task_end"

builtin_interfaces/Time stamp  # Zero means now
string mark
Task task     # With task_start and task_resume
string step   # With step_start
string error  # With step_end and task_end: why the executive gave up, if it did
string error_code  # With error, optional: a code of ExecuteSkill, such as safety_stop
string task_id     # Optional: the same on every mark of one task, and on no other
