"""Puts the engine into the wheel, and marks that for this platform and any Python."""

from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py
from setuptools.errors import ExecError

import bundle


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class BuildEngine(build_py):
    def run(self) -> None:
        if self.editable_mode:
            raise ExecError("the engine cannot be editable; 'pip install -e python' alone runs the checkout's launcher")
        try:
            bundle.assemble(Path(self.build_lib, "framemill_engine").resolve())
        except bundle.BuildError as error:
            raise ExecError(str(error)) from None
        super().run()


class PlatformWheel(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", bundle.Platform.current().tag()


setup(distclass=NativeDistribution, cmdclass={"build_py": BuildEngine, "bdist_wheel": PlatformWheel})
