"""Keep the values that a job's watched cells show, in any language, within the limits of a report."""

import msgspec

from ..answers.values import Data, Figure, Other, SeenValue
from ..sandbox.channel import MAX_SEEN, SEEN_SIZE, message
from ..sandbox.child import Recorder


class SeenValues:
    def __init__(self, record: Recorder) -> None:
        self.record, self.room = record, SEEN_SIZE

    @property
    def place(self) -> str:
        """That of the running cell, if it is watched."""
        job, step = self.record.job, self.record.step
        return job.cells[step].place if job.cells[step].place in job.watched else ""

    def keep(self, value: Data | Figure, code: str) -> None:
        seen, one = self.record.report.seen, SeenValue(self.place, message(code), value)
        size = len(msgspec.msgpack.encode(one))
        if one.place and not isinstance(value, Other) and len(seen) < MAX_SEEN and size <= self.room // 4:
            seen.append(one)
            self.room -= size
