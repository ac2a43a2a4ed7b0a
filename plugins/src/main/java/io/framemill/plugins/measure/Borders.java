package io.framemill.plugins.measure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import io.framemill.spi.Size;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@code borders} measure. */
@AutoService(MeasureFactory.class)
public final class Borders extends BuiltIn implements MeasureFactory {
  /** A row or column is lit if its mean is above this in some frame. */
  private static final int DARK = 24;

  public Borders() {
    super("borders", "The share of the frame that is black bars, from 0 to 1.");
  }

  @Override
  public Measure<?> create(Arguments arguments) {
    return new LitLines();
  }

  private static final class LitLines implements GreyMeasure {
    private final BitSet rows = new BitSet();
    private final BitSet columns = new BitSet();
    private @Nullable Size size;

    @Override
    public void add(GreyPreview any) {
      size = requireNonNullElse(size, any.size());
      GreyPreview frame = any.at(size);
      int[] rowSums = new int[size.height()];
      int[] columnSums = new int[size.width()];
      for (int y = 0; y < rowSums.length; y++) {
        for (int x = 0; x < columnSums.length; x++) {
          rowSums[y] += frame.get(y, x);
          columnSums[x] += frame.get(y, x);
        }
      }
      markLit(rowSums, size.width(), rows);
      markLit(columnSums, size.height(), columns);
    }

    private static void markLit(int[] sums, int length, BitSet lit) {
      IntStream.range(0, sums.length).filter(line -> sums[line] > DARK * length).forEach(lit::set);
    }

    @Override
    public double value() {
      return 1 - (double) span(rows) * span(columns) / requireNonNull(size).area();
    }

    private static int span(BitSet lit) {
      return lit.isEmpty() ? 0 : lit.length() - lit.nextSetBit(0);
    }
  }
}
