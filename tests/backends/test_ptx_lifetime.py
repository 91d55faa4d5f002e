"""A module that dies in a cycle, as one in a traceback does, still has its context."""

import gc

from pragmacc.backends import optimizer, ptx_writer


def test_the_context_outlives_the_module(monkeypatch):
    module = optimizer.parse("", ptx_writer.machine_for(78))
    kind, context_was_closed = type(module), []
    monkeypatch.setattr(
        kind, "_dispose", lambda self: context_was_closed.append(self._context.closed)
    )
    module.itself = module
    del module
    gc.collect()
    assert context_was_closed and not any(context_was_closed)
