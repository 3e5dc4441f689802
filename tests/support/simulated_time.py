"""An event loop whose sleeps take no time."""

import asyncio
import selectors


class _SkippingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task is waiting, and nothing will wake one"
        self.now += timeout
        return []


class _SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.selector = _SkippingSelector()
        super().__init__(self.selector)

    def time(self):
        return self.selector.now


def simulated(work):
    with asyncio.Runner(loop_factory=_SimulatedLoop) as runner:
        return runner.run(work)
