"""Many texts on an executor: in order, a few batches at a time, with the parser sent only once.

An executor cannot be told to set up its workers. So a batch names its parser by a key, and a worker
that does not know the key yet, such as one that has replaced a dead one, asks for the parser.
"""

import os
import threading
import uuid
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import Any
from weakref import WeakValueDictionary

from modelcc.errors import Error

_BATCH_TEXTS, _BATCH_CHARACTERS = 64, 8192
_KEPT_BY_A_WORKER = 4


class _Job:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work = work


_own: "WeakValueDictionary[str, _Job]" = WeakValueDictionary()  # For threads and forked workers.
_received: OrderedDict[str, _Job] = OrderedDict()
_lock = threading.Lock()


def _result(work: Callable[[Any], Any], text: Any) -> Any:
    try:
        return work(text)
    except Error as error:
        return error.with_traceback(None)


def _run(key: str, texts: list[Any], job: _Job | None = None) -> list[Any] | None:
    with _lock:
        job = _own.get(key) or _received.get(key) or job
        if job is not None and key not in _own:
            _received[key] = job
            _received.move_to_end(key)
            if len(_received) > _KEPT_BY_A_WORKER:
                _received.popitem(last=False)
    return None if job is None else [_result(job.work, text) for text in texts]


def _batches(texts: Iterable[Any], size_of: Callable[[Any], int]) -> Iterator[list[Any]]:
    """The first are small, so that a few texts are spread over the workers too."""
    batch, size, most = list[Any](), 0, 1.0
    for text in texts:
        batch.append(text)
        size += size_of(text)
        if len(batch) >= most or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size, most = [], 0, min(most * 1.25, _BATCH_TEXTS)
    yield from [batch] if batch else []


def mapped(
    work: Callable[[Any], Any],
    texts: Iterable[Any],
    executor: Executor | None,
    size_of: Callable[[Any], int] = len,
) -> Iterator[Any]:
    """Each text's result, or its `Error`."""
    if executor is None:
        yield from (_result(work, text) for text in texts)
        return
    key = uuid.uuid4().hex
    job = _own[key] = _Job(work)
    most = 4 * max(getattr(executor, "_max_workers", 0), os.cpu_count() or 1)
    running: deque[tuple[list[Any], Future[Any]]] = deque()

    def oldest() -> list[Any]:
        running[0][1].exception()
        for index, (batch, future) in enumerate(list(running)):
            if future.done() and not future.exception() and future.result() is None:
                running[index] = batch, executor.submit(_run, key, batch, job)
        return running.popleft()[1].result()  # type: ignore[no-any-return]

    try:
        for batch in _batches(texts, size_of):
            running.append((batch, executor.submit(_run, key, batch)))
            if len(running) >= most:
                yield from oldest()
        while running:
            yield from oldest()
    finally:
        for _, future in running:
            future.cancel()
