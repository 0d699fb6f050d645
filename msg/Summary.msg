Task task
builtin_interfaces/Time stamp  # The task's start
float64 duration
Keyframe[] keyframes
Subgoal[] subgoals
SceneGraph[<=1] final_scene
uint32 first_step  # Above 1 for a correction: earlier steps are history
bool finished
string error
string[] limits
Touch[] touch
SenseFault[] sense_faults
string error_code
string task_id
