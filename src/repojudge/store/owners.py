"""Names the holder of a lease, so that a process on the same machine can tell when it has died."""

import secrets
import socket

import psutil


def new_owner() -> str:
    process = psutil.Process()
    return f"{socket.gethostname()} {process.pid} {process.create_time():.0f} {secrets.token_hex(4)}"


def has_died(owner: str) -> bool:
    """False for a process on another machine: there, only the end of the lease tells."""
    host, pid, started, _ = owner.rsplit(" ", 3)
    if host != socket.gethostname():
        return False
    try:
        process = psutil.Process(int(pid))
        return process.status() == psutil.STATUS_ZOMBIE or abs(process.create_time() - float(started)) > 2
    except psutil.NoSuchProcess:
        return True
