package io.framemill.plugins.ffmpeg;

import io.framemill.plugins.RecentlyUsed;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;

/** Keeps the latest indexes, so that planning a video and decoding its pieces share one. */
final class IndexCache {
  private static final long MAX_BYTES = 16 << 20;

  private record Key(String location, String version, boolean salvage, boolean sound) {}

  private final RecentlyUsed<Key, VideoIndex> indexes =
      new RecentlyUsed<>(MAX_BYTES, VideoIndex::bytes);

  VideoIndex get(Blob blob, PacketCursor cursor, DecodeOptions options)
      throws VideoException, IOException {
    Key key = new Key(blob.location(), blob.version(), options.salvage(), options.sound());
    VideoIndex index = indexes.find(key);
    if (index == null) {
      index = new Indexer(cursor, options).index();
      indexes.keep(key, index);
    }
    return index;
  }
}
