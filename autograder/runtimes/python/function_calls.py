"""Call the student's functions on the job's hidden arguments, each call as a step of its own."""

from collections.abc import Callable, Mapping
from operator import is_
from typing import Any

from ...answers.calls import call, reach, takes
from ...answers.values import CallOutcome, Calls, Stopped
from ...sandbox.jobs import Job


class Caller:
    def __init__(
        self, job: Job, skipped: Mapping[int, str], namespace: dict[str, Any], begin: Callable[[int], None]
    ) -> None:
        self.job, self.skipped, self.namespace, self.begin = job, skipped, namespace, begin
        self.last: dict[str, tuple[list[Any], Calls]] = {}

    def results(self, name: str, final: bool) -> Calls:
        """A function is called again only if it, or a variable that it uses, has been assigned since."""
        function = self.namespace[name]
        now, (before, results) = reach(function, self.namespace), self.last.get(name, ([], Calls([])))
        if len(now) != len(before) or not all(map(is_, now, before)):
            results = Calls(self._outcomes(name, function, final))
            self.last[name] = now, results
        return results

    def _outcomes(self, name: str, function: Callable[..., Any], final: bool) -> list[CallOutcome]:
        outcomes: list[CallOutcome] = []
        for step, request in self.job.call_steps(final).items():
            if request.function != name or not takes(function, len(request.arguments)):
                continue
            if step in self.skipped:
                outcomes.append(Stopped(self.skipped[step]))
            else:
                self.begin(step)
                outcomes.append(call(function, request.arguments, request.forbidden))
        return outcomes
