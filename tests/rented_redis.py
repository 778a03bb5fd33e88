"""Redis as hosts provide it: far away, behind TLS, or for a user with few permissions."""

import queue
import re
import socket
import subprocess
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

from tests.harness import ROOT, RedisServer, free_port

PASSWORD = "pw-never-to-be-shown"


def port_of(server):
    return urlsplit(server.url).port


def with_options(server, *options):
    """A RedisServer that has not been started, with more on its command line."""
    server.command += map(str, options)
    return server


def user_url(server, rules):
    """The URL of a user with these ACL rules. A user made earlier is replaced."""
    server.client.execute_command("ACL", "SETUSER", "tenant", "reset", "on", f">{PASSWORD}", *rules.split())
    return f"redis://tenant:{PASSWORD}@127.0.0.1:{port_of(server)}/0"


class TlsRedis(RedisServer):
    """It also listens for TLS, with a password. Its authority has no key usage, like some hosts' own."""

    def __init__(self, folder):
        super().__init__(folder, PASSWORD)
        self.tls_port, self.authority = free_port(), folder / "ca.crt"
        request = "openssl req -x509 -newkey rsa:2048 -nodes"
        for options in (
            "-subj /CN=ca -keyout ca.key -out ca.crt",
            "-subj /CN=redis -keyout redis.key -out redis.crt -CA ca.crt -CAkey ca.key "
            "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        ):
            subprocess.run(f"{request} {options}".split(), cwd=folder, check=True, capture_output=True)
        with_options(self, "--tls-port", self.tls_port, "--tls-auth-clients", "no")
        with_options(self, "--tls-cert-file", folder / "redis.crt", "--tls-key-file", folder / "redis.key")

    def tls_url(self, port):
        """By the manual's recipe."""
        query = re.search(r"\?ssl_ca_certs=[^`\s]+", (ROOT / "docs/operations.md").read_text())[0]
        return f"rediss://:{PASSWORD}@127.0.0.1:{port}/0{query.replace('/path/ca.pem', str(self.authority))}"


class Relay:
    """A TCP proxy that adds `latency` seconds to every round trip. `sent` has what clients sent, piece by piece."""

    def __init__(self, port, latency=0):
        self.target, self.latency, self.sent = port, latency, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.sockets = [self.listener]

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self.listener.accept()
                far = socket.create_connection(("127.0.0.1", self.target))
                self.sockets += near, far
                for source, sink, seen in (near, far, self.sent), (far, near, []):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    pieces = queue.SimpleQueue()
                    threading.Thread(target=self._receive, args=(source, pieces, seen), daemon=True).start()
                    threading.Thread(target=self._deliver, args=(sink, pieces), daemon=True).start()

    def _receive(self, source, pieces, seen):
        with suppress(OSError):
            while piece := source.recv(2**20):
                seen.append(piece)
                pieces.put((time.monotonic() + self.latency / 2, piece))
        pieces.put(None)

    def _deliver(self, sink, pieces):
        with suppress(OSError):
            for due, piece in iter(pieces.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(piece)
            sink.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in self.sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
