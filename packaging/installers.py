"""Turns the PyInstaller folder in the given directory into the Linux or macOS installer and portable archive."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from icons import DRAWING, save_icon
from notices import owning_package

from eigenlens_engine.version import __version__

HERE = Path(__file__).parent
NOTICES = "THIRD-PARTY-NOTICES.txt"
# Loaded while running, so that no file names them; and a font, without which Qt draws no text.
UNLINKED_NEEDS = ["fonts-dejavu-core"]


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def linux(out: Path) -> None:
    folder = out / "eigenlens"
    shutil.copy(folder / "_internal" / NOTICES, folder)
    # Python's own libraries only: stripping breaks some that wheels have patched.
    run("strip", "--strip-debug", *folder.glob("_internal/libpython*"), *folder.glob("_internal/python3*/*/*.so"))
    architecture = run("dpkg", "--print-architecture").strip()
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        root = Path(scratch, "root")
        lay_out_deb(folder, root)
        control = (HERE / "linux" / "control").read_text("utf-8")
        (root / "DEBIAN").mkdir()
        (root / "DEBIAN" / "control").write_text(
            control.format(
                version=__version__,
                architecture=architecture,
                size=run("du", "-sk", root).split()[0],
                depends=", ".join(system_packages(folder)),
            )
        )
        run("chmod", "-R", "u+rwX,go+rX,go-w", root)
        deb = out / f"eigenlens_{__version__}_{architecture}.deb"
        run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z7", "--build", root, deb)
    archive = out / f"eigenlens-{__version__}-linux-{platform.machine()}.tar.gz"
    run("tar", "--owner=0", "--group=0", "-czf", archive, "-C", out, folder.name)


def lay_out_deb(folder: Path, root: Path) -> None:
    shutil.copytree(folder, root / "opt" / "eigenlens", symlinks=True, copy_function=os.link)
    share = root / "usr" / "share"
    for source, target in {
        HERE / "linux" / "eigenlens.desktop": "applications/eigenlens.desktop",
        HERE / "linux" / "eigenlens.xml": "mime/packages/eigenlens.xml",
        DRAWING: "icons/hicolor/scalable/apps/eigenlens.svg",
        folder / NOTICES: "doc/eigenlens/copyright",
    }.items():
        (share / target).parent.mkdir(parents=True)
        shutil.copyfile(source, share / target)
    for side in (48, 256):
        save_icon(share / f"icons/hicolor/{side}x{side}/apps/eigenlens.png", side)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "eigenlens").symlink_to("/opt/eigenlens/eigenlens")


def system_packages(folder: Path) -> list[str]:
    """Those with a library that the folder's files are linked to, and that it does not hold itself."""
    libraries = [file for file in folder.rglob("*.so*") if file.is_file()]
    headers = run("objdump", "-p", folder / "eigenlens", *libraries)
    needed = set(re.findall(r"NEEDED +(\S+)", headers)) - {file.name for file in libraries}
    known = dict(re.findall(r"(\S+) \(.*\) => (\S+)", run("/sbin/ldconfig", "-p"))[::-1])
    if absent := sorted(needed - known.keys()):
        raise SystemExit(f"Install the packages with these libraries, then build again: {', '.join(absent)}")
    packages = {owning_package(Path(known[name])) for name in needed} - {"libc6"}
    glibc = max(re.findall(r"GLIBC_(2\.\d+)", headers), key=lambda version: int(version[2:]))
    return [f"libc6 (>= {glibc})", *sorted(packages), *UNLINKED_NEEDS]


def macos(out: Path) -> None:
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        run("ditto", out / "Eigenlens.app", Path(scratch, "Eigenlens.app"))
        shutil.copy(out / "eigenlens" / "_internal" / NOTICES, scratch)
        Path(scratch, "Applications").symlink_to("/Applications")
        image = out / f"eigenlens-{__version__}-macos-{platform.machine()}.dmg"
        run("hdiutil", "create", "-volname", "Eigenlens", "-srcfolder", scratch, "-format", "UDZO", "-ov", image)


if __name__ == "__main__":
    {"linux": linux, "darwin": macos}[sys.platform](Path(sys.argv[1]).resolve())
