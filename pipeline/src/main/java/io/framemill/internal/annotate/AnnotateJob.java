package io.framemill.internal.annotate;

import io.framemill.internal.columns.Selection;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.SoundFormat;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code annotate}: everything that its workers are told.
 *
 * @param sound the form in which the dataset stores that, if it does
 * @param onCluster whether its runner repeats failed work, so that attempts have to be marked
 */
public record AnnotateJob(
    String run,
    Dataset dataset,
    TensorFormat tensor,
    @Nullable SoundFormat sound,
    List<Maker> makers,
    Selection selection,
    List<String> pluginJars,
    Options options,
    boolean onCluster)
    implements Serializable {
  /**
   * The flags that say how it works, and not what it makes.
   *
   * @param limit how many of the dataset's first clips it takes
   * @param timeoutSeconds for each clip; 0 for the default
   */
  public record Options(
      long limit,
      boolean retryFailed,
      double maxFailedFraction,
      double timeoutSeconds,
      boolean isolate)
      implements Serializable {}

  /** Returns the dataset whose clips it reads. With {@code --against}, it writes to another. */
  Dataset clips() {
    return selection.dataset();
  }

  Catalog catalog() {
    return Catalog.with(pluginJars);
  }

  Optional<SoundFormat> storedSound() {
    return Optional.ofNullable(sound);
  }

  public Noticeboard board() {
    return new Noticeboard(dataset, run);
  }
}
