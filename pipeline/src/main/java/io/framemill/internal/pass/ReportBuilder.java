package io.framemill.internal.pass;

import io.framemill.internal.sample.ClipCoverage;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.RowShapes;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.internal.settings.KeepRule;
import io.framemill.internal.video.OpenVideo;
import io.framemill.spi.Appearance;
import io.framemill.spi.Clip;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notes what becomes of a pass's clips, for its {@link DecodeReport}. */
final class ReportBuilder {
  private final SampledVideo sampled;
  private final RowShapes shapes;
  private final long framesBefore;
  private final List<Integer> clips = new ArrayList<>();
  private final Map<String, List<Integer>> dropped = new TreeMap<>();
  private final List<Integer> cuts = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable Appearance appearance;
  private NumberSet covered = NumberSet.NONE;
  private boolean coversAll;
  private long rows;

  ReportBuilder(SampledVideo sampled, RowShapes shapes) {
    this.sampled = sampled;
    this.shapes = shapes;
    framesBefore = sampled.video().framesDecoded();
  }

  void sampled(PlannedClip clip) throws VideoException, IOException {
    if (clips.isEmpty()) {
      appearance = shapes.appearance(clip.video(), clip.resize()).orElse(null);
    }
    clips.add(clip.number());
    sampled
        .recipe()
        .resizer()
        .call(it -> it.warning(clip.video(), clip.clip()))
        .ifPresent(warnings::add);
  }

  void dropped(PlannedClip clip, KeepRule rule) {
    dropped.computeIfAbsent(rule.toString(), any -> new ArrayList<>()).add(clip.number());
  }

  void kept(PlannedClip clip) throws VideoException {
    rows += (long) clip.resize().views().size() * shapes.parts(clip.clip(), clip.whole()).size();
  }

  /** Takes some of the video's clips, and whether they are all that it has. */
  void covers(List<Clip> some, boolean all) {
    covered = covered.plus(ClipCoverage.framesCovered(some.stream().map(Clip::frames)));
    coversAll = all;
  }

  /** Takes cuts as the sampler numbers them. */
  void cuts(List<Integer> some) {
    some.forEach(cut -> cuts.add(sampled.offset() + cut));
  }

  DecodeReport build() {
    OpenVideo video = sampled.video();
    Map<String, NumberSet> byRule = new TreeMap<>();
    dropped.forEach((rule, numbers) -> byRule.put(rule, setOf(numbers)));
    return new DecodeReport(
        setOf(clips),
        byRule,
        cuts,
        rows,
        video.decoder(),
        video.fallback().orElse(null),
        Stream.concat(sampled.warnings().stream(), warnings.stream()).toList(),
        appearance,
        coversAll ? ClipCoverage.of(sampled.info().frameCount(), covered) : null,
        coversAll ? null : covered,
        video.framesDecoded() - framesBefore,
        sampled.file().takeBytesRead());
  }

  private static NumberSet setOf(List<Integer> numbers) {
    return NumberSet.of(numbers.stream().mapToInt(Integer::intValue));
  }
}
