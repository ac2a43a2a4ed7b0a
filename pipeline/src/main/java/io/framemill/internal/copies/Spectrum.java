package io.framemill.internal.copies;

import static java.util.Comparator.comparingDouble;

import io.framemill.spi.Size;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The 16 x 16 lowest cosine terms of a grey picture, without the constant ones. They do not depend
 * on its size or shape, and their signs do not depend on its brightness or contrast.
 *
 * @param terms in the order of the bits of a {@link Hash}
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Spectrum(float[] terms) {
  private static final int WORDS = 4;

  private static final int SIDE = 16;
  private static final int[] ORDER = order();

  private static int[] order() {
    Comparator<Integer> coarseFirst =
        comparingDouble(term -> Math.hypot(term / SIDE + 1, term % SIDE + 1));
    return IntStream.range(0, WORDS)
        .flatMap(
            word ->
                IntStream.range(0, SIDE * SIDE)
                    .filter(term -> (term + 1) % 2 == word % 2)
                    .boxed()
                    .sorted(coarseFirst)
                    .skip((long) word / 2 * Long.SIZE)
                    .limit(Long.SIZE)
                    .mapToInt(Integer::intValue))
        .toArray();
  }

  /** A stretch along one side of a picture, in shares of that side. It need not end on a pixel. */
  record Stretch(double from, double to) {}

  /** Transforms one part of pictures that are given row by row. */
  static final class Transform {
    private final float[][] down;
    private final float[][] across;

    Transform(Size picture, Stretch rows, Stretch columns) {
      down = cosines(picture.height(), rows);
      across = cosines(picture.width(), columns);
    }

    /** Returns each wave's integral over each pixel, which is 0 outside the part. */
    private static float[][] cosines(int pixels, Stretch part) {
      float[][] waves = new float[SIDE][pixels];
      for (int wave = 0; wave < SIDE; wave++) {
        double turns = Math.PI * (wave + 1);
        double before = 0;
        for (int at = 0; at < pixels; at++) {
          double end = ((at + 1.0) / pixels - part.from) / (part.to - part.from);
          double integral = end > 0 && end < 1 ? 2 * Math.sin(turns * end) / turns : 0;
          waves[wave][at] = (float) (integral - before);
          before = integral;
        }
      }
      return waves;
    }

    Spectrum of(float[][] picture) {
      float[][] columns = new float[SIDE][picture[0].length];
      for (int wave = 0; wave < SIDE; wave++) {
        for (int y = 0; y < picture.length; y++) {
          addScaled(picture[y], down[wave][y], columns[wave]);
        }
      }
      float[] terms = new float[ORDER.length];
      for (int at = 0; at < terms.length; at++) {
        float[] column = columns[ORDER[at] / SIDE];
        float[] wave = across[ORDER[at] % SIDE];
        for (int x = 0; x < wave.length; x++) {
          terms[at] += wave[x] * column[x];
        }
      }
      return new Spectrum(terms);
    }
  }

  static void addScaled(float[] values, float factor, float[] sums) {
    for (int at = 0; at < sums.length; at++) {
      sums[at] += factor * values[at];
    }
  }

  /** Returns the factor by which another picture comes nearest to this one. */
  float shareOf(Spectrum other) {
    double product = 0;
    double square = 0;
    for (int at = 0; at < terms.length; at++) {
      product += terms[at] * other.terms[at];
      square += other.terms[at] * other.terms[at];
    }
    return square == 0 ? 0 : (float) (product / square);
  }

  Spectrum minus(float factor, Spectrum other) {
    float[] rest = terms.clone();
    addScaled(other.terms, -factor, rest);
    return new Spectrum(rest);
  }

  /** Returns the size of its median term, in grey levels. */
  float strength() {
    float[] sizes = new float[terms.length];
    for (int at = 0; at < terms.length; at++) {
      sizes[at] = Math.abs(terms[at]);
    }
    Arrays.sort(sizes);
    return sizes[sizes.length / 2];
  }

  Hash signs() {
    long[] words = new long[WORDS];
    for (int at = 0; at < terms.length; at++) {
      words[at / Long.SIZE] |= (terms[at] > 0 ? 1L : 0) << (at % Long.SIZE);
    }
    return new Hash(words[0], words[1], words[2], words[3]);
  }
}
