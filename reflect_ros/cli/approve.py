"""`reflect approve`."""

import os
from typing import Annotated

import typer

from reflect_ros.cli.terminal import console, show_steps
from reflect_ros.model.diagnosis import CorrectionState

QUESTIONS = {
    CorrectionState.PROPOSED: "The robot will move. Carry it out?",
    CorrectionState.WAITING: "Has that been done, and is everyone clear of the arm?",
}


def run(
    plan_id: Annotated[
        str | None, typer.Argument(help="Approve this plan without being asked.")
    ] = None,
) -> None:
    """Show the correction on offer and, if you agree, let the robot carry it out."""
    from reflect_ros.launching.confinement import confinement
    from reflect_ros.messages.channels import CORRECTION
    from reflect_ros.nodes.support import DISCOVERY, BackgroundNode

    os.environ.update(confined := confinement())
    wanted = f"a correction; none is on offer{' on this computer' if confined else ''}"
    with BackgroundNode("approve") as background:
        offers = background.collect(CORRECTION)
        plan = background.wait_for(lambda: offers, DISCOVERY, wanted)[-1]
        console.print(f"Plan {plan.plan_id} is {plan.state}. {plan.reason}")
        show_steps(plan.steps)
        # A lapsed plan never runs. Approving it only starts replanning, so there is no question.
        if plan_id is None and plan.state is not CorrectionState.LAPSED:
            # A running plan may be waiting a moment later. It would then take this approval as
            # a person's confirmation that their step is done.
            if plan.state not in QUESTIONS:
                raise typer.Exit(1)
            typer.confirm(f"\n{QUESTIONS[plan.state]}", abort=True)
        accepted, message = background.approve(plan_id or plan.plan_id)
    console.print(message)
    raise typer.Exit(0 if accepted else 1)
