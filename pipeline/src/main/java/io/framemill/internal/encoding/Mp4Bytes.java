package io.framemill.internal.encoding;

import io.framemill.internal.plugin.Catalog;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.UUID;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;

/**
 * An MP4 file in memory.
 *
 * @param version tells it from all others, since decoders keep their indexes by that
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Mp4Bytes(String version, byte[] bytes) implements Blob {
  static final DecodeOptions WITH_SOUND =
      new DecodeOptions() {
        @Override
        public boolean sound() {
          return true;
        }
      };

  Mp4Bytes(byte[] bytes) {
    this(UUID.randomUUID().toString(), bytes);
  }

  Video decode(DecodeOptions options) throws VideoException, IOException {
    DecoderFactory ffmpeg = Catalog.with(List.of()).find(DecoderFactory.class, "ffmpeg");
    return ffmpeg.create(Arguments.parse(ffmpeg, "")).open(new Source.File(this), options);
  }

  @Override
  public String location() {
    return "clip.mp4";
  }

  @Override
  public SeekableByteChannel open() {
    return new SeekableInMemoryByteChannel(bytes);
  }
}
