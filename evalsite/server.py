"""Serves the site and, where there is no broker, runs its jobs in child processes."""

import multiprocessing
import os
import socket
import sys
from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.db import connection
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from annotation.errors import InputError
from evalsite.children import end_with_parent, keep_running
from evalsite.rating_lane import with_rating_lane

# Each keeps a database connection.
THREADS_PER_PROCESS = 8


def check_port(host: str, port: int) -> None:
    """Granian shares a port with another Granian, and requests would go to either at random."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error}. Stop what is using it, or give --port."
        ) from None


def serve(host: str, port: int, processes: int = 1) -> None:
    from annotation.jobs.heartbeats import beat
    from annotation.jobs.queue import reclaim
    from annotation.models import Job

    if not settings.PUBLIC_URL and not ip_address(_resolved(host)).is_loopback:
        # Opened to a network with no name given, it has to answer to whatever name reaches it.
        os.environ.setdefault("EVALSITE_HOSTS", "*")
    # A forked child would share this process's database connection and locks.
    multiprocessing.set_start_method("spawn", force=True)
    if not settings.REDIS_URL:
        if connection.vendor == "sqlite":
            # Their runners went with the last server; there is no need to wait for the leases.
            reclaim(Job.objects.all())
        # Or the first pages would say that there is no worker.
        beat(Job.Queue.values)
        for queue in Job.Queue.values:
            keep_running("annotation.jobs.workers.poll_for_ever", queue)
    connection.close()
    sys.stdout.flush()
    Granian(
        "evalsite.wsgi:application",
        address=_resolved(host),
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS_PER_PROCESS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
        # Without Granian's own handler, its lines reach ours.
        log_dictconfig={"loggers": {}},
    ).serve(target_loader=_load_site, wrap_loader=False)


def _resolved(host: str) -> str:
    return host if ":" in host else socket.gethostbyname(host)


def _load_site() -> Callable[..., object]:
    from evalsite.wsgi import application

    end_with_parent()
    return with_rating_lane(application) if connection.vendor == "sqlite" else application
