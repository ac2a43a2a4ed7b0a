package io.framemill.it;

import com.google.auto.service.AutoService;
import io.framemill.spi.Arguments;
import io.framemill.spi.Captioner;
import io.framemill.spi.CaptionerFactory;
import io.framemill.spi.Clip;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/**
 * A decoder and a sampler that misbehave on demand. {@code trap://WHAT/WHEN/FILE} does WHAT at
 * frame WHEN, on opening if that is -1, or on closing if it is -2, for as long as FILE exists or if
 * there is none. Each time, FILE grows by a byte.
 */
public final class Traps {
  private static final Size SIZE = new Size(512, 512);

  private Traps() {}

  private static IllegalStateException whereAmI() {
    return new IllegalStateException(
        "process "
            + ProcessHandle.current().pid()
            + " with a heap of "
            + (Runtime.getRuntime().maxMemory() >> 20)
            + " MiB");
  }

  /** Packs these plugins into a jar, for jobs in other processes. */
  static Path jar(Path jar) throws IOException {
    Path classes = Path.of("target/test-classes");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.walk(classes)) {
      for (Path file :
          files
              .filter(
                  path ->
                      path.getFileName()
                          .toString()
                          .matches("(Traps|Everything).*|io\\.framemill\\.spi.*"))
              .toList()) {
        out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
        Files.copy(file, out);
      }
    }
    return jar;
  }

  @AutoService(DecoderFactory.class)
  public static final class TrapDecoder implements DecoderFactory, Decoder {
    @Override
    public String name() {
      return "trap";
    }

    @Override
    public String summary() {
      return "Misbehaves.";
    }

    @Override
    public Decoder create(Arguments arguments) {
      return this;
    }

    @Override
    public boolean claims(Source source) {
      return source instanceof Source.Named named && named.name().startsWith("trap://");
    }

    @Override
    public Video open(Source source, DecodeOptions options) throws VideoException, IOException {
      String[] parts = ((Source.Named) source).name().substring("trap://".length()).split("/", 3);
      Trap trap =
          new Trap(
              parts[0],
              Integer.parseInt(parts[1]),
              parts.length > 2 ? Path.of("/" + parts[2]) : Path.of("/"));
      trap.spring(-1);
      return trap;
    }
  }

  private record Trap(String what, int when, Path armedBy) implements Video {
    @Override
    public VideoInfo info() {
      return VideoInfo.atRate(SIZE, 128, 30).build();
    }

    @Override
    public long picturesToDecode(int[] frames) {
      return 50L * frames.length;
    }

    @Override
    public void read(int[] frames, Receiver receiver) throws VideoException, IOException {
      byte[] pixels = new byte[(int) (3 * SIZE.area())];
      for (int frame : frames) {
        spring(frame);
        Arrays.fill(pixels, (byte) frame);
        receiver.accept(
            what.equals("neighbour") ? frame + 1 : frame, Frame.of(RgbImage.packed(SIZE, pixels)));
      }
    }

    @Override
    public void close() {
      try {
        spring(-2);
      } catch (VideoException | IOException e) {
        throw new IllegalStateException(e);
      }
    }

    void spring(int frame) throws VideoException, IOException {
      if (frame != when || !Files.exists(armedBy)) {
        return;
      }
      if (Files.isRegularFile(armedBy)) {
        Files.write(armedBy, new byte[1], StandardOpenOption.APPEND);
      }
      switch (what) {
        case "halt" -> Runtime.getRuntime().halt(1);
        case "throw" -> throw new IllegalStateException("a bug");
        case "tell" -> throw whereAmI();
        case "io" -> throw new IOException("the cable came loose");
        case "damage" -> throw new VideoException(Reason.DAMAGED, "frame " + frame + " is corrupt");
        case "hang" -> {
          // Deaf to interrupts, as native code is.
          while (Files.exists(armedBy)) {
            Thread.interrupted();
            LockSupport.parkNanos(20_000_000);
          }
        }
        default -> {}
      }
    }
  }

  /** Serves the first two frames of a file as FFmpeg does, then declines. */
  @AutoService(DecoderFactory.class)
  public static final class Quitter implements DecoderFactory, Decoder {
    @Override
    public String name() {
      return "quitter";
    }

    @Override
    public String summary() {
      return "Gives up part of the way.";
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
    public Video open(Source source, DecodeOptions options) throws VideoException, IOException {
      DecoderFactory ffmpeg =
          ServiceLoader.load(DecoderFactory.class).stream()
              .map(ServiceLoader.Provider::get)
              .filter(it -> it.name().equals("ffmpeg"))
              .findFirst()
              .orElseThrow();
      Video video = ffmpeg.create(Arguments.parse(ffmpeg, "")).open(source, options);
      return new Video() {
        @Override
        public VideoInfo info() {
          return video.info();
        }

        @Override
        public void read(int[] frames, Receiver receiver) throws VideoException, IOException {
          video.read(Arrays.copyOf(frames, 2), receiver);
          throw new DeclinedException(Reason.IO, "its memory ran out");
        }

        @Override
        public void close() {
          video.close();
        }
      };
    }
  }

  /** Asks for a frame past the end of a video of 7 frames, and throws on one of 8. */
  @AutoService(SamplerFactory.class)
  public static final class Wild implements SamplerFactory {
    @Override
    public String name() {
      return "wild";
    }

    @Override
    public String summary() {
      return "Misbehaves.";
    }

    @Override
    public Sampler create(Arguments arguments) {
      return (video, random) -> Plan.of(Clip.of(7 / (video.frameCount() == 8 ? 0 : 1)));
    }
  }

  /** Fails each frame, and says in which process. */
  @AutoService(ResizerFactory.class)
  public static final class Telltale implements ResizerFactory, Kernel {
    @Override
    public String name() {
      return "telltale";
    }

    @Override
    public String summary() {
      return "Misbehaves.";
    }

    @Override
    public Resizer create(Arguments arguments) {
      return (video, clip) -> Resize.to(this, SIZE);
    }

    @Override
    public Scaler open(Size size) {
      throw whereAmI();
    }
  }

  /** Gives the number of a clip's grey, and springs a trap on one of them. */
  @AutoService(MeasureFactory.class)
  public static final class Tripwire implements MeasureFactory {
    private static final Parameter<String> DOES =
        Parameter.of("does", "a deed", word -> word, "What.");
    private static final Parameter<Integer> ON = Parameter.integer("on", 0, "When.");
    private static final Parameter<Path> ARMED =
        Parameter.of("armed", "a file", Path::of, "For how long.");

    @Override
    public String name() {
      return "tripwire";
    }

    @Override
    public String summary() {
      return "Misbehaves.";
    }

    @Override
    public List<Parameter<?>> parameters() {
      return List.of(DOES, ON, ARMED);
    }

    @Override
    public Measure<?> create(Arguments given) {
      return new Measure<Integer>() {
        private int grey;

        @Override
        public Preview<Integer> preview() {
          return frame -> Math.round(frame.rgb().get(0, 0, 0) / 20f);
        }

        @Override
        public void add(Integer number) {
          grey = number;
        }

        @Override
        public double value() throws VideoException {
          try {
            new Trap(given.get(DOES), given.get(ON), given.get(ARMED)).spring(grey);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return grey;
        }
      };
    }
  }

  /** Captions a clip with what it was shown, and throws on the video 2.y4m. */
  @AutoService(CaptionerFactory.class)
  public static final class Parrot implements CaptionerFactory, Captioner {
    @Override
    public String name() {
      return "parrot";
    }

    @Override
    public String summary() {
      return "Repeats.";
    }

    @Override
    public Captioner create(Arguments arguments) {
      return this;
    }

    @Override
    public Input input() {
      return new Input.Frames(2, 8);
    }

    @Override
    public String caption(Shown clip) {
      if (clip.id().startsWith("2.y4m")) {
        throw new IllegalStateException("a bug");
      }
      return clip.files().size() + " frames of " + clip.id();
    }
  }

  /** Gives no number for a clip of one frame, and throws on the third of any other. */
  @AutoService(MeasureFactory.class)
  public static final class Fickle implements MeasureFactory, Measure<Size> {
    private int frames;

    @Override
    public String name() {
      return "fickle";
    }

    @Override
    public String summary() {
      return "Misbehaves.";
    }

    @Override
    public Measure<?> create(Arguments arguments) {
      return new Fickle();
    }

    @Override
    public Preview<Size> preview() {
      return Frame::size;
    }

    @Override
    public void add(Size size) {
      if (++frames == 3) {
        throw new IllegalStateException("a bug");
      }
    }

    @Override
    public double value() {
      return Double.NaN;
    }
  }
}
