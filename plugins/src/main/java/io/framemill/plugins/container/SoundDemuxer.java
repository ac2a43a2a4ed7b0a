package io.framemill.plugins.container;

import static org.bytedeco.ffmpeg.avformat.AVFormatContext.AVFMT_FLAG_NOPARSE;
import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_FLAG_BACKWARD;
import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_FLAG_BYTE;
import static org.bytedeco.ffmpeg.global.avformat.av_seek_frame;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVStream;

/** Reads the packets of one sound track. It has its own place in the file, beside the video's. */
public final class SoundDemuxer implements AutoCloseable {
  /** Sound may be stored so many seconds before the picture that it goes with. */
  private static final double PRELOAD_SECONDS = 1;

  private final Container file;
  private final String container;
  private final int track;
  private final int videoTrack;
  private final List<Edit> edits;

  SoundDemuxer(
      SeekableByteChannel channel,
      String fileName,
      DecodeOptions options,
      int track,
      int videoTrack)
      throws VideoException, IOException {
    List<Edit> listed = Mp4.edits(channel, track);
    // FFmpeg applies a first edit to the sample, but later ones only to whole packets.
    edits = listed.size() > 1 ? listed : List.of();
    file = new Container(channel, fileName, options, edits.isEmpty());
    this.track = track;
    this.videoTrack = videoTrack;
    container = file.name();
    try {
      if (container.equals("mov")) {
        file.format().flags(file.format().flags() | AVFMT_FLAG_NOPARSE);
      } else if (!container.equals("matroska")) {
        // These list their tracks only as their packets come.
        file.lookAtPackets();
      }
    } catch (VideoException | IOException | RuntimeException e) {
      close();
      throw e;
    }
    file.readOnly(other -> other.index() == track);
  }

  /** Returns the track, which some containers have only once a packet of it has been read. */
  public AVStream stream() {
    return file.format().streams(track);
  }

  /** Returns the edits that are still to be applied to its packets' times, if any are. */
  public List<Edit> edits() {
    return edits;
  }

  /** Moves to the track's next packet; false at the end, or at an error. */
  public boolean next() throws VideoException, IOException {
    return file.next(other -> other == track);
  }

  /** Returns the current packet. */
  public AVPacket packet() {
    return file.packet();
  }

  /** Stops fetching bytes: later packets have true times and sizes, but no true content. */
  public void goBlind() {
    file.goBlind();
  }

  /** Returns whether an MP4's tables list sound beyond the end of a file of some size. */
  public boolean isCutOffAt(long fileBytes) {
    return Mp4.endOfSamples(stream()) > fileBytes;
  }

  /**
   * Asks for a place at or before a time, or in a stream, for a position. Where it lands has to be
   * checked.
   */
  public boolean seek(long timestamp, long position) {
    AVFormatContext format = file.format();
    if (Math.max(track, videoTrack) >= format.nb_streams()) {
      return false;
    }
    return switch (container) {
          case "mov", "avi" -> av_seek_frame(format, track, timestamp, AVSEEK_FLAG_BACKWARD);
          // Their clocks may start again, and any packet can be found from any byte.
          case "mpegts", "mpeg" -> av_seek_frame(format, track, position, AVSEEK_FLAG_BYTE);
          // Their indexes list keyframes of the video.
          default ->
              av_seek_frame(format, videoTrack, inVideoTicks(timestamp), AVSEEK_FLAG_BACKWARD);
        }
        >= 0;
  }

  private long inVideoTicks(long timestamp) {
    double seconds = timestamp * av_q2d(stream().time_base()) - PRELOAD_SECONDS;
    return (long) (Math.max(0, seconds) / av_q2d(file.format().streams(videoTrack).time_base()));
  }

  @Override
  public void close() {
    file.close();
  }
}
