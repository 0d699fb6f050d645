"""The graph as a description for `ros2 launch`."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, LogInfo, OpaqueFunction, Shutdown

from reflect_ros.launching.confinement import CONFINED
from reflect_ros.launching.graph import LAUNCHES, RESPAWN_DELAY, describe


def launch_description(name: str) -> LaunchDescription:
    fields = LAUNCHES[name].model_fields

    def start(context: LaunchContext) -> list[Action]:
        arguments = {argument: context.launch_configurations[argument] for argument in fields}
        processes = describe(name, arguments)
        notice = [LogInfo(msg=CONFINED)] if any(each.confinement for each in processes) else []
        return notice + [
            ExecuteProcess(
                cmd=process.command,
                name=process.name,
                output="screen",
                additional_env=process.environment(),
                respawn=process.on_exit == "respawn",
                respawn_delay=RESPAWN_DELAY,
                on_exit=Shutdown() if process.on_exit == "shutdown" else None,
            )
            for process in processes
        ]

    declarations = [
        DeclareLaunchArgument(
            argument,
            default_value=None if field.is_required() else str(field.default),
            description=field.description,
        )
        for argument, field in fields.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=start)])
