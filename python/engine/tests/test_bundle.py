"""What goes into the wheel, on the platforms that this machine is not."""

import pytest

from bundle import BuildError, Platform, jars, platforms

LINUX, ARM, MAC = platforms.PLATFORMS


@pytest.mark.parametrize(
    ("file", "users"),
    [
        ("ai/onnxruntime/native/linux-aarch64/libonnxruntime.so", [ARM]),
        ("ai/onnxruntime/native/osx-aarch64/libonnxruntime.dylib", [MAC]),
        ("ai/onnxruntime/native/osx-aarch64/libonnxruntime.dylib.dSYM/Contents/Info.plist", []),
        ("ai/onnxruntime/native/win-x64/onnxruntime.dll", []),
        ("com/sun/jna/darwin-aarch64/libjnidispatch.jnilib", [MAC]),
        ("com/sun/jna/linux-x86-64/libjnidispatch.so", [LINUX]),
        ("linux/aarch64/libzstd-jni-1.5.7-24.so", [ARM]),
        ("org/xerial/snappy/native/Mac/aarch64/libsnappyjava.dylib", [MAC]),
        ("org/bytedeco/opencv/macosx-arm64/libopencv_core.414.dylib", [MAC]),
        ("org/bytedeco/opencv/linux-arm64/libjniopencv_imgcodecs.so", [ARM]),
        ("org/bytedeco/opencv/linux-x86_64/libopencv_xfeatures2d.so.414", []),
        ("org/bytedeco/ffmpeg/linux-x86_64/ffprobe", []),
        ("ThirdPartyNotices.txt", [LINUX, ARM, MAC]),
    ],
)
def test_each_platform_keeps_its_own_libraries(file, users):
    assert [platform for platform in platforms.PLATFORMS if jars.is_used(file, platform)] == users


def test_a_platform_without_libraries_is_refused(monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    with pytest.raises(BuildError, match="reads datasets anywhere"):
        Platform.current()
