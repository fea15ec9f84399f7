"""Parses a large tree in several processes.

They are plain child processes and not a `multiprocessing` pool, which a daemonic worker may not start and which
imports the caller's main module. Each ends when its input closes, so none outlives a parent that is killed.
"""

import contextlib
import logging
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from msgspec import msgpack

from repojudge.source.syntax.parse import Job, Parsed, parse

CHARS_PER_PROCESS = 750_000
"""Less text than this is parsed sooner than a process starts."""
MOST_PROCESSES = 8
LENGTH_BYTES = 8

log = logging.getLogger(__name__)


def parse_all(jobs: Sequence[Job]) -> list[Parsed]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(cores, MOST_PROCESSES, sum(len(job.text) for job in jobs) // CHARS_PER_PROCESS)
    done: dict[str, Parsed] = {}
    if processes > 1:
        waiting: SimpleQueue[Job] = SimpleQueue()
        for job in sorted(jobs, key=lambda job: -len(job.text)):
            waiting.put(job)
        with ThreadPoolExecutor(processes) as threads:
            list(threads.map(lambda _: feed_worker(waiting, done), range(processes)))
    return [done.get(job.path) or parse(job) for job in jobs]


def feed_worker(waiting: SimpleQueue[Job], done: dict[str, Parsed]) -> None:
    """What a worker that dies leaves undone is parsed by the caller."""
    decoder = msgpack.Decoder(Parsed)
    try:
        with start_worker() as (requests, replies):
            while True:
                job = waiting.get_nowait()
                send(requests, msgpack.encode(job))
                done[job.path] = decoder.decode(receive(replies))
    except Empty:
        return
    except (OSError, EOFError) as error:
        log.warning("A parser process failed (%r), so its files are parsed in this one.", error)


@contextlib.contextmanager
def start_worker() -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    # -P and a folder of our own keep the evaluated repository's modules off the worker's path.
    command = [sys.executable, "-P", "-m", __name__]
    pipe, folder = subprocess.PIPE, Path(__file__).parent / "languages"
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=folder) as worker:
        assert worker.stdin and worker.stdout
        yield worker.stdin, worker.stdout


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(LENGTH_BYTES) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    length = int.from_bytes(stream.read(LENGTH_BYTES))
    message = stream.read(length)
    if not length or len(message) < length:
        raise EOFError
    return message


def serve() -> None:
    with contextlib.suppress(EOFError):
        while True:
            send(sys.stdout.buffer, msgpack.encode(parse(msgpack.decode(receive(sys.stdin.buffer), type=Job))))


if __name__ == "__main__":
    serve()
