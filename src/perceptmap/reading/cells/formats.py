"""A source to its sheets of cells. A file's format is told by its first bytes, not by its name."""

import gzip
import io
import re
import zipfile
import zlib
from dataclasses import replace
from os import PathLike
from pathlib import PurePosixPath
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy
from perceptmap.base.choices import DATA_SUFFIXES
from perceptmap.base.paths import from_home
from perceptmap.reading.options import Options

from .coded import BLOCK_MARK, MAX_BYTES, Cells, check_bytes, check_cells, column_of
from .delimited import read_delimited
from .spss import read_spss
from .workbook import chosen_sheet, read_workbook

Source: TypeAlias = str | PathLike[str] | pd.DataFrame

_BRING = "Bring the answers themselves, as a CSV, Excel or SPSS file."
_BIOM = "Bring its counts as text: convert it to TSV with biom convert."
_PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|avif)|BM....\0\0"
# How other files start, what they are, and what to bring instead.
_NO_DATA = {
    _PICTURE: f"a picture. {_BRING}",
    rb"%PDF-": f"a PDF document. {_BRING}",
    rb"\x89HDF": f"in HDF5, as a BIOM table is. {_BIOM}",
    rb"\s*\{.*Biological Observation Matrix": f"a BIOM table. {_BIOM}",
    rb'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:': f"JSON, which has no rows and columns. {_BRING}",
    rb"(?i)\s*<(?:!doctype html|html|\?xml|svg)": f"a web page or XML. {_BRING}",
    rb"RD[AX]\d\n|X\n\0\0\0": "one of R's own. Write its table with write.csv.",
}


def load(source: Source | np.ndarray, options: Options) -> list[Cells] | np.ndarray:
    """The cells of each sheet that has anything on it; or the array of a .npy file of judges' answers."""
    if isinstance(source, pd.DataFrame):
        sheets = [_from_frame(source)]
    elif isinstance(source, np.ndarray | list):
        if isinstance(found := _from_array(np.asarray(source)), np.ndarray):
            return found
        sheets = found
    elif isinstance(source, str | PathLike):
        try:
            check_bytes((path := from_home(source)).stat().st_size)
            if isinstance(found := _from_bytes(path.read_bytes(), options), np.ndarray):
                return found
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise InputError(f"{source} is damaged or cut short ({error}). Save or download it again.") from None
        except OSError as error:
            raise InputError(f"Cannot open {source}: {error.strerror or error}.") from None
        sheets = found
    else:
        raise InputError(f"Expected the path of a file or a DataFrame; got {type(source).__name__}.")
    if not (filled := [cells for cells in sheets if cells.codes.size]):
        raise InputError("There are no data: every cell is empty.")
    return filled


def _from_bytes(content: bytes, options: Options, packed: bool = False) -> list[Cells] | np.ndarray:
    if content.startswith(b"\x1f\x8b") and not packed:
        check_bytes(len(content := gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)))
    if not content.strip():
        raise InputError(f"The file is empty. {_BRING}")
    for start, what in _NO_DATA.items():
        if re.match(start, content[:4000], re.DOTALL):
            raise InputError(f"The file is {what}")
    if content.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_bytes(sum(member.file_size for member in archive.infolist()))
        if packed or any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist()):
            return read_workbook(content, archive, options.sheet)
        return _from_archive(archive, options)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return read_workbook(content, None, options.sheet)
    if options.sheet is not None:
        raise InputError("The file is not a workbook, so it has no sheets.", Remedy("To read it", sheet=None))
    if content.startswith((b"$FL2", b"$FL3")):
        return [read_spss(content, options.encoding)]
    if content.startswith(b"\x93NUMPY"):
        return _from_npy(content)
    return [read_delimited(content, options.encoding)]


def _from_archive(archive: zipfile.ZipFile, options: Options) -> list[Cells] | np.ndarray:
    """A zipped download. If it holds several files of data, they are chosen among as sheets are."""
    paths = [PurePosixPath(name) for name in archive.namelist()]
    paths = [path for path in paths if not {"__MACOSX", "provenance"} & set(path.parts)]
    names = [str(path) for path in paths if path.suffix.lower() in DATA_SUFFIXES and path.stem.lower() != "readme"]
    if any(path.suffix == ".biom" for path in paths) and not names:
        raise InputError(f"The archive holds a BIOM table. {_BIOM}")
    if not names:
        raise InputError(f"The file is a document or an archive, with no CSV, Excel or SPSS file in it. {_BRING}")
    if len(names) > 1:
        if options.sheet is None:
            choices = (Remedy(f"For '{name}'", sheet=name) for name in names[:12])
            raise InputError("The archive holds several files of data.", *choices)
        names, options = [chosen_sheet(names, str(options.sheet))], replace(options, sheet=None)
    if archive.getinfo(names[0]).flag_bits & 1:
        raise InputError("The archive has a password. Unpack it first.")
    return _from_bytes(archive.read(names[0]), options, packed=True)


def _from_npy(content: bytes) -> list[Cells] | np.ndarray:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False).astype(float)
    except (ValueError, TypeError) as error:
        raise InputError(f"The .npy file does not hold an array of numbers ({error}).") from None
    return _from_array(array)


def _from_array(array: np.ndarray) -> list[Cells] | np.ndarray:
    if array.ndim > 2:
        return array
    check_cells(array.size, 1)
    return [Cells.of(map(column_of, np.atleast_2d(array.T)))] if array.size else []


def _from_frame(frame: pd.DataFrame) -> Cells:
    check_cells(*frame.shape)
    names = [BLOCK_MARK.join(filter(None, map(str, c))) if isinstance(c, tuple) else str(c) for c in frame.columns]
    columns = [column for _, column in frame.items()]
    square = len(frame) == frame.shape[1] and set(map(str, frame.index)) == set(map(str, frame.columns))
    if square or any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        unnamed = ["judge", "object"] if frame.index.nlevels == 2 else [""] * frame.index.nlevels
        levels = [(k, str(name or unnamed[k])) for k, name in enumerate(frame.index.names) if name not in names]
        names = [name for _, name in levels] + names
        columns = [frame.index.get_level_values(k).to_series() for k, _ in levels] + columns
    integers = frozenset(k for k, column in enumerate(columns, 1) if column.dtype.kind in "iu")
    categories = {k: c.dtype for k, c in enumerate(columns, 1) if isinstance(c.dtype, pd.CategoricalDtype)}
    categories |= {k: pd.CategoricalDtype([False, True]) for k, c in enumerate(columns, 1) if c.dtype == bool}
    own: dict[str, Any] = {"integers": integers, "categories": categories, "index": frame.index}
    return Cells.of(map(column_of, columns), [names], first_row=-1, origin="DataFrame", **own)
