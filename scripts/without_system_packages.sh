#!/usr/bin/env bash
# Runs a command as on a machine that has only Python and make. In a new mount namespace,
# an empty file is mounted over every other program that a test may use. Linux only.
#
# KEEP names the programs that are not hidden: by default, those that most machines have. Hiding
# them too would skip more tests, and a skipped test cannot reveal that it needs another program.
set -euo pipefail

programs=(
    bwrap chromium curl git openssl initdb ruby protoc grpc_cpp_plugin pkg-config micromamba
    cc c++ gcc g++ cmake clang-format clang-tidy cargo rustc go gofmt java javac mvn node npm
    lua lua5.4 php tclsh wine
)

if [[ ${1-} != --inside ]]; then
    ((EUID == 0)) || as_root=(--map-root-user)
    exec unshare --mount "${as_root[@]}" "$BASH" "$0" --inside "$@"
fi
shift

empty=$(mktemp)
trap 'rm "$empty"' EXIT
shopt -s nullglob
files=()
for program in "${programs[@]}"; do
    if [[ " ${KEEP-curl git openssl} " != *" $program "* ]]; then
        mapfile -t -O "${#files[@]}" files < <(type -aP "$program")
    fi
done
for file in "${files[@]}" /usr/lib/postgresql/*/bin/initdb /usr/lib/*/libseccomp.so.*; do
    if [[ -s $file ]]; then
        mount --bind "$empty" "$file"
    fi
done
env -u CI "$@"
