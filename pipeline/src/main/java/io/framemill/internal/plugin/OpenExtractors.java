package io.framemill.internal.plugin;

import io.framemill.spi.Extractor;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The extractors that this process has opened. Readers come and go with each shard, and a model is
 * to be loaded once, so all stay open for as long as anything holds a lease.
 */
public final class OpenExtractors {
  private static final Logger LOG = LoggerFactory.getLogger(OpenExtractors.class);

  /** Keeps the extractors open. Closing it twice does no harm. */
  public static final class Lease implements AutoCloseable {
    private Lease() {}

    @Override
    public void close() {
      release(this).forEach(Shared::close);
    }
  }

  /** The plugins of two sets of jars may share a name. */
  private record Key(Catalog catalog, Spec spec) {}

  private static final Set<Lease> LEASES = new HashSet<>();
  private static final Map<Key, Shared> SHARED = new HashMap<>();

  private OpenExtractors() {}

  public static synchronized Lease lease() {
    Lease lease = new Lease();
    LEASES.add(lease);
    return lease;
  }

  private static synchronized List<Shared> release(Lease lease) {
    LEASES.remove(lease);
    List<Shared> unused = LEASES.isEmpty() ? List.copyOf(SHARED.values()) : List.of();
    SHARED.values().removeAll(unused);
    return unused;
  }

  /** Returns the open extractor of the same spec, and opens this one if there is none. */
  public static PluginInstance<Extractor<?>> open(
      Catalog catalog, PluginInstance<Extractor<?>> built) throws VideoException, IOException {
    return shared(new Key(catalog, built.spec())).open(built);
  }

  private static synchronized Shared shared(Key key) {
    return SHARED.computeIfAbsent(key, any -> new Shared());
  }

  /** Has a lock of its own, so that one that is slow to open holds up no other. */
  private static final class Shared {
    private volatile @Nullable PluginInstance<Extractor<?>> opened;

    synchronized PluginInstance<Extractor<?>> open(PluginInstance<Extractor<?>> built)
        throws VideoException, IOException {
      if (opened == null) {
        built.run(Extractor::open);
        opened = built;
      }
      return opened;
    }

    void close() {
      try {
        if (opened != null) {
          opened.run(Extractor::close);
        }
      } catch (VideoException | IOException e) {
        LOG.warn("A measure did not close", e);
      }
    }
  }
}
