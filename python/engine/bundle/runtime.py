"""Cuts a Java runtime out of the JDK."""

import os
import re
import shutil
import sys
from pathlib import Path

from .tools import BuildError, call

# Plugins get the standard API, except for windows, fonts, sound devices and the data of other locales.
_MODULES = (
    "java.se",
    "jdk.charsets",  # --charset=GBK and the like
    "jdk.crypto.ec",  # TLS
    "jdk.management",  # The size of the machine's memory
    "jdk.net",
    "jdk.random",  # RandomGenerator's algorithms, which newer JDKs have in java.base
    "jdk.security.auth",
    "jdk.unsupported",  # Unsafe, for JavaCPP and protobuf
    "jdk.zipfs",
)
_UNUSED = (
    *("bin/jrunscript", "bin/rmiregistry", "lib/jexec", "lib/jrt-fs.jar"),
    *(f"lib/lib{name}.*" for name in ("awt_xawt", "fontmanager", "freetype", "jawt", "jsound", "splashscreen")),
)
# A distribution's JDK takes these from the system, and a machine without Java may lack them.
_IMAGE_LIBRARIES = re.compile(r"(lib(?:jpeg|lcms2)\.so\S*) => (/.*) \(")


def find_jdk() -> Path:
    java = Path(os.environ["JAVA_HOME"], "bin/java") if os.environ.get("JAVA_HOME") else "java"
    if shutil.which(java):
        settings = call("ask Java where it is", java, "-XshowSettings:properties", "-version")
        home = re.search(r"^ *java\.home = (.*)$", settings, re.MULTILINE)
        if home and Path(home[1], "bin/jlink").is_file():
            return Path(home[1])
    raise BuildError("building the engine needs a JDK 17 or newer; install one, or set JAVA_HOME")


def link(jdk: Path, target: Path) -> None:
    # On Linux, jlink strips the native libraries with objcopy.
    strip = "--strip-debug" if shutil.which("objcopy") else "--strip-java-debug-attributes"
    present = re.findall(r"^[\w.]+(?=@)", call("list the JDK's modules", jdk / "bin/java", "--list-modules"), re.M)
    modules = ",".join(module for module in _MODULES if module in present)
    options = [f"--add-modules={modules}", strip, "--no-header-files", "--no-man-pages"]
    call("cut a runtime; some systems pack the JDK's jmods apart", jdk / "bin/jlink", *options, "--output", target)
    # A wheel has no links, and would repeat the one licence for each module.
    repeated = [file for file in target.glob("legal/*/*") if file.is_symlink()]
    for file in [*repeated, *(file for pattern in _UNUSED for file in target.glob(pattern))]:
        file.unlink()
    if sys.platform == "linux":
        needed = call("list the JDK's libraries", "ldd", jdk / "lib/libjavajpeg.so", jdk / "lib/liblcms.so")
        for name, found in _IMAGE_LIBRARIES.findall(needed):
            shutil.copyfile(found, target / "lib" / name)
    # The launcher's own archive of classes, which halves the start-up, builds on this one.
    call("archive the runtime's classes", target / "bin/java", "-Xshare:dump", "-XX:+UseSerialGC")
