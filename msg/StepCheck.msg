builtin_interfaces/Time stamp  # The end of the step
uint32 step
string action
string verdict                 # success, failure or unknown
string reason
string task_id
