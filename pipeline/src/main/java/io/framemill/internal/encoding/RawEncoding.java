package io.framemill.internal.encoding;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.auto.service.AutoService;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Extraction;
import io.framemill.spi.Field;
import io.framemill.spi.Frame;
import io.framemill.spi.Value;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Frames as the bytes of their tensor. */
@AutoService(FrameEncoding.class)
public record RawEncoding() implements FrameEncoding {
  @Override
  public String name() {
    return RowSchema.RAW;
  }

  @Override
  public Field.Type type() {
    return Field.Type.TENSOR;
  }

  @Override
  public Extraction<ResizedFrame> begin(RowHeader row, int quality) {
    byte[] pixels = new byte[row.rawBytes()];
    return new Extraction<>() {
      @Override
      public void add(int slot, ResizedFrame frame) throws VideoException, IOException {
        frame.writeTo(pixels, slot);
      }

      @Override
      public CompletionStage<List<Value>> finish() {
        return completedFuture(List.of(row.framesOf(pixels)));
      }
    };
  }

  @Override
  public void pictures(Row row, int[] slots, TensorFormat tensor, Video.Receiver receiver)
      throws VideoException {
    for (int slot : slots) {
      receiver.accept(slot, Frame.of(tensor.picture(row.pixels(), slot, row.header().size())));
    }
  }

  @Override
  public long estimate(long rawBytes) {
    return rawBytes;
  }
}
