#!/bin/sh
# ./setup.sh [ARGUMENT...]           install what is missing, build build/cronx, and run it with the arguments
# ./setup.sh test [CMAKE_OPTION...]  the same for the tests
#
# Only cronx and the tests write to standard output. CRONX_EXTRA_PACKAGES names more packages to install.
set -eu

source_dir=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
build_dir=$source_dir/build
cores=$(getconf _NPROCESSORS_ONLN)

build_packages="g++ make cmake libcli11-dev libfmt-dev libhowardhinnant-date-dev nlohmann-json3-dev
  libhiredis-dev tzdata"
# redis-tools holds the server's program too. The redis-server package would add a service, and start it.
test_packages="doctest-dev redis-tools libfaketime openssl pkg-config mandoc bash-completion zsh fish"

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "setup.sh: there is no sudo; install those packages as root, and run this again"
    exit 2
  fi
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

install_missing() {
  missing=
  for package in $packages; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  echo "setup.sh: installing$missing"
  # One broken source fails the update, though the others may have all that is needed.
  as_root apt-get update -q || true
  # shellcheck disable=SC2086
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing
}

# Builds the target $1. The other arguments are for CMake.
build() {
  target=$1
  shift
  if has_apt; then install_missing; fi
  if ! cmake -S "$source_dir" -B "$build_dir" -DCMAKE_BUILD_TYPE=Release "$@"; then
    if ! has_apt; then
      echo "setup.sh: there is no apt here. Install what Debian calls these, and run this again:"
      # shellcheck disable=SC2086
      printf '  %s\n' $packages
    fi
    exit 2
  fi
  cmake --build "$build_dir" --parallel "$cores" --target "$target"
} </dev/null >&2

packages="$build_packages ${CRONX_EXTRA_PACKAGES-}"
if [ "${1-}" = test ]; then
  shift
  packages="$packages $test_packages"
  build all -DCRONX_BUILD_TESTS=ON "-DCRONX_PRECOMPILE=unit_tests;end_to_end_tests" "$@"
  # Most tests wait for the clock, so many run on each core.
  exec ctest --test-dir "$build_dir" --parallel $((cores * 6)) --output-on-failure --no-tests=error
fi

build cronx_program
[ $# -gt 0 ] || set -- --help
exec "$build_dir/cronx" "$@"
