# shellcheck shell=bash
# What ./run, tests/run and .ci/run share: installing packages and building.
# Source it from the top of the project.

# Prints the packages that tools/packages.txt lists in the given groups.
packages_in() {
  local group
  for group; do
    sed -n "/^\[$group\]/,/^\[/{/^[a-z]/p}" tools/packages.txt
  done
}

# install_packages GROUP...: installs what is missing, on Debian and its kin.
# Elsewhere it does nothing, and meson names each library that it cannot find.
install_packages() {
  command -v apt-get >/dev/null || return 0

  local package missing=() as_root=()
  for package in $(packages_in "$@"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing with apt: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      echo "That needs sudo. Install them as root, then run this again." >&2
      return 1
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get -q update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -q install -y --no-install-recommends "${missing[@]}" >&2
}

# configure FOLDER [MESON OPTION]...: makes FOLDER a build folder with these options.
configure() {
  local folder=$1 output
  shift
  if ! command -v meson >/dev/null; then
    echo "meson is missing. Roost needs what Debian calls: $(packages_in build reader | xargs)" >&2
    return 1
  fi
  [[ -f $folder/build.ninja && $(cat "$folder/options" 2>/dev/null) == "$*" ]] && return 0

  local again=()
  [[ -f $folder/build.ninja ]] && again=(--reconfigure)
  if ! output=$(meson setup "${again[@]}" "$folder" "$@" 2>&1); then
    echo "$output" >&2
    echo "tools/packages.txt lists all that Roost needs, by Debian's names." >&2
    return 1
  fi
  echo "$*" >"$folder/options"
}

# build FOLDER [TARGET]...: builds, leaving standard output to the program that runs next.
build() {
  local folder=$1
  shift
  ninja -C "$folder" "$@" >&2
}
