# Shared by ./run, tests/run and .ci/run, which set $root. Everything here prints to stderr.

# Installs those of the named Debian packages that are missing. Other systems bring their own.
install_packages() {
    command -v dpkg-query >/dev/null || return 0
    local installed missing sudo=()
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null | sed -n 's/^installed //p') || true
    mapfile -t missing < <(printf '%s\n' "$@" | grep -vxFf <(echo "$installed"))
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}"
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
} >&2

# Brings one target in build/ up to date, silently if it already is.
build() {
    local packages
    mapfile -t packages <"$root/resources/packages.txt"
    install_packages "${packages[@]}"
    mkdir -p "$root/build"
    (
        if command -v flock >/dev/null; then flock 9; fi # Several commands may be started at once.
        [ -f "$root/build/cmake_install.cmake" ] || cmake -S "$root" --preset release
        cmake --build "$root/build" --target "$1" --parallel "$(getconf _NPROCESSORS_ONLN)" |
            sed -u '/Re-checking globbed directories/d; /no work to do/d'
    ) 9<"$root/build"
} >&2
