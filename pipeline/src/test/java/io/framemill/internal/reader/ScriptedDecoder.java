package io.framemill.internal.reader;

import com.google.auto.service.AutoService;
import io.framemill.spi.Arguments;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Frame;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Decodes {@code scripted://NUMBER} to frames that say their video and place, as a test directs.
 */
public abstract class ScriptedDecoder implements DecoderFactory, Decoder {
  static final int FRAMES = 8;
  private static final Size SIZE = new Size(16, 16);

  /** What happens before each frame. */
  @FunctionalInterface
  interface Script {
    void before(String decoder, int video, int frame, DecodeOptions options)
        throws VideoException, InterruptedException;
  }

  static volatile Script script;

  /** Each opening and closing, such as {@code +device} and {@code -device}. */
  static final List<String> FILES = new CopyOnWriteArrayList<>();

  @AutoService(DecoderFactory.class)
  public static final class Device extends ScriptedDecoder {
    @Override
    public String name() {
      return "device";
    }
  }

  @AutoService(DecoderFactory.class)
  public static final class Host extends ScriptedDecoder {
    @Override
    public String name() {
      return "host";
    }
  }

  @Override
  public String summary() {
    return "Follows a test's script.";
  }

  @Override
  public OptionalInt autoOrder() {
    return OptionalInt.empty();
  }

  @Override
  public Decoder create(Arguments arguments) {
    return this;
  }

  @Override
  public boolean claims(Source source) {
    return true;
  }

  @Override
  public Video open(Source source, DecodeOptions options) {
    int number = Integer.parseInt(((Source.Named) source).name().substring("scripted://".length()));
    Script current = script;
    FILES.add("+" + name());
    return new Video() {
      @Override
      public VideoInfo info() {
        return VideoInfo.atRate(SIZE, FRAMES, 30).build();
      }

      @Override
      public void read(int[] frames, Receiver receiver)
          throws VideoException, InterruptedIOException {
        for (int frame : frames) {
          try {
            current.before(name(), number, frame, options);
          } catch (InterruptedException e) {
            throw new InterruptedIOException();
          }
          byte[] pixels = new byte[(int) (3 * SIZE.area())];
          Arrays.fill(pixels, (byte) (number * FRAMES + frame));
          receiver.accept(frame, Frame.of(RgbImage.packed(SIZE, pixels)));
        }
      }

      @Override
      public void close() {
        FILES.add("-" + name());
      }
    };
  }
}
