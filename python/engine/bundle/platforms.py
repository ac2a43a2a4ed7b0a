"""The platforms that the native libraries exist for."""

import platform
from typing import NamedTuple

from .tools import BuildError

_OLDEST_GLIBC = 35  # That of the bundled FFmpeg.


class Platform(NamedTuple):
    """`folders` are what the jars that carry every platform's libraries call this one."""

    system: str
    machine: str
    folders: tuple[str, ...]

    @classmethod
    def current(cls) -> "Platform":
        here = platform.system(), platform.machine()
        has_libc = here[0] != "Linux" or platform.libc_ver()[0] == "glibc"
        for known in PLATFORMS:
            if has_libc and (known.system, known.machine) == here:
                return known
        raise BuildError(
            "the engine runs on Linux with glibc (x86-64 or arm64) and on macOS (arm64); the package framemill reads"
            " datasets anywhere"
        )

    def tag(self) -> str:
        """The JDK may have been built for this very system, so the wheel promises no older one."""
        if self.system == "Darwin":
            return f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{self.machine}"
        glibc = int(platform.libc_ver()[1].split(".")[1])
        return f"manylinux_2_{max(glibc, _OLDEST_GLIBC)}_{self.machine}"


PLATFORMS = (
    Platform("Linux", "x86_64", ("linux-x86_64", "linux-x86-64", "linux-x64", "Linux/x86_64", "linux/amd64")),
    Platform("Linux", "aarch64", ("linux-arm64", "linux-aarch64", "Linux/aarch64", "linux/aarch64")),
    Platform("Darwin", "arm64", ("macosx-arm64", "darwin-aarch64", "osx-aarch64", "Mac/aarch64", "darwin/aarch64")),
)
