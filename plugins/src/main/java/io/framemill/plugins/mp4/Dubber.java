package io.framemill.plugins.mp4;

import static io.framemill.plugins.mp4.Muxer.check;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_copy;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_from_context;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.Packets;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVStream;

/** Copies the pictures of a mute MP4 into a new one, between the packets of a sound track. */
final class Dubber implements Mp4Encoder.Dubbing {
  private static final int PICTURES = 0;
  private static final int SOUND = 1;

  private final AacEncoder sound;

  Dubber(SoundFormat format) throws VideoException {
    sound = new AacEncoder(format);
  }

  @Override
  public void add(Waveform next) throws VideoException {
    sound.add(next);
  }

  @Override
  public byte[] finish(Blob mute, Optional<double[]> times) throws VideoException, IOException {
    Deque<AVPacket> unwritten = new ArrayDeque<>(sound.finish());
    AVCodecContext aac = sound.context();
    try (PacketCursor file = new PacketCursor(mute, DecodeOptions.DEFAULTS);
        Muxer muxer = new Muxer()) {
      Packets pictures = file.scan(false).packets();
      AVStream source = file.demuxer().stream();
      double tick = av_q2d(source.time_base());
      check(
          avcodec_parameters_copy(
              muxer.addTrack(source.time_base()).codecpar(), source.codecpar()));
      check(avcodec_parameters_from_context(muxer.addTrack(aac.time_base()).codecpar(), aac));
      // So a reader learns the exact number of samples, and can drop those that fill the last
      // packet.
      muxer.setTimescale(aac.sample_rate());
      muxer.start((long) pictures.count() + unwritten.size());
      Optional<long[]> ticks = times.map(seconds -> rising(seconds, tick));
      for (int number = 0; number < pictures.count(); number++) {
        AVPacket picture = file.read(pictures, number);
        if (ticks.isPresent()) {
          long start = ticks.get()[number];
          picture.pts(start).dts(start).duration(ticks.get()[number + 1] - start);
        }
        while (!unwritten.isEmpty()
            && unwritten.getFirst().pts() < picture.pts() * tick * aac.sample_rate()) {
          muxer.write(SOUND, unwritten.removeFirst(), aac.time_base());
        }
        muxer.write(PICTURES, picture, file.demuxer().stream().time_base());
      }
      for (AVPacket packet : unwritten) {
        muxer.write(SOUND, packet, aac.time_base());
      }
      return muxer.finish();
    }
  }

  /** Returns each frame's start in ticks, and then the end of the sound, each after the last. */
  private long[] rising(double[] seconds, double tick) {
    long[] ticks = new long[seconds.length + 1];
    for (int at = 1; at < ticks.length; at++) {
      double time = at < seconds.length ? seconds[at] : sound.seconds();
      ticks[at] = Math.max(ticks[at - 1] + 1, Math.round(time / tick));
    }
    return ticks;
  }

  @Override
  public void close() {
    sound.close();
  }
}
