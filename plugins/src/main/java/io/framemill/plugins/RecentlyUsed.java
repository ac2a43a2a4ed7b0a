package io.framemill.plugins;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the values that were used last, as far as a budget goes, and the latest in any case. */
public final class RecentlyUsed<K, V> {
  private final long budget;
  private final ToLongFunction<V> cost;
  private final Map<K, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private long spent;

  public RecentlyUsed(long budget, ToLongFunction<V> cost) {
    this.budget = budget;
    this.cost = cost;
  }

  public synchronized @Nullable V find(K key) {
    return values.get(key);
  }

  /** Adds a value, unless its key has one already. */
  public synchronized void keep(K key, V value) {
    spent += values.putIfAbsent(key, value) == null ? cost.applyAsLong(value) : 0;
    Iterator<V> oldest = values.values().iterator();
    while (spent > budget && values.size() > 1) {
      spent -= cost.applyAsLong(oldest.next());
      oldest.remove();
    }
  }

  public synchronized void clear() {
    values.clear();
    spent = 0;
  }
}
