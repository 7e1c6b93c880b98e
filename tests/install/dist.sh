#!/bin/sh
# Checks the packages that the target `dist` has left in the folder $1.
set -eux

cd "$1"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

sha256sum --check --strict SHA256SUMS
test "$(wc -l <SHA256SUMS)" -eq 4
test "$(wc -c <cronx)" -lt 10000000
./cronx --version | grep -x 'linking: static'

tar -xzf cronx-*.tar.gz -C "$scratch" --strip-components=1
cmp cronx "$scratch/bin/cronx"
test -s "$scratch/share/man/man1/cronx.1"
test -s "$scratch/share/bash-completion/completions/cronx"
test ! -e "$scratch/include"

dpkg-deb --extract cronx_*.deb "$scratch/program"
cmp cronx "$scratch/program/usr/bin/cronx"
test -s "$scratch/program/usr/share/man/man5/cronx.5.gz"
test -s "$scratch/program/usr/share/zsh/vendor-completions/_cronx"
test -z "$(dpkg-deb --field cronx_*.deb Depends)"
test ! -e "$scratch/program/usr/include"

dpkg-deb --extract libcronx-dev_*.deb "$scratch/library"
test -s "$scratch/library/usr/include/cronx/cronx.hpp"
test -n "$(find "$scratch/library" -name libcronx.a)"
test ! -e "$scratch/library/usr/bin"
