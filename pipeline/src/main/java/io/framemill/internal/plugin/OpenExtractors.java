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

  /** Keeps all extractors open. Closing it twice does no harm. */
  public static final class Lease implements AutoCloseable {
    private Lease() {}

    @Override
    public void close() {
      letGo(() -> LEASES.remove(this));
    }
  }

  /** Keeps one extractor open, so that it is not closed under a thread that was left behind. */
  public static final class Use implements AutoCloseable {
    private final Shared shared;

    private Use(Shared shared) {
      this.shared = shared;
    }

    /** Returns the open extractor. If there is none yet, this one is opened. */
    public PluginInstance<Extractor<?>> open(PluginInstance<Extractor<?>> built)
        throws VideoException, IOException {
      return shared.open(built);
    }

    @Override
    public void close() {
      letGo(() -> shared.uses.remove(this));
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

  public static synchronized Use use(Catalog catalog, Spec spec) {
    Use use = new Use(SHARED.computeIfAbsent(new Key(catalog, spec), any -> new Shared()));
    use.shared.uses.add(use);
    return use;
  }

  private static void letGo(Runnable removal) {
    List<Shared> unused;
    synchronized (OpenExtractors.class) {
      removal.run();
      unused =
          SHARED.values().stream().filter(it -> LEASES.isEmpty() && it.uses.isEmpty()).toList();
      SHARED.values().removeAll(unused);
    }
    unused.forEach(Shared::close);
  }

  /** Has a lock of its own, so that one that is slow to open holds up no other. */
  private static final class Shared {
    private final Set<Use> uses = new HashSet<>();
    private @Nullable PluginInstance<Extractor<?>> opened;

    synchronized PluginInstance<Extractor<?>> open(PluginInstance<Extractor<?>> built)
        throws VideoException, IOException {
      if (opened == null) {
        built.run(Extractor::open);
        opened = built;
      }
      return opened;
    }

    synchronized void close() {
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
