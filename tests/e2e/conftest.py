import pytest

pytest.register_assert_rewrite("support")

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
