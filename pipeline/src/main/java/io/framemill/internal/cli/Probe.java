package io.framemill.internal.cli;

import io.framemill.internal.pass.Pass;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.sample.ClipSpan;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.SoundTrack;
import io.framemill.spi.VideoInfo;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code probe} finds, as {@code framemill.probe} returns it in Python. */
record Probe(
    String id,
    int frames,
    int keyframes,
    double duration,
    int height,
    int width,
    double measuredRate,
    double declaredRate,
    List<SoundTrack> sound,
    String decoder,
    List<String> warnings,
    List<Clip> clips) {

  /**
   * A clip that the flags would take.
   *
   * @param droppedBy the first rule of {@code --keep} that it fails
   */
  record Clip(
      int index,
      String dtype,
      String layout,
      List<Integer> shape,
      int views,
      int parts,
      int[] frameIndices,
      double[] timestamps,
      @Nullable Audio audio,
      Map<String, Double> measures,
      @Nullable String droppedBy) {

    static Clip of(Pass.Judged judged, Optional<SoundFormat> sound) {
      RowHeader header = judged.clip().header();
      ClipSpan span = judged.span();
      return new Clip(
          header.position().clip(),
          header.dtype().toString(),
          header.layout().toString(),
          header.shape(),
          header.position().views(),
          judged.parts(),
          header.frameIndices(),
          header.timestamps(),
          sound
              .map(
                  format ->
                      new Audio(
                          span.start(),
                          span.seconds(),
                          format.channels(),
                          span.samples(format).length()))
              .orElse(null),
          judged.clip().numbers(),
          Objects.toString(judged.failed(), null));
    }
  }

  /** The part of the video's sound that a clip would store. */
  record Audio(double start, double seconds, int channels, long samples) {}

  static Probe of(String id, ClipReader.Description facts, List<Clip> clips) {
    VideoInfo info = facts.info();
    return new Probe(
        id,
        info.frameCount(),
        info.keyframes().length,
        info.duration(),
        info.size().height(),
        info.size().width(),
        info.measuredRate(),
        info.declaredRate(),
        facts.soundTracks(),
        facts.decoder(),
        info.warnings(),
        clips);
  }
}
