package io.framemill.internal.cli;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.internal.config.Flag;
import io.framemill.internal.config.Flags;
import io.framemill.internal.config.Settings;
import io.framemill.internal.format.Header;
import io.framemill.internal.format.Place;
import io.framemill.internal.input.Entry;
import io.framemill.internal.report.Survey;
import io.framemill.internal.work.ProbeTask;
import io.framemill.internal.work.Supervisor;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** {@code framemill probe VIDEO}. */
final class ProbeCommand {
  private static final int MAX_CLIPS = 20;
  private static final int MAX_FRAMES = 200;

  private ProbeCommand() {}

  static int run(Flags flags, PrintStream out) throws IOException, VideoException {
    flags.allowOnly(Settings.KEYS);
    Entry video = Entry.single(flags.operand("a video"), flags);
    boolean withRows =
        flags
            .find(Flag.RECIPE)
            .or(() -> flags.find(Flag.SAMPLER))
            .or(() -> flags.find(Flag.RESIZE))
            .isPresent();
    Settings settings =
        Settings.of(
            flags.find(Flag.RECIPE).isPresent() ? flags : flags.withDefault(Flag.SAMPLER, "all"));
    List<Header> clips;
    try (Supervisor supervisor = new Supervisor(flags.isSet(Flag.ISOLATE))) {
      clips =
          supervisor.run(
              new ProbeTask(video, settings, withRows), facts -> describe(video, facts, out));
    } catch (VideoException e) {
      throw new VideoException(
          e.reason(), video.order().media().brief() + ": " + e.getMessage(), e);
    }
    for (Header clip : clips.subList(0, Math.min(MAX_CLIPS, clips.size()))) {
      Place place = clip.place();
      out.printf(
          "clip %d of %d: %s, %s, %s each%n",
          place.clip(),
          place.clips(),
          Survey.shapeOf(clip),
          Words.count(place.views(), "view"),
          Words.count(place.parts(), "part"));
      int[] frames = clip.frameIndices();
      out.println(
          "  frames "
              + Arrays.stream(frames)
                  .limit(MAX_FRAMES)
                  .mapToObj(String::valueOf)
                  .collect(joining(" "))
              + (frames.length > MAX_FRAMES ? " ... " + frames[frames.length - 1] : ""));
    }
    if (clips.size() > MAX_CLIPS) {
      out.println("and " + (clips.size() - MAX_CLIPS) + " more");
    }
    return CommandLine.DONE;
  }

  private static void describe(Entry video, ProbeTask.Facts facts, PrintStream out) {
    VideoInfo info = facts.info();
    out.println(video.order().media().brief());
    out.println(
        "  id         "
            + video.id()
            + " (random frames follow it; --id gives the one that a job has)");
    out.printf(
        Locale.ROOT,
        "  frames     %d, of which %d keyframes%n",
        info.frameCount(),
        info.keyframes().length);
    out.printf(Locale.ROOT, "  duration   %.3f s%n", info.duration());
    out.printf(Locale.ROOT, "  size       %s (height x width, upright)%n", info.size());
    out.printf(
        Locale.ROOT,
        "  rate       %.3f measured, %.3f declared%n",
        info.measuredRate(),
        info.declaredRate());
    out.println("  decoder    " + facts.decoder());
    info.warnings().forEach(warning -> out.println("  warning    " + warning));
  }
}
