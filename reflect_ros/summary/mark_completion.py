"""Completes the marks of publishers that give no task identity."""

from dataclasses import replace

from reflect_ros.model.task import Mark, TaskEvent, leading_code


class MarkCompleter:
    """A mark without an identity is the latest task's, unless a task without one is still open."""

    def __init__(self) -> None:
        self._latest = ""
        self._is_open = self._anonymous_is_open = False

    def completed(self, event: TaskEvent) -> TaskEvent:
        if not event.task_id:
            event = replace(event, error_code=event.error_code or leading_code(event.error))
        if event.mark is Mark.TASK_START:
            overlaps = self._is_open and self._anonymous_is_open
            self._anonymous_is_open = overlaps or not event.task_id
            self._latest, self._is_open = event.task_id, True
            return event
        is_end = event.mark is Mark.TASK_END
        if not event.task_id and self._anonymous_is_open:
            self._anonymous_is_open = not is_end
        elif not event.task_id and (self._is_open or event.mark is Mark.TASK_RESUME):
            event = replace(event, task_id=self._latest)
        if event.task_id == self._latest and (is_end or event.mark is Mark.TASK_RESUME):
            self._is_open = not is_end
        return event
