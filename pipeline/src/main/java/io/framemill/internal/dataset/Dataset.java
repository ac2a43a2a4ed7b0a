package io.framemill.internal.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Reporter;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.VideoException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A dataset's folder. */
public record Dataset(Storage storage, String root) implements Serializable {
  static final String STATE = "_framemill";
  private static final Pattern SHARD_NAME =
      Pattern.compile(
          "[0-9a-f]{21}-\\d+-\\d+\\.(" + String.join("|", ShardFormat.BY_EXTENSION.keySet()) + ")");
  private static final Pattern LEDGER_NAME = Pattern.compile("videos-\\d+-of-\\d+\\.jsonl");

  /** The folders of a dataset. Those under {@code _framemill} serve only to resume. */
  public enum Folder {
    DATA("data"),
    VIDEOS("videos"),
    ROWS("rows"),
    COLUMNS("columns"),
    NEXT_COLUMNS(STATE + "/next-columns"),
    SIGNATURES(STATE + "/signatures"),
    OTHERS_SIGNATURES(STATE + "/others-signatures"),
    RUNS(STATE + "/runs"),
    PLANS(STATE + "/plans"),
    RECEIPTS(STATE + "/receipts"),
    ATTEMPTS(STATE + "/attempts"),
    TURNS(STATE + "/turns"),
    REVOKED(STATE + "/revoked"),
    SCRATCH(STATE + "/" + FolderLock.SCRATCH);

    private final String path;

    Folder(String path) {
      this.path = path;
    }
  }

  /** Returns the dataset that a user names, which has to exist. */
  public static Dataset existing(Storage storage, String typed) throws IOException {
    Dataset dataset = new Dataset(storage, Locations.absolute(typed));
    if (dataset.descriptor().isEmpty()) {
      throw new UsageException(dataset.root + " is no dataset: it has no dataset.json");
    }
    return dataset;
  }

  public String path(Folder folder) {
    return Locations.child(root, folder.path);
  }

  public String path(Folder folder, String name) {
    return Locations.child(path(folder), name);
  }

  public String descriptorPath() {
    return Locations.child(root, "dataset.json");
  }

  public String shardListPath() {
    return Locations.child(root, "shards.jsonl");
  }

  String receiptPath(ShardLine shard) {
    return path(Folder.RECEIPTS, shard.receiptName());
  }

  public static String shardName(String run, int group, int number, ShardFormat format) {
    return String.format(Locale.ROOT, "%s-%05d-%05d.%s", run, group, number, format.extension());
  }

  public static String ledgerName(int file, int files) {
    return String.format(Locale.ROOT, "videos-%05d-of-%05d.jsonl", file, files);
  }

  /** Returns Framemill's own files in a folder; a user's may lie beside them. */
  public List<FileInfo> list(Folder folder) throws IOException {
    return storage.list(path(folder)).stream().filter(file -> isOwn(folder, file.name())).toList();
  }

  public Set<String> names(Folder folder) throws IOException {
    return list(folder).stream().map(FileInfo::name).collect(toSet());
  }

  private static boolean isOwn(Folder folder, String name) {
    return switch (folder) {
      case DATA -> SHARD_NAME.matcher(name).matches();
      case VIDEOS -> LEDGER_NAME.matcher(name).matches();
      case ROWS -> RowList.NAME.matcher(name).matches();
      default -> true;
    };
  }

  /** Returns whether a location leads to its folder, or to one of its own in that. */
  public boolean isOwnFolder(String location) throws IOException {
    String folder = Locations.real(location);
    for (Folder own : Folder.values()) {
      if (folder.equals(Locations.real(path(own)))) {
        return true;
      }
    }
    return folder.equals(Locations.real(root));
  }

  /** Returns whether a location leads to one of its shards, or to a file of its ledger or rows. */
  public boolean owns(String location) throws IOException {
    String file = Locations.real(location);
    for (Folder folder : List.of(Folder.DATA, Folder.VIDEOS, Folder.ROWS)) {
      if (isOwn(folder, Locations.name(file))
          && file.equals(Locations.real(path(folder, Locations.name(file))))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns what tells it from other datasets, wherever it is moved and however it is overwritten:
   * the name of its first run. It is empty before that run.
   */
  public Optional<String> id() throws IOException {
    Optional<String> stored = descriptor().map(Descriptor::id);
    return stored.isPresent()
        ? stored
        : Stream.concat(names(Folder.PLANS).stream(), names(Folder.DATA).stream())
            .map(name -> name.split("-", 2)[0])
            .min(String::compareTo);
  }

  /** Returns the descriptor of a dataset whose last run has to have ended. */
  public Descriptor complete() throws IOException {
    Descriptor descriptor = descriptor().orElseThrow();
    if (!descriptor.complete()) {
      throw new JobException(root + " is not complete; run its job again, or let that finish");
    }
    return descriptor;
  }

  /** Locks a local dataset, and clears away the drafts of runs that were killed. */
  public Closeable lock() throws IOException {
    return FolderLock.acquire(storage, Locations.child(root, STATE), busy());
  }

  String busy() {
    return "another run is writing to " + root + "; wait for it, or choose another folder";
  }

  /** Removes those of Framemill's own files in a folder whose names match. */
  public void remove(Folder folder, Predicate<String> names) throws IOException {
    for (FileInfo file : list(folder)) {
      if (names.test(file.name())) {
        storage.delete(file.location());
      }
    }
  }

  public Draft draft(String location, Draft.Mode mode) throws IOException {
    return storage.draft(location, path(Folder.SCRATCH), mode);
  }

  /** Frees the unfinished uploads of processes that were killed. A failure is only worth a note. */
  public void discardDrafts(Reporter reporter) {
    Set<String> folders = Arrays.stream(Folder.values()).map(this::path).collect(toSet());
    try {
      storage.discardDrafts(
          root,
          file ->
              folders.contains(Locations.parent(file))
                  || (folders.contains(Locations.parent(Locations.parent(file)))
                      && file.endsWith(".parquet"))
                  || file.equals(shardListPath()));
    } catch (IOException e) {
      reporter.note(
          "Warning: any unfinished uploads of killed runs stay, and are billed: "
              + Words.cause(e)
              + ". Allow s3:ListBucketMultipartUploads and s3:AbortMultipartUpload, or give the"
              + " bucket a lifecycle rule that aborts them");
    }
  }

  /** Writes a small file in one step; false if one was there and stays. */
  public boolean put(String location, byte[] content, Draft.Mode mode) throws IOException {
    return Draft.fill(draft(location, mode), out -> out.write(content));
  }

  /** Stores a value unless an earlier attempt stored one, and returns the one that counts. */
  public <T> T storeFirst(String location, T value, Class<T> type) throws IOException {
    return put(location, Json.bytes(value), Draft.Mode.KEEP_EXISTING)
        ? value
        : storage.read(storage.find(location), type);
  }

  /** Reads {@code dataset.json}, if there is one. */
  public Optional<Descriptor> descriptor() throws IOException {
    Optional<FileInfo> file = storage.stat(descriptorPath());
    if (file.isEmpty()) {
      return Optional.empty();
    }
    JsonNode json;
    try (InputStream in = storage.read(file.get())) {
      json = Json.MAPPER.readTree(in);
    } catch (JsonProcessingException e) {
      json = Json.object();
    }
    if (!json.path("versions").has("framemill")) {
      throw new UsageException(
          descriptorPath()
              + " is damaged, or not Framemill's; remove it, or choose another folder");
    }
    if (json.path("format_version").asInt() > Descriptor.FORMAT_VERSION) {
      throw new UsageException(
          root
              + " has format version "
              + json.path("format_version")
              + ", which is newer than this Framemill; upgrade it");
    }
    return Optional.of(Json.MAPPER.treeToValue(json, Descriptor.class));
  }

  public void write(Descriptor descriptor) throws IOException {
    put(descriptorPath(), Json.pretty(descriptor), Draft.Mode.REPLACE);
  }

  /** Streams the lines of a JSONL file. */
  public <T> void readLines(FileInfo file, Class<T> type, Sink<T> lines) throws IOException {
    try (MappingIterator<T> values = Json.MAPPER.readerFor(type).readValues(storage.read(file))) {
      while (values.hasNextValue()) {
        lines.accept(values.nextValue());
      }
    } catch (JsonProcessingException e) {
      throw Json.damaged(file.location(), e);
    }
  }

  /** Reads {@code shards.jsonl}. */
  public List<ShardLine> shardList() throws IOException {
    List<ShardLine> shards = new ArrayList<>();
    readLines(storage.find(shardListPath()), ShardLine.class, shards::add);
    return shards;
  }

  /** Returns the shards that have rows of some videos. */
  public List<ShardLine> shardsOf(Set<String> videos) throws IOException {
    Set<String> names = new HashSet<>();
    readLedger(line -> names.addAll(videos.contains(line.videoId()) ? line.shards() : List.of()));
    return shardList().stream().filter(shard -> names.contains(shard.name())).toList();
  }

  public void readLedger(Sink<LedgerLine> lines) throws IOException {
    for (FileInfo file : list(Folder.VIDEOS)) {
      readLines(file, LedgerLine.class, lines);
    }
  }

  /** Returns a listed shard, once all its bytes are known to be as they were written. */
  public FileInfo intact(ShardLine listed) throws IOException {
    String location = path(Folder.DATA, listed.name());
    FileInfo shard = storage.stat(location).orElse(null);
    if (shard == null || !checksum(shard).equals(listed.crc32c())) {
      throw new JobException(
          location + " is missing or damaged; 'framemill verify' says how to mend it");
    }
    return shard;
  }

  /** Returns the first row of each view in a shard, without its frames, tensors and files. */
  public List<Row> views(ShardLine listed) throws IOException {
    String location = path(Folder.DATA, listed.name());
    List<Row> views = new ArrayList<>();
    try {
      read(
          storage.find(location),
          false,
          row -> {
            if (row.header().position().part() == 0) {
              views.add(row.light());
            }
          });
    } catch (IOException e) {
      throw new JobException(
          "cannot read %s: %s; 'framemill verify' finds damage, and says how to mend it"
              .formatted(location, Words.cause(e)),
          e);
    }
    return views;
  }

  /** Streams the rows of every shard, without their pixels. */
  public void readHeaders(Sink<RowHeader> headers) throws IOException {
    for (FileInfo shard : list(Folder.DATA)) {
      read(shard, false, row -> headers.accept(row.header()));
    }
  }

  public void read(FileInfo shard, boolean pixels, Sink<Row> rows) throws IOException {
    formatOf(shard.location()).read(storage, shard, pixels, rows);
  }

  /** Streams some of a shard's rows, with their pixels. */
  public void read(FileInfo shard, Predicate<RowHeader> wanted, Sink<Row> rows) throws IOException {
    formatOf(shard.location()).read(storage, shard, wanted, rows);
  }

  /** Returns the error for a row whose stored frames do not decode. */
  public JobException unreadable(RowHeader row, VideoException cause) {
    return new JobException(
        "the row %s of %s cannot be read (%s); 'framemill verify' finds damage, and says how to mend it"
            .formatted(Words.quoted(row.id()), root, cause.getMessage()),
        cause);
  }

  private static ShardFormat formatOf(String shard) {
    return requireNonNull(ShardFormat.BY_EXTENSION.get(Locations.extension(shard)));
  }

  /** Returns a file's CRC-32C, as {@code shards.jsonl} spells it. */
  public String checksum(FileInfo file) throws IOException {
    return Hashes.crc32c(storage.read(file));
  }
}
