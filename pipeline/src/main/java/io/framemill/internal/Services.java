package io.framemill.internal;

import java.util.Collections;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds Framemill's own stores, formats and encodings, so that no list has to name them. */
public final class Services {
  private Services() {}

  public static <T> SortedMap<String, T> byName(Class<T> type, Function<T, String> name) {
    SortedMap<String, T> found = new TreeMap<>();
    ServiceLoader.load(type, type.getClassLoader())
        .forEach(service -> found.put(name.apply(service), service));
    return Collections.unmodifiableSortedMap(found);
  }

  public static <T> T first(Class<T> type) {
    return ServiceLoader.load(type, type.getClassLoader()).findFirst().orElseThrow();
  }
}
