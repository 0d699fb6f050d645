# A step as it was run, with the scene at its end.
uint32 step
string action
float64 start  # Seconds from the task's start
float64 end
SceneGraph[<=1] scene  # Empty when the end of the step was not seen
string caption
string error
string error_code
