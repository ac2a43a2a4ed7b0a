package io.framemill.plugins.ffmpeg;

import io.framemill.plugins.container.PacketCursor;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the latest indexes, so that planning a video and decoding its pieces share one. */
final class IndexCache {
  private static final long MAX_BYTES = 16 << 20;

  private record Key(String location, String version, boolean salvage, boolean sound) {}

  private final Map<Key, VideoIndex> indexes = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  VideoIndex get(Blob blob, PacketCursor cursor, DecodeOptions options)
      throws VideoException, IOException {
    Key key = new Key(blob.location(), blob.version(), options.salvage(), options.sound());
    VideoIndex index = find(key);
    if (index == null) {
      index = new Indexer(cursor, options).index();
      keep(key, index);
    }
    return index;
  }

  private synchronized @Nullable VideoIndex find(Key key) {
    return indexes.get(key);
  }

  private synchronized void keep(Key key, VideoIndex index) {
    bytes += indexes.putIfAbsent(key, index) == null ? index.bytes() : 0;
    Iterator<VideoIndex> oldest = indexes.values().iterator();
    while (bytes > MAX_BYTES && indexes.size() > 1) {
      bytes -= oldest.next().bytes();
      oldest.remove();
    }
  }
}
