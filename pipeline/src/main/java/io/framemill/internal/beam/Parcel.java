package io.framemill.internal.beam;

import com.fasterxml.jackson.databind.MappingIterator;
import io.framemill.internal.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.values.KV;

/**
 * Records on their way through a shuffle, as one run of JSON. Runners pay for each element, and the
 * DirectRunner copies a whole group whenever a bundle adds to it; for a parcel both cost little.
 */
public record Parcel<T>(Class<T> type, byte[] json) {
  public static <T> Parcel<T> of(Class<T> type, List<T> records) throws IOException {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    for (T record : records) {
      Json.writeLine(json, record);
    }
    return new Parcel<>(type, json.toByteArray());
  }

  public static <T> List<T> openAll(Iterable<Parcel<T>> parcels) throws IOException {
    List<T> records = new ArrayList<>();
    for (Parcel<T> parcel : parcels) {
      records.addAll(parcel.open());
    }
    return records;
  }

  public List<T> open() throws IOException {
    try (MappingIterator<T> records = Json.MAPPER.readerFor(type).readValues(json)) {
      return records.readAll();
    }
  }

  /** Returns the coder of parcels under a key. */
  public static <K, T> Coder<KV<K, Parcel<T>>> keyed(Coder<K> key, Class<T> type) {
    return KvCoder.of(
        key, DelegateCoder.of(ByteArrayCoder.of(), Parcel::json, json -> new Parcel<>(type, json)));
  }

  /** Sorts a stream of records into parcels by key, and sends those off before they grow large. */
  public static final class Sorter<K, T> implements AutoCloseable {
    private static final long MAX_HELD_BYTES = 16 << 20;

    private final Class<T> type;
    private final Consumer<KV<K, Parcel<T>>> output;
    private final Map<K, ByteArrayOutputStream> held = new HashMap<>();
    private long heldBytes;

    public Sorter(Class<T> type, Consumer<KV<K, Parcel<T>>> output) {
      this.type = type;
      this.output = output;
    }

    public void add(K key, T record) throws IOException {
      addJson(key, Json.bytes(record));
    }

    void addJson(K key, byte[] record) {
      held.computeIfAbsent(key, any -> new ByteArrayOutputStream()).writeBytes(record);
      heldBytes += record.length;
      if (heldBytes > MAX_HELD_BYTES) {
        close();
      }
    }

    /** Sends off what it holds. */
    @Override
    public void close() {
      held.forEach(
          (key, json) -> output.accept(KV.of(key, new Parcel<>(type, json.toByteArray()))));
      held.clear();
      heldBytes = 0;
    }
  }
}
