# A sense that disagrees with the others, and so does not count.
builtin_interfaces/Time stamp  # Since when
string sense                   # camera, arm position or gripper
string cause
string fix
bool repaired                  # A repair makes it agree, so it counts; the arm still does not move
