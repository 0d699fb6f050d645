builtin_interfaces/Time stamp
SceneObject[] objects
Relation[] relations
string grip      # unknown, empty or holding
string held
string frame
bool inspected   # From the full detection pass at the start of a task or the end of a step
string[] limits
uint8[] picture  # A small JPEG, on the graphs that may become keyframes
SenseFault[] sense_faults  # The senses that do not count at present
string unchecked           # Why the camera and the arm have not been checked against each other
