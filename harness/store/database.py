"""Opening an append-only SQLite file: its format, its migrations and its single writer."""

import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from harness.clock import now
from harness.errors import BenchError, WorkRemains

Migration = Callable[[Database], None]


class WriterBusy(BenchError):
    """Another process is writing to the file."""


@dataclass(frozen=True)
class FileFormat:
    description: str
    application_id: int
    # Migration N takes a file to format N. A released one never changes: add another.
    migrations: Sequence[Migration]

    @property
    def version(self) -> int:
        return len(self.migrations)


def forbid_changes(db: Database, tables: Iterable[str]) -> None:
    for table in tables:
        for verb in ("UPDATE", "DELETE"):
            db.execute(
                f"CREATE TRIGGER {table}_no_{verb.lower()} BEFORE {verb} ON {table} "
                f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
            )


@contextmanager
def open_for_writing(path: Path, file_format: FileFormat) -> Iterator[Database]:
    """Create or migrate the file, as its only writer."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with writer_lock(path), _connected(path) as db:
        version = _format_version(db, path, file_format)
        db.enable_wal()
        # In WAL mode this survives a killed process; a power cut can lose only the last commits.
        db.execute("PRAGMA synchronous = NORMAL")
        for number, migrate in enumerate(file_format.migrations[version:], start=version + 1):
            with db.atomic():
                migrate(db)
                db.execute(f"PRAGMA application_id = {file_format.application_id}")
                db.execute(f"PRAGMA user_version = {number}")
        yield db


@contextmanager
def open_for_reading(path: Path, file_format: FileFormat) -> Iterator[Database]:
    """Read one consistent state of the file, even while a writer works."""
    with _connected(path) as db:
        if _format_version(db, path, file_format) < file_format.version:
            with open_for_writing(path, file_format):
                pass
        db.execute("BEGIN")
        yield db


@contextmanager
def _connected(path: Path) -> Iterator[Database]:
    """The last connection to close checkpoints the WAL, which leaves one file."""
    try:
        with closing(sqlite3.connect(path, isolation_level=None, timeout=30)) as connection:
            yield Database(connection, execute_plugins=False)
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise WorkRemains(
                f"{path} could not be written ({error}). What was finished is safe: "
                "free some disk space and run the same command again."
            ) from error
        if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise BenchError(f"{path} is damaged, or is not a SQLite file ({error}).") from error
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            raise BenchError(f"{path}: {error}. Put it in a writable local folder.") from error
        raise


def _format_version(db: Database, path: Path, file_format: FileFormat) -> int:
    application_id, version, objects = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if objects and application_id != file_format.application_id:
        raise BenchError(f"{path} is not an aislebench {file_format.description}.")
    if version > file_format.version:
        raise BenchError(
            f"{path} has {file_format.description} format {version}, and this version reads up "
            f"to format {file_format.version}. Upgrade aislebench."
        )
    return int(version)


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """The kernel drops this lock when its process dies, so a kill never leaves a stale one."""
    lock_path = path.with_name(f".{path.name}.lock")
    while True:
        with lock_path.open("a+b", buffering=0) as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                lock.seek(0)
                holder = lock.read().decode() or "another process"
                raise WriterBusy(
                    f"{path} is being written by {holder}. Wait for it, or stop it."
                ) from None
            if os.fstat(lock.fileno()).st_nlink == 0:
                continue  # the last holder removed this lock file just as we opened it
            try:
                lock.truncate(0)
                lock.write(f"process {os.getpid()}, since {now()}".encode())
                yield
            finally:
                lock_path.unlink(missing_ok=True)
            return
