# Sourced by packaging/run, packaging/test and .ci/run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages JOB...: installs what packages.txt lists for these jobs and this machine lacks.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. packaging/packages.txt lists what the build needs." >&2
        return
    fi
    local job package missing=() as_root=()
    while read -r job package; do
        if [[ " $* " == *" $job "* && $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done <"$root/packaging/packages.txt"
    ((${#missing[@]} > 0)) || return 0

    echo "Installing these Debian packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build TARGET...: with the release preset. Its output goes to standard error.
build() (
    cd "$root"
    # Lets checkouts in different folders share the compiler cache.
    export CCACHE_BASEDIR=$root
    cmake --preset release --log-level=WARNING >&2
    cmake --build --preset release --parallel "$(nproc)" --target "$@" >&2
)
