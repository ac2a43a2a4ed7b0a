package io.framemill.internal.format;

import com.google.auto.service.AutoService;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Frame;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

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
  default Row encode(Row raw, int quality) {
    RowHeader header = raw.header();
    TensorFormat tensor = TensorFormat.bytes(header.layout());
    List<byte[]> images =
        IntStream.range(0, header.frames())
            .mapToObj(
                slot ->
                    Images.encode(tensor.picture(raw.pixels(), slot, header.size()), this, quality))
            .toList();
    return new Row(header, this, new byte[0], images, raw.tensors());
  }

  @Override
  default void pictures(Row row, int[] slots, TensorFormat tensor, Video.Receiver receiver)
      throws VideoException, IOException {
    for (int slot : slots) {
      receiver.accept(slot, Frame.of(Images.decode(row.files().get(slot))));
    }
  }
}
