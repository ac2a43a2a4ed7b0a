package io.framemill.internal.plugin;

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
 * The extractors and captioners that this process has opened. Readers come and go with each shard,
 * and a model is to be loaded once, so all stay open for as long as anything holds a lease.
 */
public final class OpenPlugins {
  private static final Logger LOG = LoggerFactory.getLogger(OpenPlugins.class);

  /** Keeps all of them open. Closing it twice does no harm. */
  public static final class Lease implements AutoCloseable {
    private Lease() {}

    @Override
    public void close() {
      letGo(() -> LEASES.remove(this));
    }
  }

  @FunctionalInterface
  public interface Opener<T> {
    T open() throws VideoException, IOException;
  }

  /** Keeps one open, so that it is not closed under a thread that was left behind. */
  public static final class Use<T> implements AutoCloseable {
    private final Shared<T> shared;

    private Use(Shared<T> shared) {
      this.shared = shared;
    }

    /**
     * Returns the open one. If there is none yet, it is opened, and in the end closed, in these
     * ways.
     */
    public T open(Opener<T> opener, PluginInstance.Action<T> closer)
        throws VideoException, IOException {
      return shared.open(opener, closer);
    }

    @Override
    public void close() {
      letGo(() -> shared.uses.remove(this));
    }
  }

  private static final Set<Lease> LEASES = new HashSet<>();
  private static final Map<List<Object>, Shared<?>> SHARED = new HashMap<>();

  private OpenPlugins() {}

  public static synchronized Lease lease() {
    Lease lease = new Lease();
    LEASES.add(lease);
    return lease;
  }

  /** Takes all that tells one from the others, such as its catalog and its spec. */
  @SuppressWarnings("unchecked") // Equal keys are those of one kind of plugin.
  public static synchronized <T> Use<T> use(Object... key) {
    Use<T> use = new Use<>((Shared<T>) SHARED.computeIfAbsent(List.of(key), any -> new Shared<>()));
    use.shared.uses.add(use);
    return use;
  }

  private static void letGo(Runnable removal) {
    List<Shared<?>> unused;
    synchronized (OpenPlugins.class) {
      removal.run();
      unused =
          SHARED.values().stream().filter(it -> LEASES.isEmpty() && it.uses.isEmpty()).toList();
      SHARED.values().removeAll(unused);
    }
    unused.forEach(Shared::close);
  }

  /** Has a lock of its own, so that one that is slow to open holds up no other. */
  private static final class Shared<T> {
    private final Set<Use<T>> uses = new HashSet<>();
    private @Nullable T opened;
    private PluginInstance.Action<T> closer = it -> {};

    synchronized T open(Opener<T> opener, PluginInstance.Action<T> howToClose)
        throws VideoException, IOException {
      if (opened == null) {
        opened = opener.open();
        closer = howToClose;
      }
      return opened;
    }

    synchronized void close() {
      try {
        if (opened != null) {
          closer.on(opened);
        }
      } catch (VideoException | IOException e) {
        LOG.warn("A plugin did not close", e);
      }
    }
  }
}
