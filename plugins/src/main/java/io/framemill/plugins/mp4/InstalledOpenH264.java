package io.framemill.plugins.mp4;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import io.framemill.plugins.picture.InstalledLibrary;
import io.framemill.plugins.picture.Natives;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;

/**
 * The machine's own OpenH264. The bundled one was built without its assembly code, so another build
 * of the same version writes the same bytes in less than half the time.
 *
 * <p>FFmpeg sets the bundled encoder up, and is then handed one of this library in its place.
 */
final class InstalledOpenH264 {
  static final InstalledLibrary LIBRARY = new InstalledLibrary("FRAMEMILL_OPENH264", "openh264", 8);

  /**
   * The bundled version. Another might lay its settings out in another way, or write other bytes.
   */
  private static final int[] VERSION = {2, 6, 0};

  // Places in the table of an ISVCEncoder's methods, and its options, as in codec_api.h.
  private static final int INITIALIZE_EXT = 1;
  private static final int UNINITIALIZE = 3;
  private static final int SET_OPTION = 7;
  private static final int GET_OPTION = 8;
  private static final int ALL_SETTINGS = 3;
  private static final int TRACE_LEVEL = 25;

  /** More than an {@code SEncParamExt} takes. */
  private static final int SETTINGS_BYTES = 4096;

  /** Gives FFmpeg its own encoder back, as must be done before FFmpeg frees that. */
  @FunctionalInterface
  interface Loan extends AutoCloseable {
    Loan NONE = () -> {};

    @Override
    void close();
  }

  private final NativeLibrary library;

  private InstalledOpenH264(NativeLibrary library) {
    this.library = library;
  }

  /** Looks for it as a process with some environment variables would. */
  static Optional<InstalledOpenH264> find(Map<String, String> environment) {
    return LIBRARY
        .files(environment)
        .map(InstalledOpenH264::load)
        .flatMap(Optional::stream)
        .filter(any -> Natives.knowsPrivateStructs())
        .findFirst();
  }

  private static Optional<InstalledOpenH264> load(String file) {
    try {
      NativeLibrary library = NativeLibrary.getInstance(file);
      int[] version = new int[4];
      library.getFunction("WelsGetCodecVersionEx").invokeVoid(new Object[] {version});
      return Arrays.equals(VERSION, Arrays.copyOf(version, VERSION.length))
          ? Optional.of(new InstalledOpenH264(library))
          : Optional.empty();
    } catch (LinkageError absent) {
      return Optional.empty();
    }
  }

  /** Takes over from an encoder that is open, and has had no frame. If it cannot, that goes on. */
  Loan lendTo(AVCodecContext open) {
    // FFmpeg's private state starts with a pointer to its class, and then one to the encoder.
    Pointer place = new Pointer(open.priv_data().address() + Native.POINTER_SIZE);
    Pointer bundled = place.getPointer(0);
    PointerByReference made = new PointerByReference();
    if (library.getFunction("WelsCreateSVCEncoder").invokeInt(new Object[] {made}) != 0) {
      return Loan.NONE;
    }
    Pointer own = made.getValue();
    try (Memory settings = new Memory(SETTINGS_BYTES)) {
      if (method(own, SET_OPTION).invokeInt(new Object[] {own, TRACE_LEVEL, new IntByReference(0)})
              == 0
          && method(bundled, GET_OPTION).invokeInt(new Object[] {bundled, ALL_SETTINGS, settings})
              == 0
          && method(own, INITIALIZE_EXT).invokeInt(new Object[] {own, settings}) == 0) {
        place.setPointer(0, own);
        // This frees its pictures.
        method(bundled, UNINITIALIZE).invokeInt(new Object[] {bundled});
      }
    }
    return () -> {
      place.setPointer(0, bundled);
      library.getFunction("WelsDestroySVCEncoder").invokeVoid(new Object[] {own});
    };
  }

  private static Function method(Pointer encoder, int place) {
    return Function.getFunction(
        encoder.getPointer(0).getPointer((long) place * Native.POINTER_SIZE));
  }

  @Override
  public String toString() {
    return "OpenH264 2.6 (" + Objects.toString(library.getFile(), library.getName()) + ")";
  }
}
