"""Results to and from result.json, and output folders that are replaced safely."""

from .folder import check_folder, write_folder
from .result_file import FORMAT_VERSION, dumps, load, refusing_damage, result_path

__all__ = ["FORMAT_VERSION", "check_folder", "dumps", "load", "refusing_damage", "result_path", "write_folder"]
