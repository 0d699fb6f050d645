"""The simulated cell: a UR5e in a small kitchen, on MuJoCo.

A scenario and a seed go in; sensor readings and task marks come out, and the arm takes commands.
This file imports nothing of it, since MuJoCo is an extra.
"""

import os
import sys

os.environ.setdefault("MUJOCO_GL", "egl")  # Renders with no display; MuJoCo reads it on import.
# torch imports triton if it can, and triton's own LLVM crashes a process in which Mesa has drawn.
sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
