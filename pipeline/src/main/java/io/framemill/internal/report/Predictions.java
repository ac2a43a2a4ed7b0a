package io.framemill.internal.report;

import static java.util.Comparator.comparingDouble;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Holds each video's probabilities against its label, and counts how often they agree. */
public final class Predictions {
  private static final int TOP = 5;

  private final ScoreTable table;
  private final Map<Long, String> names = new TreeMap<>();
  private long labelled;
  private long top1;
  private long top5;
  private long unnumbered;
  private @Nullable String misfit;
  private boolean mapDiffers;

  /** Takes the dataset's label map, which may be empty. */
  public Predictions(ScoreTable table, Map<String, Long> labelMap) {
    this.table = table;
    labelMap.forEach((name, number) -> names.putIfAbsent(number, name));
  }

  /** Returns a video's label and prediction, as fields of its line. */
  public ObjectNode add(String id, double[] probabilities) {
    ScoreTable.Facts video = table.facts(id);
    // A map that counts from 1, as UCF's does, is as long as the logits all the same.
    List<Long> classes =
        names.size() == probabilities.length
            ? List.copyOf(names.keySet())
            : LongStream.range(0, probabilities.length).boxed().toList();
    mapDiffers |= !names.isEmpty() && names.size() != probabilities.length;
    List<Long> best =
        IntStream.range(0, probabilities.length)
            .boxed()
            .sorted(comparingDouble(logit -> -probabilities[logit]))
            .limit(TOP)
            .map(classes::get)
            .toList();
    Long label = video.labelIndex();
    if (label == null) {
      unnumbered += video.label() == null ? 0 : 1;
    } else if (classes.contains(label)) {
      labelled++;
      top1 += best.get(0).equals(label) ? 1 : 0;
      top5 += best.contains(label) ? 1 : 0;
    } else if (label >= 0 && misfit == null) {
      // Test sets mark the lack of a label with -1.
      misfit =
          "%s has the label %s, but its %s logits are the classes 0 to %s"
              .formatted(Words.quoted(id), label, classes.size(), classes.size() - 1);
    }
    ObjectNode fields =
        Json.object()
            .put("label", video.label())
            .put("label_index", label)
            .put("prediction", best.get(0));
    return names.isEmpty() ? fields : fields.put("predicted_label", names.get(best.get(0)));
  }

  /** The shares of the labelled videos whose label is the best class, and among the best five. */
  public record Accuracy(long videos, double top1, double top5) {}

  public Optional<Accuracy> accuracy() {
    return misfit != null || labelled == 0
        ? Optional.empty()
        : Optional.of(new Accuracy(labelled, (double) top1 / labelled, (double) top5 / labelled));
  }

  /** Returns the lines that give the accuracy, or say why there is none. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>();
    if (misfit != null) {
      lines.add(
          "Warning: no accuracy, since "
              + misfit
              + "; make the dataset with a --labelMap of the model's classes.");
    } else if (labelled > 0) {
      lines.add(
          String.format(
              Locale.ROOT,
              "Accuracy on %s: top-1 %.2f%%, top-5 %.2f%%",
              Words.count(labelled, "labelled video"),
              100.0 * top1 / labelled,
              100.0 * top5 / labelled));
    }
    if (mapDiffers) {
      lines.add(
          "Warning: the logits are not as many as the %s classes of the label map, so logit i was taken for class i."
              .formatted(names.size()));
    }
    if (unnumbered > 0) {
      lines.add(
          "Warning: the labels of %s are no numbers, and so count for no accuracy; make the dataset with --labelMap."
              .formatted(Words.count(unnumbered, "video")));
    }
    return lines;
  }
}
