#!/usr/bin/env bash
# Runs a command as on a machine that has only Python and make. In a mount namespace of its own,
# an empty file is bound over each other program that a test may use. Linux only.
#
# KEEP names programs to leave in sight. A test that skips for one program cannot show that it forgot
# to ask for another, so by default those stay that most machines have.
set -euo pipefail

programs=(
    bwrap chromium curl git openssl initdb ruby protoc grpc_cpp_plugin pkg-config micromamba
    cc c++ gcc g++ cmake clang-format clang-tidy cargo rustc go gofmt java javac mvn node npm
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
