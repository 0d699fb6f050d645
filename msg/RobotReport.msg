# The robot's state, and the events since the last report. What is unknown is empty.
builtin_interfaces/Time stamp
float64[] joints      # Shoulder pan to wrist 3
float64[] tool_pose   # x, y, z, qx, qy, qz, qw in base
float64[<=1] opening  # 0 is shut, 1 wide open
float64[<=1] force
string grip           # unknown, empty or holding
RobotEvent[] events
SenseFault[] sense_faults
