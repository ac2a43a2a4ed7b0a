package io.framemill.internal.pass;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Frame;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FrameAssemblerTest {
  private static final Frame FRAME = Frame.of(RgbImage.packed(new Size(1, 1), new byte[3]));

  private final List<int[]> reads = new ArrayList<>();
  private final List<int[]> finished = new ArrayList<>();
  private long held;
  private long mostHeld;

  private void assemble(List<int[]> clips, long budget) throws Exception {
    FrameAssembler assembler =
        new FrameAssembler(
            (frames, receiver) -> {
              reads.add(frames);
              for (int frame : frames) {
                receiver.accept(new SourceFrame(frame, FRAME));
              }
            },
            budget);
    for (int[] clip : clips) {
      assembler.add(new Recorder(clip), () -> {});
    }
    assembler.flush();
  }

  @Test
  void aLongRunOfClipsStreamsThroughOneRead() throws Exception {
    assemble(
        IntStream.range(0, 100)
            .mapToObj(clip -> new int[] {4 * clip, 4 * clip + 2, 4 * clip + 4})
            .toList(),
        6);
    assertThat(reads)
        .singleElement()
        .isEqualTo(IntStream.rangeClosed(0, 200).map(frame -> 2 * frame).toArray());
    assertThat(mostHeld).isEqualTo(6);
  }

  @Test
  void anyClipsComeOutWholeInOrderAndWithinTheBudget() throws Exception {
    Random random = new Random(7);
    List<int[]> clips =
        Stream.generate(() -> random.ints(1 + random.nextInt(6), 0, 50).toArray())
            .limit(500)
            .toList();
    assemble(clips, 20);
    assertThat(finished).containsExactlyElementsOf(clips);
    assertThat(mostHeld).isLessThanOrEqualTo(20);
  }

  private final class Recorder implements FrameAssembler.Buffer {
    private final int[] frames;
    private int[] got;

    Recorder(int[] frames) {
      this.frames = frames;
    }

    @Override
    public int[] frames() {
      return frames;
    }

    @Override
    public long bytes() {
      return frames.length;
    }

    @Override
    public void put(int slot, SourceFrame frame) {
      if (got == null) {
        got = new int[frames.length];
        held += bytes();
        mostHeld = Math.max(mostHeld, held);
      }
      got[slot] = frame.index();
    }

    @Override
    public void finish() {
      held -= bytes();
      finished.add(got);
    }
  }
}
