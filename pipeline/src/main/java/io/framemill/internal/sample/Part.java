package io.framemill.internal.sample;

import io.framemill.internal.row.RowHeader;
import io.framemill.internal.tensor.SampleRange;
import java.util.Optional;

/**
 * One row of a view, as it is planned.
 *
 * @param sound its share of the clip's sound, if it has any
 */
public record Part(RowHeader header, Optional<SampleRange> sound) {
  public long soundBytes() {
    return sound.map(SampleRange::bytes).orElse(0L);
  }
}
