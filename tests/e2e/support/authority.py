"""A certificate authority for tests, made with the openssl command."""

import ipaddress
import pathlib
import ssl
import subprocess


def _alternative_name(host):
    try:
        return f"IP:{ipaddress.ip_address(host)}"
    except ValueError:
        return f"DNS:{host}"


class Authority:
    """Keeps its files in `folder`. Roost trusts it when SSL_CERT_FILE names `certificate`."""

    def __init__(self, folder):
        self._folder = pathlib.Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self.certificate, self._key = self._issue("authority")

    def _issue(self, name, *options):
        certificate, key = self._folder / f"{name}.pem", self._folder / f"{name}.key"
        subprocess.run(
            ["openssl", "req", "-x509", "-nodes", "-days", "2", "-subj", f"/O={name}"]
            + ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
            + ["-out", certificate, "-keyout", key, *options],
            check=True,
            capture_output=True,
        )
        return certificate, key

    def server_context(self, *hosts):
        """For a server with these names or addresses; 127.0.0.1 and localhost if none is given."""
        hosts = hosts or ("127.0.0.1", "localhost")
        files = self._issue(
            f"server-{hosts[0]}",
            *("-CA", self.certificate, "-CAkey", self._key),
            *("-addext", "basicConstraints=critical,CA:FALSE"),
            *("-addext", "subjectAltName=" + ",".join(map(_alternative_name, hosts))),
        )
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*files)
        return context
