package io.framemill.internal.remote;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.gax.retrying.RetrySettings;
import com.google.auto.service.AutoService;
import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.WriteChannel;
import com.google.cloud.http.HttpTransportOptions;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.Storage.BlobListOption;
import com.google.cloud.storage.Storage.BlobSourceOption;
import com.google.cloud.storage.Storage.BlobWriteOption;
import com.google.cloud.storage.StorageException;
import com.google.cloud.storage.StorageOptions;
import com.google.cloud.storage.StorageRetryStrategy;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.RangeChannel;
import io.framemill.internal.storage.ReadChannel;
import io.framemill.internal.storage.Retries;
import io.framemill.internal.storage.Spool;
import io.framemill.internal.storage.Store;
import io.framemill.internal.storage.Traffic;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cloud Storage, through Google's client alone. Beam's file system holds a whole listing in memory
 * and cannot pin a read to a generation, and it is not set up in a child process.
 */
final class GcsStore implements Store {
  private static final int UPLOAD_CHUNK_BYTES = 8 << 20;
  private static final int NOT_FOUND = 404;
  private static final int PRECONDITION_FAILED = 412;

  /** Retries by itself, for listings and uploads, which cannot be asked for again from outside. */
  private final Storage client;

  /** Leaves retrying to {@link Retries}, which tells throttling from other faults. */
  private final Storage reads;

  private final Optional<String> payer;

  GcsStore(@Nullable String endpoint, boolean anonymous, @Nullable String payer) {
    this.payer = Optional.ofNullable(payer);
    RetrySettings retries =
        RetrySettings.newBuilder()
            .setTotalTimeoutDuration(Retries.THROTTLING_BUDGET)
            .setInitialRetryDelayDuration(Retries.FIRST_WAIT)
            .setRetryDelayMultiplier(2)
            .setMaxRetryDelayDuration(Retries.LONGEST_WAIT)
            .build();
    // No call needs a project. Naming one keeps the client from asking a metadata server for it.
    StorageOptions.Builder options =
        StorageOptions.http()
            .setStorageRetryStrategy(StorageRetryStrategy.getUniformStorageRetryStrategy())
            .setProjectId("unused")
            .setTransportOptions(
                HttpTransportOptions.newBuilder()
                    .setHttpTransportFactory(GcsStore::transport)
                    .build())
            .setRetrySettings(retries);
    if (endpoint != null) {
      options.setHost(endpoint.replaceFirst("/*(storage/v1/?)?$", ""));
    }
    if (anonymous) {
      options.setCredentials(NoCredentials.getInstance());
    }
    client = options.build().getService();
    reads =
        client.getOptions().toBuilder()
            .setRetrySettings(ServiceOptions.getNoRetrySettings())
            .build()
            .getService();
  }

  private static HttpTransport transport() {
    return new NetHttpTransport.Builder().setConnectionFactory(Proxies::connect).build();
  }

  /** Returns a call's options, with the project that pays if there is one. */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  private <T> T[] billed(Function<String, T> userProject, T... options) {
    T[] all = Arrays.copyOf(options, options.length + (payer.isPresent() ? 1 : 0));
    payer.ifPresent(project -> all[options.length] = userProject.apply(project));
    return all;
  }

  private static BlobId id(String location) {
    ObjectName name = ObjectName.of(location);
    return BlobId.of(name.bucket(), name.key());
  }

  private static FileInfo item(BlobInfo blob) {
    return new FileInfo(
        "gs://" + blob.getBucket() + "/" + blob.getName(),
        blob.getSize(),
        String.valueOf(blob.getGeneration()),
        false,
        !"gzip".equalsIgnoreCase(blob.getContentEncoding()));
  }

  @Override
  public Optional<FileInfo> stat(String location, Traffic traffic) throws IOException {
    try {
      return ask(traffic, () -> describe(location));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure(location, e);
    }
  }

  private Optional<FileInfo> describe(String location) {
    ObjectName name = ObjectName.of(location);
    BlobInfo blob =
        name.mayBeFile()
            ? reads.get(id(location), billed(Storage.BlobGetOption::userProject))
            : null;
    if (blob != null) {
      return Optional.of(item(blob));
    }
    var inside =
        reads.list(
            name.bucket(),
            billed(
                BlobListOption::userProject,
                BlobListOption.prefix(name.prefix()),
                BlobListOption.pageSize(1)));
    return inside.iterateAll().iterator().hasNext()
        ? Optional.of(FileInfo.folderAt(location))
        : Optional.empty();
  }

  @Override
  public ReadChannel open(FileInfo file, Traffic traffic) throws IOException {
    BlobId name = id(file.location());
    BlobId pinned = BlobId.of(name.getBucket(), name.getName(), Long.valueOf(file.version()));
    return file.hasRanges()
        ? new RangeChannel(
            file.size(),
            (start, length) ->
                askPinned(file, traffic, () -> range(pinned, start, length, traffic)))
        : askPinned(file, traffic, () -> unzipped(pinned, traffic));
  }

  private ReadChannel unzipped(BlobId pinned, Traffic traffic) throws IOException {
    try (var reader =
        reads.reader(
            pinned,
            billed(
                BlobSourceOption::userProject,
                BlobSourceOption.shouldReturnRawInputStream(true)))) {
      return Spool.of(new GZIPInputStream(Channels.newInputStream(reader)), traffic);
    }
  }

  private byte[] range(BlobId pinned, long start, int length, Traffic traffic) throws IOException {
    try (var reader = reads.reader(pinned, billed(BlobSourceOption::userProject))) {
      reader.setChunkSize(0);
      reader.seek(start);
      reader.limit(start + length);
      return RangeChannel.readExactly(Channels.newInputStream(reader), length, traffic);
    }
  }

  private static <T> T askPinned(FileInfo file, Traffic traffic, Retries.Request<T> request)
      throws IOException {
    try {
      return ask(traffic, request);
    } catch (NoSuchFileException e) {
      throw file.replaced(e);
    }
  }

  private static <T> T ask(Traffic traffic, Retries.Request<T> request) throws IOException {
    return Retries.send(
        traffic,
        () -> {
          try {
            return request.send();
          } catch (Retries.Final e) {
            throw e;
          } catch (IOException | StorageException e) {
            int status = status(e);
            if (status == NOT_FOUND) {
              throw new NoSuchFileException(answer(e));
            }
            throw status > 0
                ? Retries.refusal(status, answer(e), Duration.ZERO)
                : new IOException(answer(e), e);
          }
        });
  }

  @Override
  public void list(String folder, int depth, Sink<FileInfo> files, Sink<String> unreadable)
      throws IOException {
    ObjectName name = ObjectName.of(folder);
    String prefix = name.prefix();
    BlobListOption[] options =
        depth == 1
            ? new BlobListOption[] {
              BlobListOption.prefix(prefix), BlobListOption.currentDirectory()
            }
            : new BlobListOption[] {BlobListOption.prefix(prefix)};
    try {
      for (BlobInfo blob :
          client.list(name.bucket(), billed(BlobListOption::userProject, options)).iterateAll()) {
        if (name.lists(blob.getName(), depth)) {
          files.accept(item(blob));
        }
      }
    } catch (StorageException e) {
      throw failure(folder, e);
    }
  }

  /** An upload is invisible until its last request, so it needs no temporary name and no copy. */
  @Override
  public Draft draft(String location, String scratchFolder, Draft.Mode mode) {
    return new Upload(location, mode);
  }

  /** Emulators and gateways may ignore the condition. */
  @Override
  public boolean keepsExisting(String scratchFolder) throws IOException {
    String probe = Locations.child(scratchFolder, "probe-" + UUID.randomUUID());
    Draft.fill(new Upload(probe, Draft.Mode.KEEP_EXISTING), out -> out.write(0));
    try {
      return !Draft.fill(new Upload(probe, Draft.Mode.KEEP_EXISTING), out -> out.write(1));
    } finally {
      delete(probe);
    }
  }

  @Override
  public void delete(String location) throws IOException {
    try {
      client.delete(id(location), billed(BlobSourceOption::userProject));
    } catch (StorageException e) {
      throw failure(location, e);
    }
  }

  private static int status(@Nullable Throwable failure) {
    return failure == null
        ? 0
        : failure instanceof StorageException e ? e.getCode() : status(failure.getCause());
  }

  private static String answer(Exception failure) {
    int status = status(failure);
    if (status == 0) {
      return String.valueOf(failure.getMessage());
    }
    String words = Retries.inOwnWords(serversMessage(failure));
    String hint =
        words.contains("requester pays")
            ? "; name the project that pays with --gcsUserProject"
            : status == 401 || status == 403
                ? "; check the bucket's permissions, or run 'gcloud auth application-default login'"
                : "";
    return "Cloud Storage answered " + status + words + hint;
  }

  /**
   * Where an answer is no JSON, the client's message starts with the request, and an upload's is
   * secret.
   */
  private static String serversMessage(@Nullable Throwable failure) {
    if (failure instanceof HttpResponseException answer) {
      String body = requireNonNullElse(answer.getContent(), "");
      return Json.tree(body)
          .map(json -> json.path("error").isObject() ? json.path("error") : json)
          .map(json -> json.path("message").asText())
          .orElse(body);
    }
    return failure == null ? "" : serversMessage(failure.getCause());
  }

  private static IOException failure(String location, Exception cause) {
    return new IOException(location + ": " + answer(cause), cause);
  }

  private final class Upload extends OutputStream implements Draft {
    private final String location;
    private final Mode mode;
    private @Nullable WriteChannel channel;
    private boolean lost;

    Upload(String location, Mode mode) {
      this.location = location;
      this.mode = mode;
    }

    private void send(Sink<WriteChannel> step) throws IOException {
      try {
        if (channel == null && !lost) {
          BlobInfo info = BlobInfo.newBuilder(id(location)).build();
          channel =
              mode == Mode.REPLACE
                  ? client.writer(info, billed(BlobWriteOption::userProject))
                  : client.writer(
                      info, billed(BlobWriteOption::userProject, BlobWriteOption.doesNotExist()));
          channel.setChunkSize(UPLOAD_CHUNK_BYTES);
        }
        if (channel != null && !lost) {
          step.accept(channel);
        }
      } catch (IOException | StorageException e) {
        if (status(e) != PRECONDITION_FAILED) {
          throw failure(location, e);
        }
        lost = true;
      }
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
      while (rest.hasRemaining() && !lost) {
        send(open -> open.write(rest));
      }
    }

    @Override
    public OutputStream stream() {
      return this;
    }

    @Override
    public boolean publish() throws IOException {
      send(WriteChannel::close);
      return !lost;
    }

    /** Closing the channel would publish it. An unfinished upload expires by itself. */
    @Override
    public void close() {
      lost = true;
    }
  }

  /** Loads none of Google's classes until the store is needed. */
  @AutoService(Store.Provider.class)
  public static final class Registration implements Store.Provider {
    @Override
    public String scheme() {
      return "gs";
    }

    @Override
    public Store create(io.framemill.internal.storage.Storage settings) {
      return new GcsStore(settings.gcsEndpoint(), settings.anonymous(), settings.gcsUserProject());
    }
  }
}
