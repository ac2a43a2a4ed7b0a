package io.framemill.plugins.sound;

import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_CORRUPT;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;

import io.framemill.plugins.container.Avi;
import io.framemill.plugins.container.ContainerLayout;
import io.framemill.plugins.container.Demuxer;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.SoundDemuxer;
import io.framemill.plugins.container.SoundTracks;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.jspecify.annotations.Nullable;

/** Scans a file's packets, and indexes the sound track that goes with its video. */
public final class SoundIndexer {
  private final PacketCursor cursor;
  private final DecodeOptions options;
  private TrackScan.@Nullable Result scanned;

  public SoundIndexer(PacketCursor cursor, DecodeOptions options) {
    this.cursor = cursor;
    this.options = options;
  }

  /** Does a {@linkplain PacketCursor#scan scan} of the video, and one of the sound. */
  public PacketCursor.Scan scan(boolean blind, ContainerLayout layout)
      throws VideoException, IOException {
    if (!cursor.demuxer().container().equals("mov") || layout.fragmented()) {
      return scanTogether(layout.cutsSound());
    }
    if (layout.cutsSound() && !options.salvage()) {
      throw Loss.cutOffAt(0).verdict();
    }
    // An MP4 may lack only its last sound, which must not end the scan of its video.
    for (int track : candidates()) {
      if (take(scanAlone(track))) {
        break;
      }
    }
    return cursor.scan(blind);
  }

  /** Reads the file once. Only then is it known which of its tracks have packets. */
  private PacketCursor.Scan scanTogether(boolean cutOff) throws VideoException, IOException {
    Map<Integer, TrackScan> scans = new HashMap<>();
    try {
      PacketCursor.Scan video =
          cursor.scan(
              (track, packet) -> {
                if (!scans.containsKey(track.index()) && SoundTracks.isDecodable(track)) {
                  scans.put(track.index(), new TrackScan(track, delaysOf(track)));
                }
                Optional.ofNullable(scans.get(track.index()))
                    .ifPresent(scan -> scan.add(packet, true));
              });
      for (int track : candidates()) {
        if (scans.containsKey(track) && take(scans.get(track).finish(List.of(), cutOff))) {
          break;
        }
      }
      return video;
    } finally {
      scans.values().forEach(TrackScan::close);
    }
  }

  private LongToDoubleFunction delaysOf(AVStream track) throws VideoException, IOException {
    Demuxer video = cursor.demuxer();
    return video.container().equals("avi")
        ? Avi.delays(cursor.channel(), track, video.stream())
        : position -> 0;
  }

  /**
   * An MP4's tables list all packets, so it fetches only the first. It stops at one that is cut
   * off.
   */
  private TrackScan.Result scanAlone(int track) throws VideoException, IOException {
    try (SoundDemuxer packets = cursor.openSound(track);
        TrackScan scan = new TrackScan(packets.stream(), position -> 0)) {
      while (packets.next() && (packets.packet().flags() & AV_PKT_FLAG_CORRUPT) == 0) {
        scan.add(packets.packet(), !scan.hasLength());
        if (scan.hasLength()) {
          packets.goBlind();
        }
      }
      return scan.finish(packets.edits(), packets.isCutOffAt(cursor.channel().size()));
    }
  }

  private List<Integer> candidates() throws VideoException, IOException {
    List<AVStream> tracks = cursor.demuxer().soundTracks();
    if (!tracks.isEmpty() && !SoundTracks.isDecodable(tracks.get(0))) {
      throw new DeclinedException(
          Reason.UNSUPPORTED_CODEC,
          "the codec of its sound (%s) cannot be decoded; convert the sound to AAC, or add a decoder plugin"
              .formatted(avcodec_get_name(tracks.get(0).codecpar().codec_id()).getString()));
    }
    return tracks.stream().filter(SoundTracks::isDecodable).map(AVStream::index).toList();
  }

  private boolean take(TrackScan.Result track) {
    if (track.cutOff() || track.chunks().stream().anyMatch(Chunk::isHeard)) {
      scanned = track;
    }
    return scanned != null;
  }

  /** Returns the index, once the video's clock is known; none if the file has no sound. */
  public Optional<SoundIndex> index(VideoClock clock) {
    return scanned == null ? Optional.empty() : Optional.of(new SoundIndex(scanned, clock));
  }
}
