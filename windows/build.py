"""Build one zip for Windows, with its own Python. Run it on Linux, with `micromamba` and `uv` on the path."""

import argparse
import json
import shutil
import subprocess
import tempfile
import tomllib
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PYTHON = "3.11"  # Later ones call a function that Wine 8 lacks, so they could not be tested.
NOT_NEEDED = ["*.pdb", "DLLs/_test*", "DLLs/_tkinter.pyd", "DLLs/t[ck]*86t.dll"]
NOT_NEEDED += [f"Lib/{name}" for name in ("ensurepip", "idlelib", "test", "tkinter", "turtledemo", "site-packages/bin")]
NOT_NEEDED += [f"Lib/site-packages/{name}/**/tests" for name in ("matplotlib", "numba", "pandas", "scipy")]
NOT_NEEDED += ["Lib/site-packages/joblib/test"]


def build(out: Path) -> Path:
    """Write the zip into the folder `out`."""
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    with tempfile.TemporaryDirectory() as scratch:
        conda, bundle = Path(scratch, "conda"), Path(scratch, "perceptmap")
        run("micromamba", "create", "-qy", "-p", conda, "--platform=win-64", "-c", "conda-forge", f"python={PYTHON}")
        copy_python(conda, bundle / "python")
        run("uv", "build", "-q", "--wheel", "--out-dir", scratch, ROOT)
        install(f"{next(Path(scratch).glob('*.whl'))}[app]", bundle / "python")
        prune(bundle / "python")
        write_command(conda, bundle / "perceptmap.exe")
        for source, name in ((HERE / "start.cmd", "Start perceptmap.cmd"), (ROOT / "LICENSE", "LICENSE.txt")):
            (bundle / name).write_text(source.read_text("utf-8"), "utf-8", newline="\r\n")
        shutil.copytree(ROOT / "examples", bundle / "examples")
        return Path(shutil.make_archive(str(out / f"perceptmap-{version}-windows"), "zip", bundle))


def copy_python(conda: Path, python: Path) -> None:
    """The interpreter, its libraries and their licences. Each DLL goes where Windows finds it without a PATH."""
    for name in ("DLLs", "Lib"):
        shutil.copytree(conda / name, python / name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in (*conda.glob("*.dll"), conda / "python.exe"):
        shutil.copy(file, python)
    for file in conda.glob("Library/bin/*.dll"):
        if not (python / file.name).exists():
            shutil.copy(file, python / "DLLs")
    for record in conda.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if (licences := Path(package["extracted_package_dir"], "info/licenses")).is_dir():
            shutil.copytree(licences, python / "licences" / package["name"])


def install(requirement: str, python: Path) -> None:
    """Wheels for Windows, whatever system this is."""
    platform = ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={PYTHON}", "--only-binary=:all:"]
    run(
        "uv",
        "pip",
        "install",
        "-q",
        *platform,
        "--link-mode=copy",
        "--target",
        python / "Lib/site-packages",
        requirement,
    )


def prune(python: Path) -> None:
    """Explorer unpacks slowly, file by file. pip's record of where the wheel lay would name the builder's folder."""
    for pattern in (*NOT_NEEDED, "Lib/site-packages/*.dist-info/direct_url.json"):
        for path in sorted(python.glob(pattern), reverse=True):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def write_command(conda: Path, command: Path) -> None:
    """A program as pip makes them: its launcher, the interpreter's place, and a zipped script.

    A batch file would not do, since cmd.exe would read the > and | in PowerShell's arguments a second time. With -I,
    the settings and packages of any other Python on the computer are ignored.
    """
    launcher = next(conda.glob("**/pip/_vendor/distlib/t64.exe"))
    with tempfile.TemporaryFile() as script:
        with zipfile.ZipFile(script, "w") as archive:
            archive.writestr("__main__.py", "from perceptmap.cli import main\n\nmain()\n")
        script.seek(0)
        command.write_bytes(launcher.read_bytes() + b"#!<launcher_dir>\\python\\python.exe -I\n" + script.read())


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=ROOT / "dist", help="the folder for the zip")
    print(build(parser.parse_args().out))
