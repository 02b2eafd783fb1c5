"""Listening where only this machine can connect."""

import socket


def listen_on_loopback(port: int) -> socket.socket:
    """Port 0 picks a free one. Raises OSError if the port is taken."""
    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
