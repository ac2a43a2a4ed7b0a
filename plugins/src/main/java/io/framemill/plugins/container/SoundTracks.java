package io.framemill.plugins.container;

import static java.util.Comparator.comparing;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avformat.AV_DISPOSITION_COMMENT;
import static org.bytedeco.ffmpeg.global.avformat.AV_DISPOSITION_DEFAULT;
import static org.bytedeco.ffmpeg.global.avformat.AV_DISPOSITION_DESCRIPTIONS;
import static org.bytedeco.ffmpeg.global.avformat.AV_DISPOSITION_VISUAL_IMPAIRED;
import static org.bytedeco.ffmpeg.global.avformat.av_find_program_from_stream;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_AUDIO;
import static org.bytedeco.ffmpeg.global.avutil.av_dict_get;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import io.framemill.spi.SoundTrack;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVProgram;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionaryEntry;

/** Lists a file's sound tracks, and says which to take. */
public final class SoundTracks {
  /** Tracks in which somebody talks over the sound. */
  private static final int ASIDES =
      AV_DISPOSITION_COMMENT | AV_DISPOSITION_VISUAL_IMPAIRED | AV_DISPOSITION_DESCRIPTIONS;

  private SoundTracks() {}

  static boolean isSound(AVStream track) {
    return track.codecpar().codec_type() == AVMEDIA_TYPE_AUDIO;
  }

  /** Returns whether the bundled FFmpeg has a decoder for a track. */
  public static boolean isDecodable(AVStream track) {
    return avcodec_find_decoder(track.codecpar().codec_id()) != null;
  }

  /** Returns those that go with a video track: the default one first, if it can be decoded. */
  static List<AVStream> byPreference(Container file, int video) {
    return file.tracks()
        .filter(SoundTracks::isSound)
        .filter(track -> shareAProgram(file.format(), video, track.index()))
        .sorted(
            comparing((AVStream track) -> !isDecodable(track))
                .thenComparing(track -> (track.disposition() & AV_DISPOSITION_DEFAULT) == 0)
                .thenComparing(track -> (track.disposition() & ASIDES) != 0))
        .toList();
  }

  /** A transport stream may carry several channels of television, each as a program. */
  private static boolean shareAProgram(AVFormatContext format, int video, int sound) {
    AVProgram program = av_find_program_from_stream(format, null, video);
    return program == null
        || av_find_program_from_stream(format, null, sound) == null
        || IntStream.range(0, program.nb_stream_indexes())
            .anyMatch(at -> program.stream_index().get(at) == sound);
  }

  /** Describes all of them. */
  static List<SoundTrack> describe(Container file, int video) throws VideoException, IOException {
    file.lookAtSound();
    int taken = byPreference(file, video).stream().mapToInt(AVStream::index).findFirst().orElse(-1);
    return file.tracks()
        .filter(SoundTracks::isSound)
        .map(track -> describe(track, track.index() == taken))
        .toList();
  }

  private static SoundTrack describe(AVStream track, boolean chosen) {
    AVCodecParameters codec = track.codecpar();
    AVDictionaryEntry language = av_dict_get(track.metadata(), "language", null, 0);
    return new SoundTrack(
        avcodec_get_name(codec.codec_id()).getString(),
        codec.sample_rate(),
        codec.ch_layout().nb_channels(),
        Math.max(0, track.duration()) * av_q2d(track.time_base()),
        language == null || language.value().getString().equals("und")
            ? ""
            : language.value().getString(),
        chosen);
  }
}
