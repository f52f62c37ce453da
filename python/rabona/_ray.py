"""The jobs of `--ray` as Ray tasks. Ray schedules them, and runs them again if a node is lost."""

import os
import sys
from typing import Any

from rabona import _native

POLL_SECONDS = 0.2
RETRIES = 10
ADDRESSES = (
    "On a node of the cluster, give --ray or --ray HOST:PORT. From any other machine, give "
    "--ray ray://HOST:10001, which is the head's port for Ray's client."
)


def _work(team: object, line: list[str], folder: str, version: str, job: str) -> str:
    if version != _native.VERSION:
        raise RuntimeError(f"a worker has Rabona {_native.VERSION}, and not {version}")
    os.chdir(folder)
    return _native.work(team, line, job)


class RayCluster:
    """Is called from Rust, by one thread for each job under way."""

    def __init__(self, team: object, line: list[str]) -> None:
        self._context = (team, line, os.getcwd(), _native.VERSION)

    def connect(self, address: str) -> int:
        """Returns the number of the cluster's CPUs."""
        try:
            import ray
        except ImportError:
            raise RuntimeError("--ray needs Ray, which the package's `ray` extra has") from None
        self._ray = ray
        # Ray prints its notices, as of a lost node. The results are written from Rust, past this.
        sys.stdout = sys.stderr
        try:
            ray.init(address=address, log_to_driver=False)
        except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
            raise RuntimeError(f"cannot join Ray at {address}: {error}\n{ADDRESSES}") from None
        self._task = ray.remote(num_cpus=1, max_retries=RETRIES)(_work)
        cpus = int(ray.cluster_resources().get("CPU", 0))
        if cpus == 0:
            raise RuntimeError(f"the Ray cluster at {address} has no CPUs")
        return cpus

    def submit(self, job: str) -> Any:
        return self._task.remote(*self._context, job)

    def poll(self, task: Any) -> str | None:
        """The result, if it comes within a moment."""
        try:
            return str(self._ray.get(task, timeout=POLL_SECONDS))
        except self._ray.exceptions.GetTimeoutError:
            return None

    def cancel(self, task: Any) -> None:
        # A game in Rust does not heed Python's interrupt.
        self._ray.cancel(task, force=True)
