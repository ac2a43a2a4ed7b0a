package io.framemill.internal.cli;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.flags.ClipFlags;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/** What {@code doctor} does with videos: it times decoders, and compares them with the CPU. */
final class DecoderCheck {
  static final String CPU = "ffmpeg";

  private static final Duration TRIAL_TIME =
      Duration.ofMillis(Long.getLong("framemill.trialMillis", 5000));

  /** Above this share of the cores, nothing else is worth looking at. */
  private static final double ALL_BUSY = 0.85;

  private final ClipFlags job;
  private final Storage storage;
  private final List<VideoRequest> videos;
  private final PrintStream out;

  DecoderCheck(ClipFlags job, Storage storage, List<VideoRequest> videos, PrintStream out) {
    this.job = job;
    this.storage = storage;
    this.videos = videos;
    this.out = out;
  }

  /** Prints how fast a job would be with a value of {@code --decoder}, and what limits it. */
  void time(String decoders) throws IOException {
    ClipSettings settings = job.settings(storage).with(ClipFlags.decoders(decoders));
    SpeedTrial.Result result = new SpeedTrial(settings, job.isolate, videos).run(TRIAL_TIME);
    if (result.served().isEmpty()) {
      out.printf("speed     %s: not timed: %s%n", decoders, result.failure());
      return;
    }
    int cores = Runtime.getRuntime().availableProcessors();
    out.printf(
        Locale.ROOT,
        "speed     %s: %.1f videos/s, %.1f of %d cores busy%n",
        decoders,
        result.videosASecond(),
        result.busyCores(),
        cores);
    Map<String, String> facts = new TreeMap<>();
    settings.decoderChain().decoders().stream()
        .filter(decoder -> result.served().containsKey(decoder.spec().name()))
        .forEach(decoder -> facts.putAll(decoder.instance().describe()));
    detail("limited by", result.busyCores() >= ALL_BUSY * cores ? "the cores" : otherLimit(facts));
    detail(
        "served by",
        result.served().entrySet().stream()
            .map(decoder -> decoder.getKey() + " (" + decoder.getValue() + ")")
            .collect(joining(", ")));
    if (facts.containsKey("decoders")) {
      detail("decoders", facts.get("decoders"));
    }
    if (result.fallback() != null) {
      detail("last fallback", result.fallback());
    }
    if (result.failure() != null) {
      detail("last failure", result.failure());
    }
  }

  /** A decoder that waits for a device says for what; the CPU's can only wait for their files. */
  private String otherLimit(Map<String, String> facts) {
    if (job.isolate) {
      return "waiting in child processes; leave out --isolate to see for what";
    }
    return facts.containsKey("waits for")
        ? "waiting for " + facts.get("waits for")
        : "reading files, or other programs on this machine";
  }

  private void detail(String name, String text) {
    out.printf("            %s: %s%n", name, text);
  }

  /** Returns false only if both decoders read a video, and gave other bytes. */
  boolean compare(String other) throws IOException {
    boolean allSame = true;
    for (VideoRequest video : videos) {
      try {
        boolean same = checksum(video, other).equals(checksum(video, CPU));
        out.printf("%s: bytes %s%n", video.id(), same ? "match" : "DIFFER");
        allSame &= same;
      } catch (VideoException e) {
        out.printf("%s: not compared: %s%n", video.id(), e.getMessage());
      }
    }
    return allSame;
  }

  private record Checksum(long crc, long frames) {}

  private Checksum checksum(VideoRequest video, String decoder) throws VideoException, IOException {
    ClipFlags allFrames = new ClipFlags();
    allFrames.sampler = Spec.parse("all");
    allFrames.decoder = decoder;
    allFrames.plugins = job.plugins;
    CRC32C crc = new CRC32C();
    try (ClipReader reader = new ClipReader(allFrames.settings(storage), job.isolate)) {
      DecodeReport report = reader.read(video, row -> crc.update(row.pixels()));
      return new Checksum(crc.getValue(), report.framesDecoded());
    }
  }
}
