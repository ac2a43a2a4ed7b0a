package io.framemill.plugins.container;

import static org.bytedeco.ffmpeg.avformat.AVFormatContext.AVFMT_FLAG_NOPARSE;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MJPEG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PRORES;
import static org.bytedeco.ffmpeg.global.avformat.AVFMT_NOTIMESTAMPS;
import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_FLAG_BACKWARD;
import static org.bytedeco.ffmpeg.global.avformat.av_seek_frame;
import static org.bytedeco.ffmpeg.global.avutil.AV_TIME_BASE;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.jspecify.annotations.Nullable;

/** Reads the packets of a file's main video track. */
public final class Demuxer implements AutoCloseable {
  private static final Set<Integer> ONE_PICTURE_A_SAMPLE =
      Set.of(
          AV_CODEC_ID_H264,
          AV_CODEC_ID_HEVC,
          AV_CODEC_ID_AV1,
          AV_CODEC_ID_PRORES,
          AV_CODEC_ID_MJPEG);

  private final Container file;
  private final AVFormatContext format;
  private final String container;
  private final AVStream stream;
  private final int streamIndex;
  private final boolean lookedAtPackets;
  private @Nullable SoundListener listener;

  /** Opens the main track, whose number may be known from an earlier opening. */
  Demuxer(
      SeekableByteChannel channel, String fileName, OptionalInt knownTrack, DecodeOptions options)
      throws VideoException, IOException {
    file = new Container(channel, fileName, options);
    format = file.format();
    try {
      container = file.name();
      // An MP4's tables say all that is needed. Without them FFmpeg has to look at the packets,
      // not least to learn how far pictures are reordered.
      AVStream listed =
          container.equals("mov") ? MainTrack.byTables(MainTrack.candidates(file)) : null;
      if (listed != null && listed.nb_frames() > 0) {
        stream = listed;
        lookedAtPackets = false;
      } else {
        file.lookAtPackets();
        stream =
            knownTrack.orElse(Integer.MAX_VALUE) < format.nb_streams()
                ? format.streams(knownTrack.getAsInt())
                : MainTrack.byPackets(
                    MainTrack.candidates(file), () -> new Container(channel, fileName, options));
        lookedAtPackets = true;
      }
    } catch (VideoException | IOException | RuntimeException e) {
      close();
      throw e;
    }
    streamIndex = stream.index();
    overhear(null);
    if (hasSampleTable()) {
      format.flags(format.flags() | AVFMT_FLAG_NOPARSE);
    }
  }

  /** Returns FFmpeg's short name for the container. */
  public String container() {
    return container;
  }

  public AVStream stream() {
    return stream;
  }

  boolean isAudio(int track) {
    return track < format.nb_streams() && SoundTracks.isSound(format.streams(track));
  }

  /** Returns the sound tracks that go with the video, the one to take first. */
  public List<AVStream> soundTracks() {
    return SoundTracks.byPreference(file, streamIndex);
  }

  /** Has the packets of sound that it comes by shown to a listener from now on, or to none. */
  void overhear(@Nullable SoundListener sound) {
    listener = sound;
    file.readOnly(
        track -> track.index() == streamIndex || (sound != null && SoundTracks.isSound(track)));
  }

  /** Returns the length that the container states for all tracks together, or less than 0. */
  public double statedSeconds() {
    return (double) format.duration() / AV_TIME_BASE;
  }

  /** Returns the average frame rate that the file states, or 0. */
  public double declaredRate() {
    // For a bare stream FFmpeg assumes 25, whatever the stream's own headers say.
    boolean bare =
        (format.iformat().flags() & AVFMT_NOTIMESTAMPS) != 0
            && stream.codecpar().framerate().num() > 0;
    AVRational rate = bare ? stream.codecpar().framerate() : stream.avg_frame_rate();
    return rate.num() > 0 && rate.den() > 0 ? av_q2d(rate) : 0;
  }

  /** Returns whether packets are plain samples from an MP4's tables, which need no parser. */
  public boolean hasSampleTable() {
    return !lookedAtPackets && ONE_PICTURE_A_SAMPLE.contains(stream.codecpar().codec_id());
  }

  /** Returns whether a seek gives the same packets as reading up to them would. */
  public boolean seeksExactly() {
    return container.equals("mov") || container.equals("matroska");
  }

  /** Stops fetching bytes: later packets have true times and sizes, but no true content. */
  void goBlind() {
    file.goBlind();
  }

  /** Returns the current packet. */
  AVPacket packet() {
    return file.packet();
  }

  /** Moves to the track's next packet; false at the end, or at a {@link #readError()}. */
  boolean next() throws VideoException, IOException {
    while (file.next(track -> track == streamIndex || (listener != null && isAudio(track)))) {
      int track = file.packet().stream_index();
      if (listener == null || track == streamIndex) {
        return true;
      }
      listener.accept(format.streams(track), file.packet());
    }
    return false;
  }

  /** Returns why {@link #next()} stopped short of the end, if it did. */
  Optional<String> readError() {
    return file.readError();
  }

  /** Asks for a keyframe at or before a time. Where it lands has to be checked. */
  boolean seek(long timestamp) {
    return av_seek_frame(format, streamIndex, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
  }

  @Override
  public void close() {
    file.close();
  }
}
