package io.framemill.internal.encoding;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.auto.service.AutoService;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Extraction;
import io.framemill.spi.Field;
import io.framemill.spi.Frame;
import io.framemill.spi.Value;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Each frame as an image file, by the JDK's own codecs. */
public interface ImageEncoding extends FrameEncoding {
  /** Loses detail, and is about eight times smaller than raw frames. */
  @AutoService(FrameEncoding.class)
  record Jpeg() implements ImageEncoding {
    @Override
    public String name() {
      return "jpeg";
    }

    @Override
    public long estimate(long rawBytes) {
      return rawBytes / 8;
    }

    @Override
    public Optional<String> qualityFlag() {
      return Optional.of("jpegQuality");
    }
  }

  /** Loses nothing. */
  @AutoService(FrameEncoding.class)
  record Png() implements ImageEncoding {
    @Override
    public String name() {
      return "png";
    }

    @Override
    public long estimate(long rawBytes) {
      return rawBytes / 2;
    }
  }

  @Override
  default Field.Type type() {
    return Field.Type.FILES;
  }

  @Override
  default Extraction<ResizedFrame> begin(RowHeader row, int quality) {
    byte[][] images = new byte[row.frames()][];
    return new Extraction<>() {
      @Override
      public void add(int slot, ResizedFrame frame) throws VideoException, IOException {
        images[slot] = Images.encode(frame.picture(), ImageEncoding.this, quality);
      }

      @Override
      public CompletionStage<List<Value>> finish() {
        return completedFuture(List.of(row.framesOf(type(), List.of(images))));
      }
    };
  }

  @Override
  default void pictures(Row row, int[] slots, TensorFormat tensor, Video.Receiver receiver)
      throws VideoException, IOException {
    for (int slot : slots) {
      receiver.accept(slot, Frame.of(Images.decode(row.files().get(slot))));
    }
  }
}
