"""Errors in a file's content. The caller that has the path converts them to InputError."""


class DamagedFileError(Exception):
    """The bytes violate the file's format. The message is a clause that names the violation."""


class TruncatedFileError(DamagedFileError):
    """The input ends before the declared content is complete."""
