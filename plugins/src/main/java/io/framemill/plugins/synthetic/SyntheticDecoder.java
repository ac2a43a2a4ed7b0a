package io.framemill.plugins.synthetic;

import static java.util.Objects.requireNonNullElse;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltInDecoder;
import io.framemill.spi.Arguments;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Frame;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Reason;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Spec;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code synthetic} decoder. */
@AutoService(DecoderFactory.class)
public final class SyntheticDecoder extends BuiltInDecoder {
  private static final double RATE = 30;
  private static final Pattern NAME = Pattern.compile("synthetic:(noise|black)(?:\\?(.*))?");
  private static final Parameter<Integer> FRAMES =
      Parameter.integer("frames", 1, "").withDefault("60");
  private static final Parameter<Integer> HEIGHT =
      Parameter.integer("height", 1, "").withDefault("480");
  private static final Parameter<Integer> WIDTH =
      Parameter.integer("width", 1, "").withDefault("640");

  public SyntheticDecoder() {
    super(
        "synthetic",
        "synthetic:noise and synthetic:black, with ?frames=60&height=480&width=640.",
        OptionalInt.of(40));
  }

  @Override
  public boolean claims(Source source) {
    return source instanceof Source.Named named && named.name().startsWith("synthetic:");
  }

  @Override
  public Video open(Source source, DecodeOptions options) throws VideoException {
    Matcher name = NAME.matcher(((Source.Named) source).name());
    try {
      if (!name.matches()) {
        throw new IllegalArgumentException("there is no such pattern");
      }
      Map<String, String> query =
          Spec.parseWords(requireNonNullElse(name.group(2), "").replace('&', ' '));
      Arguments arguments = Arguments.of(List.of(FRAMES, HEIGHT, WIDTH), query);
      Size size = Limits.checkSize(arguments.get(HEIGHT), arguments.get(WIDTH));
      VideoInfo info =
          VideoInfo.atRate(size, Limits.checkFrames(arguments.get(FRAMES)), RATE).build();
      return new Generated(info, name.group(1).equals("noise"), options);
    } catch (IllegalArgumentException e) {
      throw new VideoException(Reason.BAD_PARAMS, e.getMessage() + "; write " + summary(), e);
    }
  }

  private record Generated(VideoInfo info, boolean noise, DecodeOptions options) implements Video {
    @Override
    public void read(int[] frames, Receiver receiver) throws VideoException {
      byte[] pixels = new byte[(int) (3 * info.size().area())];
      for (int frame : frames) {
        options.checkDeadline();
        if (noise) {
          new SplittableRandom(frame).nextBytes(pixels);
        }
        receiver.accept(frame, Frame.of(RgbImage.packed(info.size(), pixels)));
      }
    }

    @Override
    public long picturesToDecode(int[] frames) {
      return frames.length;
    }
  }
}
