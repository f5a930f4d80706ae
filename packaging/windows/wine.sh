# A stand-in for Windows 10 in the folder $work: Wine 8, a screen for it, and Python for Windows.
# scripts/package-windows sources this.

export WINEPREFIX="$work/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8
# Two libraries are ours (see fill_wines_gaps). The rest would ask for downloads, add menus or wait for a debugger.
export WINEDLLOVERRIDES="ucrtbase,mscms=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"
export PATH="$PATH:/usr/lib/wine"
python_folder="$work/python"
libraries="$python_folder/Lib/site-packages"
system32="$WINEPREFIX/drive_c/windows/system32"

# Python under Wine cannot use a terminal or a file as its streams, but it can use a pipe.
windows() { wine64 "$@" </dev/null 2>&1 | cat; }
windows_python() { WINEPATH="Z:$python_folder/Library/bin" windows "$python_folder/python.exe" "$@"; }

conda_packages() { micromamba create -yq -r "$work/conda" --platform win-64 --override-channels -c conda-forge -p "$@"; }
wheels() {
    uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11 -c constraints.txt --target "$@"
}

start_wine() {
    rm -f "$work/display"
    Xvfb -displayfd 3 -noreset -screen 0 2560x1440x24 3>"$work/display" 2>/dev/null &
    screen=$!
    trap 'wineserver -k || true; kill $screen' EXIT
    until [ -s "$work/display" ]; do kill -0 $screen; sleep 0.1; done
    export DISPLAY=":$(<"$work/display")"
    mkdir -p "$WINEPREFIX"
    # Started here, Wine's services do not inherit a pipe and hold it open.
    wineserver -p
    wine64 wineboot </dev/null >/dev/null 2>&1
}

install_python() {
    rm -rf "$python_folder"
    conda_packages "$python_folder" python=3.11 # later ones ask WMI for the platform, which crashes Wine 8
    rm -rf "${python_folder:?}"/{lib,bin} # pip, laid out for Linux; to Windows, "lib" is "Lib"
    wheels "$libraries" . --group package
}

# forwarding_library NAME: one that only passes calls on, as the lines "function=library.function" of its input say.
forwarding_library() {
    printf 'LIBRARY %s.dll\nEXPORTS\n%s\n' "$1" "$(cat)" >"$work/$1.def"
    ld -m i386pep --shared -e 0 -o "$system32/$1.dll" "$work/$1.def"
}

# Parts of Windows 10 that Wine 8 lacks. They go into Wine's system folder, and never into the package.
fill_wines_gaps() {
    windows winecfg -v win10
    # Complex numbers in the C library, for numpy.
    cp --remove-destination "$python_folder/ucrtbase.dll" "$system32"
    # Random numbers, for the libraries that are written in Rust.
    forwarding_library bcryptprimitives <<<"ProcessPrng=advapi32.SystemFunction036"
    # Text encodings, for Qt. Windows names ICU's functions without their version.
    rm -rf "$work/icu"
    conda_packages "$work/icu" --no-deps icu
    local version
    version=$(basename "$work"/icu/Library/bin/icuuc[0-9]*.dll | tr -dc 0-9)
    cp "$work"/icu/Library/bin/icu{uc,dt}"$version".dll "$system32"
    objdump -p "$libraries/PySide6/Qt6Core.dll" | grep -oE '\bucnv_\w+|\bUCNV_\w+' |
        sed "s/.*/&=icuuc$version.&_$version/" | forwarding_library icuuc
    # Colour profiles, for Qt's list of screens. Any function that returns 0 says that there is none.
    printf '%s=kernel32.IsDebuggerPresent\n' OpenColorProfileW CloseColorProfile GetColorProfileFromHandle \
        WcsCreateIccProfile | forwarding_library mscms
}
