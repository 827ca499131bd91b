# shellcheck shell=sh
# Each ensure_NAME puts NAME on PATH: the system's if its version suffices, otherwise one installed in $TOOLS.

TOOLS=${MSE_LAB_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/mse-lab}
RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
TRUNK_VERSION=0.22.1
# conda-forge's newest, which saves compiling Trunk for ten minutes.
MIN_TRUNK_VERSION=0.21.14
BINARYEN_VERSION=121
WASM_SPLIT_VERSION=0.2.4
NODE_VERSION=26
WASM=wasm32-unknown-unknown

log_message() { echo "set-up: $*" >&2; }
exit_with_error() {
    log_message "$@"
    exit 1
}
has_command() { command -v "$1" >/dev/null; }

# has_version COMMAND MINIMUM
has_version() {
    has_command "$1" || return 1
    installed_version=$("$1" --version 2>/dev/null | grep -Eo '[0-9][0-9.]*' | head -n 1)
    [ "$(printf '%s\n' "$2" "$installed_version" | sort -t . -k 1,1n -k 2,2n -k 3,3n | head -n 1)" = "$2" ]
}

# Puts $TOOLS/NAME first on PATH, whether or not it is installed yet.
prepend_tool_path() { export PATH="$TOOLS/$1/bin:$PATH"; }

CONDA=$(command -v micromamba || command -v mamba || command -v conda || true)

# install_from_conda NAME PACKAGE...
install_from_conda() {
    prefix=$TOOLS/$1
    shift
    [ -n "$CONDA" ] || exit_with_error "install $*, or install micromamba for automatic installation"
    log_message "installing $* from conda-forge into $prefix"
    rm -rf "$prefix"
    "$CONDA" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
    hash -r
}

# install_from_cargo NAME CRATE VERSION [OPTION...]
install_from_cargo() {
    log_message "compiling $2 $3 into $TOOLS/$1, which takes a few minutes"
    name=$1 crate=$2 version=$3
    shift 3
    # These tools run for seconds, so a short compilation matters more than their speed.
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off cargo install "$crate" --version "$version" --locked --bin "$name" --root "$TOOLS/$name" --force "$@"
    hash -r
}

install_rust_with_rustup() {
    log_message "installing Rust $RUST_VERSION with rustup into $TOOLS/rustup"
    RUSTUP_HOME=$TOOLS/rustup rustup toolchain install "$RUST_VERSION" --no-self-update \
        --profile minimal --component clippy --component rustfmt --target "$WASM"
    rm -rf "$TOOLS/rust"
    ln -s "$(RUSTUP_HOME=$TOOLS/rustup rustup run "$RUST_VERSION" rustc --print sysroot)" "$TOOLS/rust"
    hash -r
}

has_wasm_rust() {
    has_version rustc "$RUST_VERSION" && [ -d "$(rustc --print target-libdir --target "$WASM")" ]
}

ensure_rust() {
    prepend_tool_path rust
    if has_wasm_rust; then
        :
    elif has_command rustup; then
        install_rust_with_rustup
    elif [ -n "$CONDA" ]; then
        install_from_conda rust "rust=$RUST_VERSION" "rust-std-$WASM=$RUST_VERSION"
    else
        exit_with_error "no Rust $RUST_VERSION that builds for $WASM. Install rustup or micromamba, then try again"
    fi
    # conda-forge's Rust includes a C compiler, for machines without one.
    if ! has_command cc && [ -f "$TOOLS/rust/etc/conda/activate.d/rust.sh" ]; then
        # shellcheck source=/dev/null
        . "$TOOLS/rust/etc/conda/activate.d/rust.sh"
        for compiler in "$TOOLS"/rust/bin/*-cc; do export CC="$compiler" AR="${compiler%cc}ar"; done
    fi
}

# The wasm-bindgen CLI version must equal the crate version in Cargo.lock.
ensure_wasm_bindgen() {
    prepend_tool_path wasm-bindgen
    locked_version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $locked_version" ] ||
        install_from_cargo wasm-bindgen wasm-bindgen-cli "$locked_version"
}

ensure_wasm_split() {
    prepend_tool_path wasm-split-cli
    grep -qs "wasm_split_cli_support $WASM_SPLIT_VERSION " "$TOOLS/wasm-split-cli/.crates.toml" ||
        install_from_cargo wasm-split-cli wasm_split_cli_support "$WASM_SPLIT_VERSION" --features build-binary
}

# Debian's is too old for the flags in split.sh. Binaryen's build for Node is slower, but runs anywhere.
ensure_wasm_opt() {
    prepend_tool_path binaryen
    if has_version wasm-opt "$BINARYEN_VERSION"; then
        :
    elif [ -n "$CONDA" ]; then
        install_from_conda binaryen "binaryen=$BINARYEN_VERSION"
    else
        ensure_node
        log_message "installing binaryen $BINARYEN_VERSION from npm into $TOOLS/binaryen"
        npm install --global --prefix "$TOOLS/binaryen" "binaryen@$BINARYEN_VERSION.0.0" >&2
        hash -r
    fi
}

ensure_trunk() {
    ensure_rust
    ensure_wasm_bindgen
    prepend_tool_path trunk
    if has_version trunk "$MIN_TRUNK_VERSION"; then
        :
    elif [ -n "$CONDA" ]; then
        install_from_conda trunk "trunk>=$MIN_TRUNK_VERSION"
    else
        install_from_cargo trunk trunk "$TRUNK_VERSION"
    fi
}

ensure_node() {
    prepend_tool_path node
    { has_version node "$NODE_VERSION" && has_command npm; } || install_from_conda node "nodejs>=$NODE_VERSION"
}

ensure_packages() {
    ensure_node
    cmp -s package-lock.json node_modules/.installed-lock.json && return
    log_message "installing the test packages into node_modules"
    npm ci --no-audit --no-fund >&2
    cp package-lock.json node_modules/.installed-lock.json
}

ensure_chromium() {
    ensure_packages
    export PLAYWRIGHT_BROWSERS_PATH="$TOOLS/playwright"
    node tests/browser/support/has-chromium.js && return
    if [ "$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then
        log_message "installing Debian's Chromium"
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
    else
        log_message "downloading Playwright's Chromium into $PLAYWRIGHT_BROWSERS_PATH"
        npx playwright install chromium
    fi
}

ensure_scipy() {
    prepend_tool_path scipy
    "${PYTHON:-python3}" -c 'import scipy, sklearn' 2>/dev/null || install_from_conda scipy python scipy scikit-learn
}

# Ensures program $1, whose conda-forge package has the same name.
ensure_program() {
    prepend_tool_path "$1"
    has_command "$1" || install_from_conda "$1" "$1"
}

ensure_actionlint() { ensure_program actionlint; }
ensure_geckodriver() { ensure_program geckodriver; }

ensure_shellcheck() {
    # Skip shellcheck if neither it nor conda is installed.
    if [ -z "$CONDA" ] && ! has_command shellcheck; then
        log_message "skipping shellcheck, which is not installed"
        exit 0
    fi
    ensure_program shellcheck
}
