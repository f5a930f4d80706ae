"""Turns the PyInstaller folder into the Windows installer and portable archive. Usage: installer.py FOLDER ICON."""

import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path, PureWindowsPath

HERE = Path(__file__).resolve().parent


def write_installer(out: Path, folder: Path, icon: Path, version: str) -> None:
    contents = sorted(folder.rglob("*"), reverse=True)  # a folder comes after what it holds
    with tempfile.TemporaryDirectory() as scratch:
        removals = Path(scratch, "removals.nsh")
        removals.write_text("".join(_removal(path, folder) for path in contents), "utf-8")
        values = {"OUT": out, "FOLDER": folder, "ICON": icon, "VERSION": version, "REMOVALS": removals}
        values["KILOBYTES"] = sum(path.stat().st_size for path in contents) // 1024
        definitions = [f"-D{name}={value}" for name, value in values.items()]
        subprocess.run(["makensis", "-V2", "-WX", *definitions, HERE / "eigenlens.nsi"], check=True)


def _removal(path: Path, folder: Path) -> str:
    name = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
    return f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n'


if __name__ == "__main__":
    folder, icon = (Path(word).resolve() for word in sys.argv[1:])
    version = runpy.run_path(HERE.parents[1] / "engine" / "eigenlens_engine" / "version.py")["__version__"]
    shutil.copy(folder / "_internal" / "THIRD-PARTY-NOTICES.txt", folder)
    write_installer(folder.parent / f"eigenlens-{version}-setup.exe", folder, icon, version)
    shutil.make_archive(str(folder.parent / f"eigenlens-{version}-windows"), "zip", folder.parent, folder.name)
