# shellcheck shell=bash
# What tests/run and tests/tsan/run share.

# No test asks for more than loopback. Where it can be had, a namespace makes sure of that.
isolated() {
  if unshare --net true 2>/dev/null; then
    unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
  else
    "$@"
  fi
}

# end_to_end_tests FOLDER TEST...: runs them on the programs that were built in FOLDER.
end_to_end_tests() {
  # Debian's Python is the one that sees Debian's modules.
  local python
  python=$(PATH=/usr/bin:$PATH command -v python3)
  ROOST_BUILD_DIR=$(realpath "$1") isolated "$python" -m pytest -q -ra -n 3 "${@:2}"
}
