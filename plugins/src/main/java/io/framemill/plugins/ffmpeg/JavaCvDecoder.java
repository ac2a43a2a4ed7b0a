package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltInDecoder;
import io.framemill.plugins.container.Demuxer;
import io.framemill.plugins.container.Faults;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Blob;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.FilterInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.LongStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.javacv.FFmpegFrameGrabber;
import org.bytedeco.javacv.FrameGrabber;

/**
 * The {@code javacv} decoder: JavaCV's frame grabber, read in sequence. It shares no index, seek or
 * skip with {@code ffmpeg}, which makes it a second opinion on which picture is which frame.
 */
@AutoService(DecoderFactory.class)
public final class JavaCvDecoder extends BuiltInDecoder {
  private static final double MICROSECOND = 1e-6;

  public JavaCvDecoder() {
    super(
        "javacv",
        "JavaCV's frame grabber read in sequence: slow and simple, for a second opinion.",
        OptionalInt.empty());
  }

  @Override
  public boolean claims(Source source) {
    return source instanceof Source.File;
  }

  @Override
  public Video open(Source source, DecodeOptions options) throws VideoException, IOException {
    Natives.loadFfmpeg();
    Blob blob = ((Source.File) source).blob();
    // The grabber would follow a playlist, and takes a cut file for a short one.
    try (PacketCursor cursor = new PacketCursor(blob, options)) {
      Indexer indexer = new Indexer(cursor, options);
      Optional<String> cut = indexer.lossInLayout().or(indexer::lostTail);
      Demuxer demuxer = cursor.demuxer();
      Track track =
          new Track(
              blob, demuxer.stream().index(), demuxer.stream().codecpar().codec_id(), options);
      LongStream.Builder times = LongStream.builder();
      List<DisplayInfo> display = new ArrayList<>();
      track.grab(
          Limits.maxFrames(),
          (frame, picture, micros) -> {
            if (frame == 0) {
              display.add(DisplayInfo.of(demuxer.stream(), picture));
            }
            times.add(micros);
          });
      if (display.isEmpty()) {
        throw Faults.noVideo();
      }
      long[] micros = times.build().toArray();
      Limits.checkFrames(micros.length);
      double rate = demuxer.declaredRate();
      Timeline timeline = Timeline.of(micros, 0, MICROSECOND, rate);
      VideoInfo.Builder info = display.get(0).describe(timeline, options).declaredRate(rate);
      cut.ifPresent(info::warning);
      return new Grabbed(
          track,
          info.keyframes(track.keyframes.stream().toArray()).build(),
          new Converter(display.get(0), options));
    }
  }

  @FunctionalInterface
  private interface Output {
    void accept(int frame, AVFrame picture, long micros) throws VideoException;
  }

  private static final class Track {
    private final Blob blob;
    private final int stream;
    private final int codecId;
    private final DecodeOptions options;
    private final BitSet keyframes = new BitSet();

    Track(Blob blob, int stream, int codecId, DecodeOptions options) {
      this.blob = blob;
      this.stream = stream;
      this.codecId = codecId;
      this.options = options;
    }

    /** Decodes from the start up to a frame, or to the end; returns how many frames that was. */
    int grab(int lastFrame, Output output) throws VideoException, IOException {
      try (SeekableByteChannel channel = blob.open();
          FFmpegFrameGrabber grabber = new FFmpegFrameGrabber(new Rewindable(channel))) {
        grabber.setVideoStream(stream);
        grabber.setVideoOption("threads", "1");
        grabber.setImageMode(FrameGrabber.ImageMode.RAW);
        if (codecId == AV_CODEC_ID_AV1) {
          grabber.setVideoCodecName("libaom-av1");
        }
        grabber.start();
        int frame = 0;
        for (; frame <= lastFrame; frame++) {
          options.checkDeadline();
          var grabbed = grabber.grabImage();
          if (grabbed == null) {
            break;
          }
          AVFrame picture = (AVFrame) grabbed.opaque;
          if (Codec.isCorrupt(picture) && !options.salvage()) {
            throw Faults.damaged("frame " + frame + " is corrupt");
          }
          keyframes.set(frame, Codec.isCleanEntry(picture));
          output.accept(frame, picture, grabbed.timestamp);
        }
        return frame;
      } catch (FrameGrabber.Exception e) {
        throw new DeclinedException(
            Reason.UNREADABLE, "JavaCV cannot read it; try --decoder=ffmpeg");
      }
    }
  }

  /** The grabber seeks by going back to its mark and skipping, which this does without a buffer. */
  private static final class Rewindable extends FilterInputStream {
    private final SeekableByteChannel channel;

    Rewindable(SeekableByteChannel channel) {
      super(Channels.newInputStream(channel));
      this.channel = channel;
    }

    @Override
    public boolean markSupported() {
      return true;
    }

    @Override
    public synchronized void reset() throws IOException {
      channel.position(0);
    }
  }

  private record Grabbed(Track track, VideoInfo info, Converter converter) implements Video {
    @Override
    public void read(int[] frames, Receiver receiver) throws VideoException, IOException {
      converter.read(this::decode, info.frameCount(), frames, receiver);
    }

    private void decode(int[] frames, FrameReader.Output output)
        throws VideoException, IOException {
      int last = frames[frames.length - 1];
      Output wanted =
          (frame, picture, micros) -> {
            if (Arrays.binarySearch(frames, frame) >= 0) {
              output.accept(frame, picture);
            }
          };
      if (track.grab(last, wanted) <= last) {
        throw new IOException("it changed while it was being read");
      }
    }

    @Override
    public long picturesToDecode(int[] frames) {
      return info.frameCount() + frames[frames.length - 1] + 1L;
    }

    @Override
    public void close() {
      converter.close();
    }
  }
}
