"""An HTTP CONNECT proxy that leads only to this machine, whatever host it is asked for."""

import asyncio

from . import background


async def _copy(reader, writer):
    try:
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    except OSError:
        pass
    finally:
        writer.close()


class Proxy:
    """Tunnels to the `servers` that it is given, by port, and refuses all else.

    `requests` lists each "HOST:PORT" that was asked for, and `address` is the proxy setting.
    """

    def __init__(self, *servers):
        self.requests = []
        self._ports = {server.port for server in servers}
        self._tunnels = []  # asyncio itself holds tasks only weakly
        self._server = background.run(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def _serve(self, reader, writer):
        self._tunnels.append(asyncio.current_task())
        method, target, *_ = (await reader.readuntil(b"\r\n\r\n")).decode().split()
        self.requests.append(target)
        port = int(target.rpartition(":")[2]) if method == "CONNECT" else None
        if port not in self._ports:
            writer.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))

    def stop(self):
        async def close():
            self._server.close()

        background.run(close())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
