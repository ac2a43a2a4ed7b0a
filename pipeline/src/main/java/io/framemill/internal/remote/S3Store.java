package io.framemill.internal.remote;

import static java.util.Objects.requireNonNullElse;

import com.google.auto.service.AutoService;
import io.framemill.internal.Sink;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.RangeChannel;
import io.framemill.internal.storage.ReadChannel;
import io.framemill.internal.storage.Retries;
import io.framemill.internal.storage.Spool;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.Store;
import io.framemill.internal.storage.Traffic;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Amazon S3, and the servers that speak its protocol. An object's version is its entity tag. */
final class S3Store implements Store {
  private final S3Connection s3;

  S3Store(Storage settings) {
    s3 = new S3Connection(settings);
  }

  /** Some servers quote a tag in a header, and not in a listing. */
  private static String version(@Nullable String entityTag) {
    return requireNonNullElse(entityTag, "").replaceAll("^W/|\"", "");
  }

  @Override
  public Optional<FileInfo> stat(String location, Traffic traffic) throws IOException {
    ObjectName name = ObjectName.of(location);
    Optional<HeadObjectResponse> head;
    try {
      head = name.mayBeFile() ? s3.head(name, traffic) : Optional.empty();
    } catch (IOException e) {
      if (S3Connection.status(e) != S3Connection.FORBIDDEN) {
        throw e;
      }
      // A policy for in/* forbids asking for "in" itself.
      return Optional.of(
          folderIfAllowed(location, traffic).orElseThrow(() -> explained(name, e, traffic)));
    }
    if (head.isEmpty()) {
      return folder(location, traffic);
    }
    boolean zipped = "gzip".equalsIgnoreCase(head.get().contentEncoding());
    return Optional.of(
        new FileInfo(
            name.location(),
            head.get().contentLength(),
            version(head.get().eTag()),
            false,
            !zipped));
  }

  private Optional<FileInfo> folderIfAllowed(String location, Traffic traffic) throws IOException {
    try {
      return folder(location, traffic);
    } catch (IOException e) {
      if (S3Connection.status(e) != S3Connection.FORBIDDEN) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** The answer to a HEAD has no room for the server's reason, so a GET asks for that. */
  private IOException explained(ObjectName name, IOException refusal, Traffic traffic) {
    try {
      s3.send(
          name.location(),
          traffic,
          client ->
              client.getObjectAsBytes(
                  request -> request.bucket(name.bucket()).key(name.key()).range("bytes=0-0")));
      return refusal;
    } catch (IOException e) {
      return S3Connection.status(e) == S3Connection.FORBIDDEN ? e : refusal;
    }
  }

  /** A folder is there if anything is in it. */
  private Optional<FileInfo> folder(String location, Traffic traffic) throws IOException {
    ListObjectsV2Request request = listing(ObjectName.of(location)).maxKeys(1).build();
    ListObjectsV2Response page =
        s3.send(location, traffic, client -> client.listObjectsV2(request));
    boolean hasContent = !page.contents().isEmpty() || Boolean.TRUE.equals(page.isTruncated());
    return hasContent ? Optional.of(FileInfo.folderAt(location)) : Optional.empty();
  }

  /** XML cannot carry every character of a key, so keys come escaped. */
  private static ListObjectsV2Request.Builder listing(ObjectName folder) {
    return ListObjectsV2Request.builder()
        .bucket(folder.bucket())
        .prefix(folder.prefix())
        .encodingType(EncodingType.URL);
  }

  @Override
  public void list(String folder, int depth, Sink<FileInfo> files, Sink<String> unreadable)
      throws IOException {
    ObjectName name = ObjectName.of(folder);
    ListObjectsV2Request.Builder next = listing(name).delimiter(depth == 1 ? "/" : null);
    ListObjectsV2Response page;
    do {
      page = s3.send(folder, client -> client.listObjectsV2(next.build()));
      for (S3Object object : page.contents()) {
        if (name.lists(object.key(), depth)) {
          files.accept(
              new FileInfo(
                  name.withKey(object.key()).location(),
                  object.size(),
                  version(object.eTag()),
                  false));
        }
      }
      next.continuationToken(page.nextContinuationToken());
    } while (Boolean.TRUE.equals(page.isTruncated()));
  }

  @Override
  public ReadChannel open(FileInfo file, Traffic traffic) throws IOException {
    if (!file.hasRanges()) {
      return get(file, null, traffic, body -> Spool.of(new GZIPInputStream(body), traffic));
    }
    return new RangeChannel(
        file.size(),
        (start, length) ->
            get(
                file,
                "bytes=" + start + "-" + (start + length - 1),
                traffic,
                body -> {
                  if (body.response().contentLength() != length) {
                    throw new Retries.Final("the server sent another range than was asked for");
                  }
                  return RangeChannel.readExactly(body, length, traffic);
                }));
  }

  @FunctionalInterface
  private interface Download<T> {
    T read(ResponseInputStream<GetObjectResponse> body) throws IOException;
  }

  private <T> T get(FileInfo file, @Nullable String range, Traffic traffic, Download<T> download)
      throws IOException {
    ObjectName name = ObjectName.of(file.location());
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(name.bucket())
            .key(name.key())
            .range(range)
            .ifMatch('"' + file.version() + '"')
            .build();
    try {
      return s3.send(
          file.location(),
          traffic,
          client -> {
            try (ResponseInputStream<GetObjectResponse> body = client.getObject(request)) {
              // A server may ignore the condition.
              if (!version(body.response().eTag()).equals(file.version())) {
                throw new Retries.Final("it changed while it was being read");
              }
              return download.read(body);
            }
          });
    } catch (IOException e) {
      int status = S3Connection.status(e);
      throw status == S3Connection.NOT_FOUND || status == S3Connection.PRECONDITION_FAILED
          ? file.replaced(e)
          : e;
    }
  }

  @Override
  public Draft draft(String location, String scratchFolder, Draft.Mode mode) {
    return new S3Upload(s3, ObjectName.of(location), mode);
  }

  /**
   * Servers learnt the condition for uploads in parts later than for whole ones, so both are tried.
   */
  @Override
  public boolean keepsExisting(String scratchFolder) throws IOException {
    ObjectName probe = ObjectName.of(Locations.child(scratchFolder, "probe-" + UUID.randomUUID()));
    Supplier<S3Upload> upload = () -> new S3Upload(s3, probe, Draft.Mode.KEEP_EXISTING);
    Draft.fill(upload.get(), out -> out.write(0));
    try (S3Upload inParts = upload.get()) {
      inParts.write(1);
      inParts.sendPart();
      return !inParts.publish() && !Draft.fill(upload.get(), out -> out.write(2));
    } finally {
      delete(probe.location());
    }
  }

  /** The parts of an unfinished upload are in no listing of objects, but are billed. */
  @Override
  public void discardDrafts(String folder, Predicate<String> locations) throws IOException {
    ObjectName name = ObjectName.of(folder);
    List<MultipartUpload> uploads =
        s3.send(
            folder,
            client ->
                client
                    .listMultipartUploadsPaginator(
                        request -> request.bucket(name.bucket()).prefix(name.prefix()))
                    .uploads()
                    .stream()
                    .toList());
    for (MultipartUpload upload : uploads) {
      if (locations.test(name.withKey(upload.key()).location())) {
        S3Upload.abort(s3, name.withKey(upload.key()), upload.uploadId());
      }
    }
  }

  @Override
  public void delete(String location) throws IOException {
    ObjectName name = ObjectName.of(location);
    s3.sendIfThere(
        location,
        Traffic.IGNORED,
        client -> client.deleteObject(request -> request.bucket(name.bucket()).key(name.key())));
  }

  /** Loads none of AWS's classes until the store is needed. */
  @AutoService(Store.Provider.class)
  public static final class Registration implements Store.Provider {
    @Override
    public String scheme() {
      return "s3";
    }

    @Override
    public Store create(Storage settings) {
      return new S3Store(settings);
    }
  }
}
