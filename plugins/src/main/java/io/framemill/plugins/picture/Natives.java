package io.framemill.plugins.picture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_version;
import static org.bytedeco.ffmpeg.global.avformat.avformat_version;
import static org.bytedeco.ffmpeg.global.avutil.AV_CPU_FLAG_SLOW_GATHER;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_INFO;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_QUIET;
import static org.bytedeco.ffmpeg.global.avutil.av_force_cpu_flags;
import static org.bytedeco.ffmpeg.global.avutil.av_get_cpu_flags;
import static org.bytedeco.ffmpeg.global.avutil.av_log_set_level;
import static org.bytedeco.ffmpeg.global.avutil.av_strerror;
import static org.bytedeco.ffmpeg.global.swscale.swscale_version;
import static org.bytedeco.opencv.global.opencv_core.setNumThreads;

import java.io.IOException;
import java.util.Optional;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.opencv.global.opencv_imgproc;

/** Loads the bundled native libraries, once, with the settings that a many-threaded job needs. */
public final class Natives {
  static {
    // Every native object here has an owner that frees it, so JavaCPP's own memory accounting
    // would only add a lock and a system call to each allocation.
    setDefault("org.bytedeco.javacpp.maxBytes", "0");
    setDefault("org.bytedeco.javacpp.maxPhysicalBytes", "0");
    // Otherwise an active conda environment's FFmpeg or OpenCV would be loaded in their place.
    setDefault("org.bytedeco.javacpp.pathsFirst", "false");
  }

  /**
   * Before raising it, check {@code DecodeStatus} and {@code InstalledOpenH264} against the source.
   */
  private static final int KNOWN_AVCODEC = 62;

  private Natives() {}

  /** Call before using FFmpeg. */
  public static void loadFfmpeg() {
    require(Ffmpeg.FAILURE);
  }

  /** Returns whether FFmpeg's private structs are laid out as the code that reads them expects. */
  public static boolean knowsPrivateStructs() {
    loadFfmpeg();
    return avcodec_version() >> 16 == KNOWN_AVCODEC;
  }

  /** Call before using OpenCV. */
  public static void loadOpenCv() {
    require(OpenCv.FAILURE);
  }

  private static void require(Optional<String> failure) {
    if (failure.isPresent()) {
      throw new UnsatisfiedLinkError(failure.get());
    }
  }

  /** The JVM gives the cause only to the first caller, so it is kept for the others. */
  private static Optional<String> tryLoad(String library, Runnable firstCall) {
    try {
      firstCall.run();
      return Optional.empty();
    } catch (LinkageError e) {
      return Optional.of(
          "the bundled "
              + library
              + " does not load ("
              + requireNonNullElse(e.getMessage(), e)
              + "). It is unpacked into "
              + cacheFolder()
              + ", which needs 200 MiB and must allow programs to run; make room, or name another"
              + " folder with -Dorg.bytedeco.javacpp.cachedir. It also needs glibc 2.35, libstdc++"
              + " 12 and libudev");
    }
  }

  private static String cacheFolder() {
    try {
      return Loader.getCacheDir().toString();
    } catch (IOException e) {
      return System.getProperty("user.home") + "/.javacpp/cache";
    }
  }

  /** Returns FFmpeg's words for one of its error codes. */
  public static String errorText(int code) {
    byte[] text = new byte[128];
    av_strerror(code, text, text.length);
    return new String(text, UTF_8).trim();
  }

  private static void setDefault(String key, String value) {
    System.getProperties().putIfAbsent(key, value);
  }

  private static final class Ffmpeg {
    static final Optional<String> FAILURE =
        tryLoad(
            "FFmpeg",
            () -> {
              // Faults reach the user through the ledger, with the file's name.
              av_log_set_level(
                  Boolean.getBoolean("framemill.ffmpegLog") ? AV_LOG_INFO : AV_LOG_QUIET);
              // Each library is unpacked on first use, and the folder may fill up at any of them.
              avformat_version();
              swscale_version();
              // swscale's code with gathers gives the same bytes, but on many processors at half
              // the speed.
              av_force_cpu_flags(av_get_cpu_flags() | AV_CPU_FLAG_SLOW_GATHER);
            });
  }

  private static final class OpenCv {
    static final Optional<String> FAILURE =
        tryLoad(
            "OpenCV",
            () -> {
              // Videos run in parallel already; a second pool would only compete with them.
              setNumThreads(0);
              Loader.load(opencv_imgproc.class);
            });
  }
}
