# Sourced by the project's scripts.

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

cache=${XDG_CACHE_HOME:-${HOME:-$root/build}/.cache}/calibrant
arrow_prefix=$cache/arrow

# conda_create FOLDER PACKAGE...
conda_create() {
    local conda
    if ! conda=$(command -v micromamba || command -v conda); then
        echo "Neither micromamba nor conda is on the PATH, so ${*:2} cannot be fetched." >&2
        return 1
    fi
    echo "Getting ${*:2} from conda-forge into $1" >&2
    timeout 900 "$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" >&2
}

# keep_licences FOLDER: a package needs them, and conda leaves them in a cache that may be cleaned.
keep_licences() {
    local record source
    mkdir "$1/licences.part"
    for record in "$1"/conda-meta/*.json; do
        source=$(sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' "$record")
        echo "$(basename "$record" .json): $(sed -n 's/.*"license": *"\([^"]*\)".*/\1/p' "$record")" >>"$1/licences.part/index"
        [[ ! -d $source/info/licenses ]] || cp -rL "$source/info/licenses" "$1/licences.part/$(basename "$record" .json)"
    done
    mv "$1/licences.part" "$1/licences"
}

# Debian 12 has no Apache Arrow. Only Parquet needs it, so no failure here stops the build.
fetch_arrow() {
    [[ ! -e $arrow_prefix/licences ]] || return 0
    rm -rf "$arrow_prefix"
    if conda_create "$arrow_prefix" libparquet; then
        keep_licences "$arrow_prefix"
    else
        echo "Everything but Parquet will work." >&2
    fi
}

# build TARGET...: with the release preset. Its output goes to standard error.
build() (
    cd "$root"
    # Lets checkouts in different folders share the compiler cache.
    export CCACHE_BASEDIR=$root
    fetch_arrow
    cmake --preset release --log-level=WARNING -DCALIBRANT_ARROW_PREFIX="$arrow_prefix" >&2
    cmake --build --preset release --parallel "$(nproc)" --target "$@" >&2
)
