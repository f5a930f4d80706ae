# The PyInstaller build, for Linux, Windows and macOS. scripts/package and scripts/package-windows run it.
import re
import sys
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)
from icons import save_icon
from notices import write_notices

from eigenlens_engine.version import __version__

OWN_PACKAGES = ["eigenlens", "eigenlens_widgets", "eigenlens_engine", "eigenlens_resources"]
UNUSED_MODULES = [
    *["tkinter", "readline", "curses", "setuptools", "pkg_resources", "PIL._avif", "PIL.AvifImagePlugin"],
    *["PySide6.QtNetwork", "PySide6.QtDBus", "pyqtgraph.examples", "pyqtgraph.opengl"],
]
# Parts of Qt, by a piece of their path: displays of embedded devices, other themes, QML, translations.
UNUSED_QT = [
    *["eglfs", "EglF", "-server.so", "egldevice", "linuxfb", "minimal", "vnc", "vkkhr", "plugins/generic", "libqgtk3"],
    *["Qt6Qml", "Qt6Quick", "Qt6Network", "Qt6Pdf", "qpdf", "irtualkeyboard", "irtualKeyboard", "translations"],
]
# Linux libraries that a desktop may lack, or have in another version. The others must match the user's drivers and
# settings, so they come from the user's system.
CARRIED_LIBRARIES = (
    *("libpython", "libssl", "libcrypto", "libffi", "libbz2", "liblzma", "libsqlite3", "libmpdec"),
    *("libxcb-cursor", "libxcb-icccm", "libxcb-image", "libxcb-keysyms", "libxcb-render-util", "libxcb-util"),
)
# Windows 10 has these. The build would take conda's copies, or the stand-ins that Wine was given.
PARTS_OF_WINDOWS = r"(api-ms-win-.*|ucrtbase|bcryptprimitives|mscms|icu(uc|dt)\d*)\.dll"


def own_modules():
    """All of them: commands are found by name, and many others are imported late."""
    for package in OWN_PACKAGES:
        root = Path(find_spec(package).origin).parent
        for file in root.rglob("*.py"):
            yield ".".join((package, *file.relative_to(root).with_suffix("").parts)).removesuffix(".__init__")


def library_versions():
    """The report names them. Eigenlens's own record is left out, since it holds the path of the build."""
    names = [re.match(r"[\w.-]+", line)[0] for line in requires("eigenlens") if "extra ==" not in line]
    return [file for name in names for file in copy_metadata(name)]


def is_from_system(source):
    return sys.platform == "linux" and source.startswith(("/lib", "/usr/lib")) and "-packages/" not in source


def is_wanted(entry):
    name, source, kind = entry
    place = Path(source if kind == "SYMLINK" else name).as_posix()
    if "PySide6" in place:
        return not any(piece in place for piece in UNUSED_QT)
    if re.fullmatch(PARTS_OF_WINDOWS, Path(place).name, re.IGNORECASE):
        return False
    return kind != "BINARY" or not is_from_system(source) or Path(name).name.startswith(CARRIED_LIBRARIES)


analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    hiddenimports=[name for name in own_modules() if not name.endswith("__main__")],
    datas=[
        *(file for package in OWN_PACKAGES for file in collect_data_files(package)),
        *collect_data_files("skimage.data", includes=["lbpcascade_*.xml"]),
        *library_versions(),
    ],
    excludes=UNUSED_MODULES,
)
binaries, datas = (list(filter(is_wanted, entries)) for entries in (analysis.binaries, analysis.datas))
archive = PYZ(analysis.pure)
icon = {"win32": "eigenlens.ico", "darwin": "eigenlens.icns"}.get(sys.platform)
icon = icon and str(save_icon(Path(workpath, icon)))


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


programs = [program("eigenlens", console=True)]
if sys.platform != "linux":
    # There, a program either has a console for the commands or opens without one.
    programs.append(program("eigenlens-window", console=False))

notices = Path(workpath, "THIRD-PARTY-NOTICES.txt")
libraries = [source for _, source, kind in binaries if kind == "BINARY"]
write_notices(notices, list(map(Path, libraries)), list(map(Path, filter(is_from_system, libraries))))
folder = COLLECT(*programs, binaries, datas, [(notices.name, str(notices), "DATA")], name="eigenlens", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Eigenlens.app",
        icon=icon,
        bundle_identifier="org.eigenlens.Eigenlens",
        version=__version__,
        info_plist={
            "CFBundleExecutable": "eigenlens-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Eigenlens project",
                    "CFBundleTypeExtensions": ["eigenlens"],
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                }
            ],
        },
    )
