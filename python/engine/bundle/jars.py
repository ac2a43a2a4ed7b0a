"""Copies the jars of a local run, without the files that it never loads."""

import re
import shutil
from copy import copy
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from .platforms import Platform

_CLASS_PATH = "framemill-pipeline.classpath"
_FOR_JAVA_9 = "META-INF/versions/9/"
_LIBRARY = re.compile(r".*\.(so(\.\d+)*|dylib|jnilib|dll|a)")
_UNUSED = re.compile(
    "|".join(
        [
            # Beside JavaCPP's libraries lie headers, programs and data. Licences stay.
            r"org/bytedeco/\w+/\w+-\w+/(?!lib[^/]*$|share/licenses/)",
            r"org/bytedeco/opencv/\w+-\w+/lib(jnicvkernels|(jni)?opencv_(?!(core|imgproc|imgcodecs)\.))",
            r"org/bytedeco/openblas/\w+-\w+/libjniopenblas_full",
            r".*\.dSYM/",
            r"META-INF/native-image/",
            # Parquet names these packages of Hadoop's. None of their code runs, so nothing more is loaded.
            r"org/apache/hadoop/(?!(classification|conf|fs|io(/compress(/zlib)?)?|mapred|mapreduce(/lib/(in|out)put)?|util)/[^/]*$)",
            # Beam's model needs protobuf from this jar. Only the cluster runners speak gRPC.
            r"org/apache/beam/vendor/grpc/\w+/(?!com/google/(common|gson|protobuf|thirdparty)/|io/grpc/((protobuf|stub)/|[^/]*$))",
        ]
    )
)


def trim(source: Path, target: Path, platform: Platform) -> None:
    target.mkdir()
    shutil.copy(source / _CLASS_PATH, target)
    listed = (source / _CLASS_PATH).read_text().strip().split(":")
    classes: set[str] = set()
    for jar in ["framemill-pipeline.jar", *(PurePosixPath(entry).name for entry in listed)]:
        with ZipFile(source / jar) as whole, ZipFile(target / jar, "w") as cut:
            names = set(whole.namelist())
            for entry in whole.infolist():
                # The DirectRunner repeats Beam's classes, and Byte Buddy has each twice. Only one copy is ever read.
                is_hidden = entry.filename in classes or _FOR_JAVA_9 + entry.filename in names
                if not is_hidden and is_used(entry.filename, platform):
                    # The wheel packs a jar's classes better as one run of bytes than the jar does one by one.
                    packing = ZIP_DEFLATED if _LIBRARY.fullmatch(entry.filename) else ZIP_STORED
                    cut.writestr(copy(entry), whole.read(entry), packing)
            classes.update(name for name in cut.namelist() if name.endswith(".class") and "META-INF" not in name)


def is_used(file: str, platform: Platform) -> bool:
    if _LIBRARY.fullmatch(file) and not file.rpartition("/")[0].endswith(platform.folders):
        return False
    return not _UNUSED.match(file)
