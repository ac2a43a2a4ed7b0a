package io.framemill.internal.parquet;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Page compression, by the libraries that Parquet brings. Its own factory would start Hadoop. */
public final class ParquetCodecs implements CompressionCodecFactory {
  public static final BytesInputCompressor NONE =
      new BytesInputCompressor() {
        @Override
        public BytesInput compress(BytesInput bytes) {
          return bytes;
        }

        @Override
        public CompressionCodecName getCodecName() {
          return CompressionCodecName.UNCOMPRESSED;
        }

        @Override
        public void release() {}
      };

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return NONE;
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        if (codec == CompressionCodecName.UNCOMPRESSED) {
          return page;
        }
        // A page of videos may take a gigabyte, which readAllBytes would hold twice.
        byte[] packed = new byte[Math.toIntExact(page.size())];
        new DataInputStream(page.toInputStream()).readFully(packed);
        return BytesInput.from(expand(codec, packed, size));
      }

      @Override
      public void decompress(ByteBuffer page, int pageSize, ByteBuffer output, int size)
          throws IOException {
        output.put(
            decompress(BytesInput.from(page.slice(page.position(), pageSize)), size)
                .toInputStream()
                .readAllBytes());
      }

      @Override
      public void release() {}
    };
  }

  private static byte[] expand(CompressionCodecName codec, byte[] page, int size)
      throws IOException {
    return switch (codec) {
      case SNAPPY -> Snappy.uncompress(page);
      case ZSTD -> Zstd.decompress(page, size);
      case GZIP -> new GZIPInputStream(new ByteArrayInputStream(page)).readNBytes(size);
      case LZ4_RAW -> {
        byte[] expanded = new byte[size];
        new Lz4Decompressor().decompress(page, 0, page.length, expanded, 0, size);
        yield expanded;
      }
      default ->
          throw new IOException(
              "its compression, " + codec + ", is not supported; save it with snappy or zstd");
    };
  }

  @Override
  public void release() {}
}
