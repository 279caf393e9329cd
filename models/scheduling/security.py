"""Who may talk to a cluster. Whoever can reach a Dask scheduler can run code on its workers."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from distributed import Security

from models.errors import InputError
from models.scheduling.addresses import is_loopback


def security_for(address: str) -> Security | None:
    """Plain TCP is allowed on loopback alone. TLS takes `OVERFITLAB_TLS`, or else Dask's own settings."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        valid = parts.scheme in ("tcp", "tls") and parts.hostname and parts.port
    except ValueError:
        valid = False
    if not valid:
        raise InputError(f"{address[:80]!r} is not a scheduler's address. Write it like tls://HOST:8786.")
    if parts.scheme == "tcp":
        if not is_loopback(parts.hostname):
            raise InputError(
                "A cluster on another machine needs TLS. Use a tls:// address; see docs/cluster.md."
            )
        return None
    if key := os.environ.get("OVERFITLAB_TLS"):
        if not Path(key).is_file():
            raise InputError(
                f"OVERFITLAB_TLS names {key}, which is not a file. Point it at the cluster's key."
            )
        return Security(require_encryption=True, tls_ca_file=key, tls_client_cert=key, tls_worker_cert=key)
    security = Security(require_encryption=True)
    if not security.tls_ca_file:
        raise InputError("A tls:// address needs the cluster's key. Set OVERFITLAB_TLS; see docs/cluster.md.")
    return security
