# Installs the tools that the other scripts need. They source this from the project's folder.

say() { echo "eigenlens: $*" >&2; }

apt_install() {
    local line="apt-get update && apt-get install -y --no-install-recommends $*"
    if [ "$(id -u)" = 0 ]; then
        DEBIAN_FRONTEND=noninteractive sh -c "$line" >&2 </dev/null
    elif sudo -n true 2>/dev/null; then
        sudo DEBIAN_FRONTEND=noninteractive sh -c "$line" >&2 </dev/null
    else
        say "some system packages are missing. Install them with:"
        echo "    sudo sh -c '$line'" >&2
        return 1
    fi
}

# install_missing PACKAGE...
install_missing() {
    local package missing=()
    for package in "$@"; do
        # Newer releases add "t64" to some names.
        [[ $(dpkg-query -W -f '${Status}' "$package" "${package}t64" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"
}

install_uv() {
    export PATH="$PATH:$PWD/.tools/bin"
    uv --version >/dev/null 2>&1 && return 0
    say "installing uv into .tools"
    if ! python3 -c "import ensurepip" 2>/dev/null; then
        command -v apt-get >/dev/null || { say "install uv or Python 3, then run this again."; exit 1; }
        apt_install python3-venv ca-certificates
    fi
    python3 -m venv --clear .tools
    .tools/bin/pip install --quiet uv >&2
}
