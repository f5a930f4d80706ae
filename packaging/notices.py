"""The licence notices of everything that the package carries."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

_OWN_AND_TOOLS = {"eigenlens", "altgraph", "macholib", "pefile", "pip", "pywin32-ctypes", "setuptools"}
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_STRONG_COPYLEFT = re.compile(r"\bA?GPL|GNU (Affero )?General Public")
_FREE_ALL_THE_SAME = {
    "mrmr-selection": "Its licence file, below, is the MIT licence, though its package description names the GPL.",
    "pyinstaller": "Only its starter and run-time hooks are included, which any program may include.",
    "pyinstaller-hooks-contrib": "Only its run-time hooks are included, which are under the Apache licence.",
    "pyside6_essentials": "Used under the LGPL.",
    "shiboken6": "Used under the LGPL.",
}
_PREFACE = """\
Eigenlens includes the software below, each under its own licence.

Qt and Qt for Python (PySide6, Shiboken6) are used under the GNU Lesser General Public License, version 3. They are
unmodified shared libraries in the folders PySide6 and shiboken6, where you may replace them with other builds. Their
source is at https://download.qt.io/official_releases/, and the third-party code inside Qt is listed at
https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The reading of Thermo OMNIC files is based on spectrochempy-omnic, Copyright (©) 2025 LCS - Laboratoire Catalyse et
Spectrochimie, Caen, France, under the CeCILL-B licence. Whoever passes Eigenlens on must keep this credit (5.3.4).

Faces are found with OpenCV's frontal face cascade, which comes with scikit-image.

Python brings OpenSSL and SQLite with it, and on Windows the Microsoft Visual C++ runtime.
"""


def write_notices(path: Path, libraries: Sequence[Path], system_libraries: Sequence[Path]) -> None:
    sections = [*_distributions(), *(_conda_packages(libraries) or [_python()]), *_system_packages(system_libraries)]
    # The wheels of Qt for Python name their licence, but do not hold its text.
    sections += [(file.stem, _read(file)) for file in sorted(Path(__file__).with_name("licences").iterdir())]
    rule = "=" * 100
    path.write_text(_PREFACE + "".join(f"\n{rule}\n{title}\n{rule}\n{text}\n" for title, text in sections), "utf-8")


def owning_package(library: Path) -> str:
    """The Debian package that a system library comes from."""
    real = str(library.resolve())
    # dpkg knows a file under one name only, though /lib and /usr/lib are one folder.
    found = subprocess.run(["dpkg-query", "-S", real, real.removeprefix("/usr")], capture_output=True, text=True)
    if not found.stdout:
        raise SystemExit(f"{library} belongs to no package.")
    return found.stdout.partition(":")[0]


def _python() -> tuple[str, str]:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    return f"Python {sys.version.split()[0]}", _read(next(filter(Path.exists, places)))


def _distributions() -> Iterator[tuple[str, str]]:
    """The build's environment holds only Eigenlens, what it needs, and PyInstaller."""
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        if package.name.lower() in _OWN_AND_TOOLS:
            continue
        about = package.metadata
        named = [about.get("License-Expression") or about.get("License") or ""]
        named += [line for line in about.get_all("Classifier", []) if line.startswith("License")]
        remark = _FREE_ALL_THE_SAME.get(package.name.lower())
        if not remark and any(_STRONG_COPYLEFT.search(name.partition("\n")[0]) for name in named):
            raise SystemExit(f"{package.name} is under the GPL or the AGPL, and may not be included.")
        files = [file for file in package.files or () if _is_licence(file)]
        texts = [_read(Path(file.locate())) for file in files if Path(file.locate()).is_file()]
        yield f"{package.name} {package.version}", "\n\n".join(filter(None, [remark, *named, *texts]))


def _is_licence(file: metadata.PackagePath) -> bool:
    is_filed_as_one = file.parts[0].endswith(".dist-info") and "licenses" in file.parts
    return is_filed_as_one or (bool(_LICENCE_NAME.search(file.name)) and ".py" not in file.suffix)


def _conda_packages(libraries: Sequence[Path]) -> list[tuple[str, str]]:
    """Python for Windows comes from conda-forge, in a package for each library that it is linked to."""
    sections = []
    for record in sorted(Path(sys.base_prefix).glob("conda-meta/*.json")):
        package = json.loads(_read(record))
        if set(libraries) & {Path(sys.base_prefix, file) for file in package["files"]}:
            files = sorted(Path(package["extracted_package_dir"], "info", "licenses").rglob("*"))
            texts = [_read(file) for file in files if file.is_file() and file.suffix.lower() in {"", ".txt", ".md"}]
            sections.append((f"{package['name']} {package['version']}", "\n\n".join([package["license"], *texts])))
    return sections


def _system_packages(libraries: Sequence[Path]) -> Iterator[tuple[str, str]]:
    for name in sorted(set(map(owning_package, libraries))):
        yield name, _read(Path("/usr/share/doc", name, "copyright"))


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
