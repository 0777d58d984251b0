import pytest

pytest.register_assert_rewrite("support")

from support.authority import Authority  # noqa: E402
from support.network import Network  # noqa: E402
from support.programs import Programs  # noqa: E402


@pytest.fixture
def programs(tmp_path):
    """Runs Roost's programs; a daemon that does not stop cleanly at the end fails the test."""
    running = Programs(tmp_path)
    yield running
    running.close()


@pytest.fixture
def daemon(programs):
    """An offline roostd with an empty store, listening on a free port."""
    return programs.roostd("--listen", "0")


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    """A certificate authority for servers with TLS."""
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def network(authority):
    """Roost's network layer by itself, trusting that authority."""
    with Network(ca_file=str(authority.certificate)) as probe:
        yield probe
