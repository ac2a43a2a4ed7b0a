package io.framemill.internal.cli;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.internal.flags.ClipFlags;
import io.framemill.internal.flags.VideoFlags;
import io.framemill.internal.pass.Pass;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.sample.Survey;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.shard.ParquetFormat;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.SoundTrack;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "probe",
    customSynopsis = "framemill probe VIDEO [FLAGS]",
    description = "Shows a video's true length, and what a recipe takes of it.")
final class ProbeCommand implements Cli.Action {
  private static final int MAX_CLIPS = 20;
  private static final int MAX_FRAMES = 200;

  @Mixin VideoFlags flags = new VideoFlags();

  @Override
  public int run(PrintStream out, PrintStream err) throws IOException, VideoException {
    VideoRequest video = flags.request(flags.common.operand("a video"));
    ClipFlags given = flags.clips;
    boolean withClips =
        given.recipe != null
            || given.sampler != null
            || given.resize != null
            || given.measure != null
            || given.keep != null
            || given.audio != null
            || given.cropBorders != null;
    if (given.recipe == null && given.sampler == null) {
      given.sampler = Spec.parse("all");
    }
    ClipSettings settings = flags.settings();
    try (ClipReader reader = new ClipReader(settings, flags.isolate())) {
      ClipReader.Description facts = reader.describe(video);
      describe(video, facts, out);
      if (withClips && settings.tolerance() > 0) {
        Survey survey = reader.survey(video, new ParquetFormat());
        Survey.describeSaving(survey.pictures(), survey.exactPictures()).ifPresent(out::println);
      }
      List<Pass.Judged> judged = withClips ? reader.clips(video) : List.of();
      Optional<SoundFormat> sound =
          settings.storedSound().filter(any -> !facts.soundTracks().isEmpty());
      List<Probe.Clip> clips = judged.stream().map(clip -> Probe.Clip.of(clip, sound)).toList();
      for (int at = 0; at < Math.min(MAX_CLIPS, clips.size()); at++) {
        describe(judged.get(at).clip().header(), clips.get(at), out);
      }
      if (clips.size() > MAX_CLIPS) {
        out.println("and " + (clips.size() - MAX_CLIPS) + " more");
      }
      flags.common.answer(Probe.of(video.id(), facts, clips));
    } catch (VideoException e) {
      throw video.named(e);
    }
    return Cli.DONE;
  }

  private static void describe(RowHeader header, Probe.Clip clip, PrintStream out) {
    int count = header.position().clips();
    out.printf(
        "clip %d%s: %s, %s, %s each%n",
        clip.index(),
        count == 0 ? "" : " of " + count,
        header.describeShape(),
        Words.count(clip.views(), "view"),
        Words.count(clip.parts(), "part"));
    int[] frames = clip.frameIndices();
    out.println(
        "  frames "
            + Arrays.stream(frames)
                .limit(MAX_FRAMES)
                .mapToObj(String::valueOf)
                .collect(joining(" "))
            + (frames.length > MAX_FRAMES ? " ... " + frames[frames.length - 1] : ""));
    Probe.Audio audio = clip.audio();
    if (audio != null) {
      out.printf(
          Locale.ROOT,
          "  audio from %.3f s for %.3f s: float32 CT %dx%d%n",
          audio.start(),
          audio.seconds(),
          audio.channels(),
          audio.samples());
    }
    clip.measures().forEach((name, value) -> out.println("  " + name + " " + Words.rounded(value)));
    if (clip.droppedBy() != null) {
      out.println("  dropped, since it fails " + clip.droppedBy());
    }
  }

  private static void describe(VideoRequest video, ClipReader.Description facts, PrintStream out) {
    VideoInfo info = facts.info();
    out.println(video.location().brief());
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
    facts
        .soundTracks()
        .forEach(
            track -> out.println("  sound      " + spelled(track, facts.soundTracks().size() > 1)));
    if (facts.soundTracks().isEmpty()) {
      out.println("  sound      none");
    }
    out.println("  decoder    " + facts.decoder());
    info.warnings().forEach(warning -> out.println("  warning    " + warning));
  }

  /** Leaves out what the file does not state. */
  private static String spelled(SoundTrack track, boolean oneOfSeveral) {
    return Stream.of(
            track.codec(),
            track.rate() == 0 ? "" : track.rate() + " Hz",
            track.channels() == 0 ? "" : Words.count(track.channels(), "channel"),
            track.seconds() == 0 ? "" : String.format(Locale.ROOT, "%.3f s", track.seconds()),
            track.language(),
            track.chosen() && oneOfSeveral ? "the one that --audio takes" : "")
        .filter(fact -> !fact.isEmpty())
        .collect(joining(", "));
  }
}
