#!/bin/sh
# Installs the build in $1 to a temporary folder, and uses it as other projects would. CTest sets the variables.
set -eux

here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/moved
expected="At 06:00 every day: 1800"
unset CMAKE_BUILD_TYPE CXXFLAGS DESTDIR

configure() {
  project=$1
  shift
  "${CMAKE:?}" -S "$here/$project" -Dfmt_DIR="${fmt_DIR:?}" -Ddate_DIR="${date_DIR:?}" "$@"
}

"$CMAKE" --install "$1" --prefix "$scratch/installed" >/dev/null
mv "$scratch/installed" "$prefix"
test "$("$prefix/bin/cronx" explain "*/10 * * * *")" = "Every 10 minutes"
for file in man/man1/cronx.1 man/man5/cronx.5 bash-completion/completions/cronx zsh/site-functions/_cronx \
  fish/vendor_completions.d/cronx.fish; do
  test -s "$prefix/share/$file"
done

configure consumer -B "$scratch/found" -DCMAKE_PREFIX_PATH="$prefix"
"$CMAKE" --build "$scratch/found"
test "$("$scratch/found/consumer")" = "$expected"

configure examples -B "$scratch/examples" -DCMAKE_PREFIX_PATH="$prefix" \
  -DPAGE="$(realpath "$here/../../docs/library.md")"
"$CMAKE" --build "$scratch/examples"
for program in "$scratch"/examples/programs/*; do
  "$program" >"$scratch/output"
  documented=$scratch/examples/expected/$(basename "$program")
  if [ -f "$documented" ]; then diff -u "$documented" "$scratch/output"; fi
done

PKG_CONFIG_PATH=$(find "$prefix" -name pkgconfig):$fmt_DIR/../../pkgconfig
export PKG_CONFIG_PATH
# shellcheck disable=SC2046
"${CXX:?}" "$here/consumer/consumer.cpp" $(pkg-config --cflags --libs cronx) \
  -Wl,-rpath,"$fmt_DIR/../.." -o "$scratch/linked"
test "$("$scratch/linked")" = "$expected"

# Building this one would only compile the library a second time.
configure consumer -B "$scratch/nested" -DCRONX_SOURCE="$here/../.."
