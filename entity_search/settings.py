"""What a user can set at run time."""

from dataclasses import dataclass

from .errors import InputError

SCHEMES = ("ontonotes",)


@dataclass(frozen=True)
class Settings:
    link_threshold: float = 0.35  # the confidence that a link needs
    max_cycles: int = 10  # of the multi-task search; 0 skips it
    n_threads: int = 1
    scheme: str | None = None  # one of SCHEMES, or the model's own

    def __post_init__(self) -> None:
        if not (_is_a(self.link_threshold, int | float) and 0 <= self.link_threshold <= 1):
            raise InputError(f"link_threshold must be from 0 to 1, not {self.link_threshold!r}")
        if self.scheme not in (None, *SCHEMES):
            raise InputError(
                f"scheme must be {' or '.join(SCHEMES)}, or unset, not {self.scheme!r}"
            )
        for name, least in (("max_cycles", 0), ("n_threads", 1)):
            value = getattr(self, name)
            if not (_is_a(value, int) and value >= least):
                raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")


def _is_a(value: object, kind: type | object) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)  # type: ignore[arg-type]
