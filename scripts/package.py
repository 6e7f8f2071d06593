#!/usr/bin/env python3
"""Makes Greenroom's packages: the crates from the checkout, and the others around a binary that is already built."""

import argparse
import base64
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORKSPACE = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]
CRATE = tomllib.loads((ROOT / "crates/greenroom/Cargo.toml").read_text())["package"]
VERSION = WORKSPACE["version"]
LICENCES = {path.name: path.read_bytes() for path in sorted(ROOT.glob("LICENSE-*"))}

# An archive's files, by their paths in it.
Files = dict[str, bytes]


@dataclass(frozen=True)
class Platform:
    """`os` and `cpu` are as Node names them. `header` is how its executables begin."""

    os: str
    cpu: str
    wheel_tag: str
    header: bytes

    @property
    def package(self) -> str:
        return f"greenroom-{self.os}-{self.cpu}"


PLATFORMS = [
    Platform("linux", "x64", "manylinux_2_{glibc}_x86_64", rb"\x7fELF.{14}\x3e\x00"),
    Platform("linux", "arm64", "manylinux_2_{glibc}_aarch64", rb"\x7fELF.{14}\xb7\x00"),
    Platform("darwin", "x64", "macosx_10_12_x86_64", rb"\xcf\xfa\xed\xfe\x07\x00\x00\x01"),
    Platform("darwin", "arm64", "macosx_11_0_arm64", rb"\xcf\xfa\xed\xfe\x0c\x00\x00\x01"),
]


def platform_of(binary: bytes) -> Platform:
    for platform in PLATFORMS:
        if re.match(platform.header, binary, re.DOTALL):
            return platform
    sys.exit("error: that is no binary for Linux or macOS on x64 or arm64")


def mode_of(path: str) -> int:
    return 0o755 if Path(path).stem == "greenroom" and not path.endswith(".json") else 0o644


def write_tarball(archive: Path, folder: str, files: Files) -> Path:
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        for path, content in (files | LICENCES).items():
            entry = tarfile.TarInfo(f"{folder}/{path}")
            entry.size, entry.mode = len(content), mode_of(path)
            tar.addfile(entry, io.BytesIO(content))
    return archive


def write_npm_package(out: Path, manifest: dict, files: Files) -> Path:
    manifest = manifest | {"version": VERSION, "license": WORKSPACE["license"]}
    files = {"package.json": json.dumps(manifest, indent=2).encode()} | files
    return write_tarball(out / f"{manifest['name']}-{VERSION}.tgz", "package", files)


def npm(binary: bytes, out: Path) -> list[Path]:
    """The package that users name, which is the same on every platform, and the one with this binary."""
    source, platform = ROOT / "npm/greenroom", platform_of(binary)
    manifest = json.loads((source / "package.json").read_text())
    manifest["optionalDependencies"] = {other.package: VERSION for other in PLATFORMS}
    files = {name: (source / name).read_bytes() for name in ["greenroom.js", "index.d.ts"]}
    files["README.md"] = (ROOT / "README.md").read_bytes()
    files |= {f"schemas/{path.name}": path.read_bytes() for path in sorted(ROOT.glob("schemas/*.json"))}
    of_binary = {
        "name": platform.package,
        "description": f"Greenroom's binary for {platform.os} on {platform.cpu}",
        "os": [platform.os],
        "cpu": [platform.cpu],
        "preferUnplugged": True,
    }
    return [write_npm_package(out, manifest, files), write_npm_package(out, of_binary, {"greenroom": binary})]


def wheel(binary: bytes, out: Path) -> list[Path]:
    """pip puts the binary itself on PATH, so no Python starts with it."""
    glibc = max([17, *map(int, re.findall(rb"\0GLIBC_2\.(\d+)", binary))])
    tag = "py3-none-" + platform_of(binary).wheel_tag.format(glibc=glibc)
    name = f"greenroom-{VERSION}"
    info = f"{name}.dist-info"
    metadata = [
        "Metadata-Version: 2.4",
        "Name: greenroom",
        f"Version: {VERSION}",
        f"Summary: {CRATE['description']}",
        f"License-Expression: {WORKSPACE['license']}",
        *(f"License-File: {licence}" for licence in LICENCES),
        "Description-Content-Type: text/markdown",
        "",
        (ROOT / "README.md").read_text(encoding="utf-8"),
    ]
    files = {
        f"{name}.data/scripts/greenroom": binary,
        **{f"{info}/licenses/{licence}": text for licence, text in LICENCES.items()},
        f"{info}/METADATA": "\n".join(metadata).encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: greenroom\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    record = [f"{path},sha256={digest(content)},{len(content)}\n" for path, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    archive = out / f"{name}-{tag}.whl"
    with zipfile.ZipFile(archive, "w") as zipped:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100000 | mode_of(path)) << 16
            zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return [archive]


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def tarball(binary: bytes, out: Path) -> list[Path]:
    name = f"{platform_of(binary).package}-{VERSION}"
    return [write_tarball(out / f"{name}.tar.gz", name, {"greenroom": binary})]


def crates(out: Path) -> list[Path]:
    """scripts/install-crates builds from them, so Cargo need not."""
    listing = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    workspace = json.loads(subprocess.check_output(listing, cwd=ROOT))
    names = [crate["name"] for crate in workspace["packages"] if crate["publish"] != []]
    packing = ["cargo", "package", "--quiet", "--locked", "--no-verify", "--allow-dirty"]
    subprocess.run([*packing, *(f"--package={name}" for name in names)], cwd=ROOT, check=True)
    made = Path(workspace["target_directory"], "package")
    return [Path(shutil.copy(made / f"{name}-{VERSION}.crate", out)) for name in names]


def main() -> None:
    around_a_binary = {"npm": npm, "wheel": wheel, "tarball": tarball}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=[*around_a_binary, "crates"])
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/greenroom")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    arguments = parser.parse_args()
    if set(arguments.kinds) != {"crates"} and not arguments.binary.is_file():
        parser.error(f"there is no {arguments.binary}: run `cargo build --release`, or give --binary")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for kind in arguments.kinds:
        if kind == "crates":
            made = crates(arguments.out)
        else:
            made = around_a_binary[kind](arguments.binary.read_bytes(), arguments.out)
        print(*made, sep="\n")


if __name__ == "__main__":
    main()
