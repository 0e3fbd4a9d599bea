from __future__ import annotations


class TracelaneError(Exception):
    """Every failure that Tracelane reports. Match on `code`: messages may be reworded."""

    code: str
    message: str
    # The file at fault and the byte offset in it, where known.
    file: str | None
    offset: int | None

    def __init__(
        self, code: str, message: str, file: str | None = None, offset: int | None = None
    ) -> None:
        # All are arguments, so that it survives pickling, as between Spark's processes.
        super().__init__(code, message, file, offset)
        self.code = code
        self.message = message
        self.file = file
        self.offset = offset

    def __str__(self) -> str:
        place = f"{self.file}: " if self.file and self.file not in self.message else ""
        return f"{place}{self.message} [{self.code}]"
