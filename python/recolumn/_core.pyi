from collections.abc import Callable

class Meter:
    def cancel(self) -> None: ...
    def now(self) -> tuple[str, str, int, int] | None: ...

def call(
    name: str,
    values: list[tuple[str, list[bytes]]],
    meter: Meter,
    python: str,
    spark_socket: int,
    approve: Callable[[str], bool],
    /,
) -> tuple[int, str, str]: ...
def glue_table(
    schema: object, name: str, location: str, format: str, keys: list[tuple[str, str]], /
) -> tuple[int, str, str]: ...
def forget_settings() -> None: ...
def version() -> str: ...
