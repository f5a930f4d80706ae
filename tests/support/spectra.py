"""Small spectra, written as instruments write them. The binary layouts follow the formats' descriptions."""

import struct

import numpy as np

GRID = np.arange(1800.0, 1000, -8)


def curve(seed, x=GRID):
    heights = np.random.default_rng(seed).uniform(0.5, 1, 2)
    return heights[0] * np.exp(-(((x - 1600) / 90) ** 2)) + heights[1] * np.exp(-(((x - 1200) / 60) ** 2))


def text(x, y, head="Wavenumber (cm-1),Absorbance\n", row="{:.4f},{:.7f}\n", foot=""):
    return (head + "".join(row.format(*point) for point in zip(x, y, strict=True)) + foot).encode()


def jcamp(x, y, measure="ABSORBANCE"):
    head = f"##TITLE=t\n##JCAMP-DX=4.24\n##XUNITS=1/CM\n##YUNITS={measure}\n##NPOINTS={len(x)}\n"
    return text(x, y, f"{head}##FIRSTX={x[0]}\n##LASTX={x[-1]}\n##XYDATA=(X++(Y..Y))\n", "{} {:.7f}\n", "##END=\n")


def spc(x, *rows):
    head = struct.pack("<BBBbIddIBB", 4 * (len(rows) > 1), 0x4B, 0, -128, len(x), x[0], x[-1], len(rows), 1, 2)
    subs = (struct.pack("<BbH28x", 0, -128, at) + y.astype("<f4").tobytes() for at, y in enumerate(rows))
    return head.ljust(512, b"\0") + b"".join(subs)


def opus(x, y):
    """With the sample's single channel beside its absorbance."""
    status = struct.pack("<4shhi", b"NPT", 0, 2, len(x))
    for name, value in ((b"FXV", x[0]), (b"LXV", x[-1]), (b"CSF", 1)):
        status += struct.pack("<4shhd", name, 1, 4, value)
    status += struct.pack("<4shh4s8s", b"DXU", 3, 2, b"WN", b"END")
    single = (10**-y).astype("<f4").tobytes()
    blocks = {0x100F: y.astype("<f4").tobytes(), 0x101F: status, 0x407: single, 0x417: status}
    start, directory = 24 + 12 * 5, b""
    for kind, block in blocks.items():
        directory += struct.pack("<3i", kind, len(block) // 4, start)
        start += len(block)
    return b"\n\n\xfe\xfe" + struct.pack("<d3i", 920622, 24, 5, 4) + directory + bytes(12) + b"".join(blocks.values())


def spa(x, y):
    keys = struct.pack("<BxII6x", 2, 400, 300) + struct.pack("<BxII6x", 3, 700, 4 * len(y))
    head = b"Spectral Data File".ljust(294, b"\0") + struct.pack("<H8x", 2) + keys
    axis = struct.pack("<4xIB3xB3xff", len(x), 1, 17, x[0], x[-1])
    return head.ljust(400, b"\0") + axis.ljust(300, b"\0") + y.astype("<f4").tobytes()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def study(folder, writer=text, suffix=".csv"):
    """Two classes in folders, of four spectra each."""
    names = [f"{kind}/{kind[0]}{number}{suffix}" for kind in ("olive", "sunflower") for number in range(4)]
    return write(folder, {name: writer(GRID, curve(seed)) for seed, name in enumerate(names)})
