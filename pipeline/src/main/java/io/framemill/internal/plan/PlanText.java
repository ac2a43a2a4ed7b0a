package io.framemill.internal.plan;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.internal.plan.PlanTotals.Sum;
import io.framemill.internal.sample.Survey;
import java.util.ArrayList;
import java.util.List;

/** The lines that are printed before decoding starts. */
public final class PlanText {
  /** Less work than this, about ten seconds of a core, is over before advice could be followed. */
  private static final long WORTH_ADVICE = 2_000_000_000L;

  private PlanText() {}

  public static String of(PlanTotals plan) {
    List<String> lines = new ArrayList<>(List.of(headline(plan)));
    if (plan.get(Sum.GUESSED) > 0) {
      lines.add("That is an estimate from the videos' lengths; their frames will decide");
    }
    if (plan.get(Sum.NEW_TEXT) + plan.get(Sum.NEW_FRAMES) > 0) {
      lines.add(
          "Refresh: new text for %s, new frames for %s"
              .formatted(videos(plan, Sum.NEW_TEXT), videos(plan, Sum.NEW_FRAMES)));
    }
    plan.unlisted().describe().ifPresent(lines::add);
    Survey.describeSaving(plan.get(Sum.PICTURES), plan.get(Sum.EXACT_PICTURES))
        .ifPresent(lines::add);
    if (plan.get(Sum.REPEATED) > 0) {
      long bytes = plan.get(Sum.REPEATED_BYTES);
      lines.add(
          ("Warning: the same frames are stored again for %s with another id, which costs %s."
                  + " --columns=id= stores them once, in about %s, where rows spell the path"
                  + " alike; label and caption are then the first row's, and annotations has all")
              .formatted(
                  videos(plan, Sum.REPEATED),
                  Words.bytes(bytes),
                  Words.bytes(plan.get(Sum.BYTES) - bytes)));
    }
    plan.costByAdvice()
        .forEach(
            (advice, cost) -> {
              if (cost >= Math.max(WORTH_ADVICE, plan.get(Sum.COST) / 10)) {
                lines.add(advice);
              }
            });
    return String.join("\n", lines);
  }

  private static String headline(PlanTotals plan) {
    String rejected =
        plan.rejected().entrySet().stream()
            .map(reason -> reason.getValue() + " " + reason.getKey())
            .collect(joining(", "));
    return "Plan: %s, %s%s, %s, %s%s%s"
        .formatted(
            videos(plan, Sum.TO_DECODE),
            plan.get(Sum.GUESSED_BYTES) > 0 ? "about " : "",
            Words.count(plan.get(Sum.CLIPS), "clip"),
            Words.count(plan.get(Sum.ROWS), "row"),
            Words.bytes(plan.get(Sum.BYTES)),
            plan.get(Sum.DONE) > 0 ? "; " + videos(plan, Sum.DONE) + " already written" : "",
            rejected.isEmpty() ? "" : "; left out: " + rejected);
  }

  private static String videos(PlanTotals plan, Sum sum) {
    return Words.count(plan.get(sum), "video");
  }
}
