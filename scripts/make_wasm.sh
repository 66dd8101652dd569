#!/usr/bin/env bash
# Builds simulator.wasm from sdk/wasm and the Rust kit's simulator. With --check, it lints them, and
# only says whether the file is stale. The compiler comes from conda-forge, by micromamba: its version
# is pinned, because each version gives other bytes.
set -euo pipefail
cd "$(dirname "$0")/.."

version=1.96.0
wasm=sdk/ryzykanci/simulator/simulator.wasm
simulator=example_bots/ryzykanci_bots/kits/rust/simulator
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/ryzykanci-rust-$version
if [[ ! -x $toolchain/bin/rustc ]]; then
    micromamba create --quiet --yes --prefix "$toolchain" -c conda-forge \
        "rust=$version" "rust-std-wasm32-unknown-unknown=$version"
fi
export PATH=$toolchain/bin:$PATH
export RUSTFLAGS="-C target-feature=+simd128 --remap-path-prefix=$toolchain=rust"

# As one workspace, so that no path of this machine gets into the file or changes its bytes.
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cp -r sdk/wasm/Cargo.toml sdk/wasm/src "$simulator" "$build"
sed -i.old "s|../../$simulator|simulator|" "$build/Cargo.toml"
flags=(--quiet --release --target wasm32-unknown-unknown --target-dir target)
(cd "$build" && cargo build "${flags[@]}")
built=$build/target/wasm32-unknown-unknown/release/binding.wasm

if [[ ${1-} != --check ]]; then
    install -m 644 "$built" "$wasm"
    exit
fi
(cd "$build" && cargo fmt --all --check && cargo clippy "${flags[@]}" --workspace -- -D warnings)
cmp --silent "$built" "$wasm" || { echo "$wasm is stale: run make wasm." >&2; exit 1; }
