package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.avutil.AVFrame.AV_FRAME_FLAG_CORRUPT;
import static org.bytedeco.ffmpeg.avutil.AVFrame.AV_FRAME_FLAG_KEY;
import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_ALL;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MJPEG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_EF_EXPLODE;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_DATA_NEW_EXTRADATA;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_new_side_data;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_flush_buffers;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_to_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PICTURE_TYPE_I;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_unref;
import static org.bytedeco.ffmpeg.presets.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.presets.avutil.AVERROR_ENOSYS;

import io.framemill.plugins.container.Packets;
import io.framemill.plugins.picture.Natives;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;

/** One of FFmpeg's decoders, open. */
public final class Codec implements PacketDecoder, AutoCloseable {
  /** How much a decoder should care about errors. */
  public enum Care {
    /** Report every error that it can see. */
    STRICT,
    /** Put out what it can. */
    LENIENT,
    /** Only the headers matter, so spend nothing on hiding errors. */
    HEADERS
  }

  /** These pass over a broken slice in silence unless they are told to stop at it. */
  private static final Set<Integer> SILENT_ON_ERRORS = Set.of(AV_CODEC_ID_HEVC, AV_CODEC_ID_MJPEG);

  private final AVCodecContext context;
  private final Picture picture;
  private final int firstDelay;
  private final Joins joins;
  private boolean mayHoldPictures;
  private int errors;
  private boolean lacksDevice;
  private @Nullable ByteBuffer unsentExtradata;

  public Codec(AVCodecParameters parameters, Device device, int threads, Care care)
      throws VideoException {
    AVCodec decoder = device.decoderFor(parameters.codec_id());
    if (decoder == null) {
      throw unsupported(parameters, "FFmpeg has no decoder for it");
    }
    context = avcodec_alloc_context3(decoder);
    picture = new Picture();
    joins = new Joins(parameters);
    avcodec_parameters_to_context(context, parameters);
    // With room for the decoder's own padding; the exact limit is checked on the picture.
    context.max_pixels(Limits.maxFramePixels() * 9 / 8);
    if (care == Care.STRICT && SILENT_ON_ERRORS.contains(parameters.codec_id())) {
      context.err_recognition(AV_EF_EXPLODE);
    }
    if (care == Care.HEADERS) {
      context.error_concealment(0).skip_loop_filter(AVDISCARD_ALL);
    }
    device.attach(context, threads);
    int result = avcodec_open2(context, decoder, (AVDictionary) null);
    if (result < 0) {
      close();
      throw unsupported(parameters, Natives.errorText(result));
    }
    firstDelay = context.has_b_frames();
  }

  private static DeclinedException unsupported(AVCodecParameters parameters, String cause) {
    return new DeclinedException(
        Reason.UNSUPPORTED_CODEC,
        "its codec (%s) cannot be decoded: %s; convert it to H.264, or add a decoder plugin"
            .formatted(avcodec_get_name(parameters.codec_id()).getString(), cause));
  }

  /** Returns whether the decoder says that it had to make up part of a picture. */
  public static boolean isCorrupt(AVFrame picture) {
    return picture.decode_error_flags() != 0 || (picture.flags() & AV_FRAME_FLAG_CORRUPT) != 0;
  }

  /** Returns whether decoding can start at this picture and give every later one exactly. */
  static boolean isCleanEntry(AVFrame picture) {
    return (picture.flags() & AV_FRAME_FLAG_KEY) != 0 && picture.pict_type() == AV_PICTURE_TYPE_I;
  }

  /**
   * Readies a flushed decoder for another video of its {@link DecoderSetup}. Parameter sets inside
   * the last one's stream outlast the flush, so the extradata goes with the next packet again.
   */
  public void startOver(ByteBuffer extradata) {
    unsentExtradata = extradata.hasRemaining() ? extradata : null;
    context.has_b_frames(firstDelay);
    joins.forget();
  }

  @Override
  public void decode(AVPacket packet, int number, int discard, Output output)
      throws VideoException {
    // FFmpeg would give the colour tags of the new part to the untagged pictures that it still
    // holds.
    if (joins.isAt(packet) && mayHoldPictures) {
      drain(output);
    }
    mayHoldPictures = true;
    context.skip_frame(discard);
    packet.pts(number).dts(AV_NOPTS_VALUE);
    if (unsentExtradata != null && !Packets.bringsNewSetup(packet)) {
      int size = unsentExtradata.limit();
      BytePointer room = av_packet_new_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, size);
      if (room == null) {
        throw new OutOfMemoryError("no native memory for a packet");
      }
      room.capacity(size).asByteBuffer().put(unsentExtradata.duplicate());
    }
    unsentExtradata = null;
    countError(avcodec_send_packet(context, packet));
    receive(output);
  }

  @Override
  public void drain(Output output) throws VideoException {
    countError(avcodec_send_packet(context, null));
    receive(output);
    flush();
  }

  /** Forgets all references, and the pictures that are held back. */
  public void flush() {
    avcodec_flush_buffers(context);
    mayHoldPictures = false;
  }

  private void receive(Output output) throws VideoException {
    // Each thread may still have an error to report; more than that is a decoder that is stuck.
    for (int failures = 0; failures <= context.thread_count() + 1; ) {
      AVFrame frame = picture.frame();
      int result = avcodec_receive_frame(context, frame);
      if (result == AVERROR_EAGAIN() || result == AVERROR_EOF) {
        return;
      } else if (result < 0) {
        countError(result);
        failures++;
      } else {
        output.accept(frame.pts() == AV_NOPTS_VALUE ? -1 : (int) frame.pts(), frame);
        av_frame_unref(frame);
      }
    }
  }

  private void countError(int result) {
    errors += result < 0 && result != AVERROR_EOF ? 1 : 0;
    lacksDevice |= result == AVERROR_ENOSYS();
  }

  /** Returns whether a decoder that only drives hardware, as AV1's does, was refused by it. */
  public boolean lacksDevice() {
    return lacksDevice;
  }

  /** Returns the tags that the next picture gets, unless its stream states others. */
  public ColourTags colours() {
    return ColourTags.of(context);
  }

  @Override
  public int errors() {
    return errors;
  }

  /** Returns whether the stream's headers allow pictures to be shown out of decoding order. */
  boolean mayReorder() {
    return context.has_b_frames() > 0;
  }

  @Override
  public void close() {
    picture.close();
    avcodec_free_context(context);
  }
}
