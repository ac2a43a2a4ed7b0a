package io.framemill.internal.remote;

import io.framemill.internal.Words;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.Traffic;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.Md5Utils;

/** An object on its way to S3: in one request if it is small, else in parts. */
final class S3Upload extends OutputStream implements Draft {
  /** AWS wants 5 MiB at least, and R2 all parts but the last alike. */
  private static final int PART_BYTES = 8 << 20;

  /** S3's own limit. */
  private static final int MAX_PARTS = 10_000;

  /** The metadata by which an upload knows its own object. */
  private static final String MARK = "framemill-upload";

  private final S3Connection s3;
  private final ObjectName name;
  private final Mode mode;
  private final String mark = UUID.randomUUID().toString();
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private final List<CompletedPart> parts = new ArrayList<>();
  private @Nullable String uploadId;

  S3Upload(S3Connection s3, ObjectName name, Mode mode) {
    this.s3 = s3;
    this.name = name;
    this.mode = mode;
  }

  @Override
  public OutputStream stream() {
    return this;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (held.size() == PART_BYTES) {
        sendPart();
      }
      int some = Math.min(length - done, PART_BYTES - held.size());
      held.write(bytes, offset + done, some);
      done += some;
    }
  }

  /** Sends what it holds as the next part. */
  void sendPart() throws IOException {
    if (parts.size() == MAX_PARTS) {
      throw new IOException(
          name.location()
              + " is above the limit of "
              + Words.bytes((long) MAX_PARTS * PART_BYTES)
              + " for a file on S3; lower --shardMiB");
    }
    if (uploadId == null) {
      CreateMultipartUploadRequest start =
          CreateMultipartUploadRequest.builder()
              .bucket(name.bucket())
              .key(name.key())
              .metadata(Map.of(MARK, mark))
              .build();
      uploadId = s3.send(name.location(), client -> client.createMultipartUpload(start)).uploadId();
    }
    byte[] bytes = held.toByteArray();
    held.reset();
    UploadPartRequest request =
        UploadPartRequest.builder()
            .bucket(name.bucket())
            .key(name.key())
            .uploadId(uploadId)
            .partNumber(parts.size() + 1)
            // Some servers refuse the SDK's own trailing CRC.
            .contentMD5(Md5Utils.md5AsBase64(bytes))
            .build();
    String tag = s3.send(name.location(), client -> client.uploadPart(request, body(bytes))).eTag();
    parts.add(CompletedPart.builder().partNumber(request.partNumber()).eTag(tag).build());
  }

  @Override
  public boolean publish() throws IOException {
    S3Connection.Call<?> commit = uploadId == null ? whole() : completion();
    try {
      s3.send(name.location(), commit);
      uploadId = null;
      return true;
    } catch (IOException e) {
      // The answer to an earlier try may have been lost, so only the object tells whose it is.
      Optional<HeadObjectResponse> there = s3.head(name, Traffic.IGNORED);
      boolean ours = there.filter(object -> object.metadata().containsValue(mark)).isPresent();
      if (ours || (there.isPresent() && mode == Mode.KEEP_EXISTING)) {
        return ours;
      }
      throw e;
    }
  }

  private @Nullable String condition() {
    return mode == Mode.KEEP_EXISTING ? "*" : null;
  }

  private S3Connection.Call<?> whole() {
    byte[] bytes = held.toByteArray();
    PutObjectRequest request =
        PutObjectRequest.builder()
            .bucket(name.bucket())
            .key(name.key())
            .metadata(Map.of(MARK, mark))
            .contentMD5(Md5Utils.md5AsBase64(bytes))
            .ifNoneMatch(condition())
            .build();
    return client -> client.putObject(request, body(bytes));
  }

  private S3Connection.Call<?> completion() throws IOException {
    if (held.size() > 0) {
      sendPart();
    }
    CompleteMultipartUploadRequest request =
        CompleteMultipartUploadRequest.builder()
            .bucket(name.bucket())
            .key(name.key())
            .uploadId(uploadId)
            .multipartUpload(upload -> upload.parts(parts))
            .ifNoneMatch(condition())
            .build();
    return client -> client.completeMultipartUpload(request);
  }

  /** Spares the copy that {@code fromBytes} makes. */
  private static RequestBody body(byte[] bytes) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(bytes), bytes.length, "application/octet-stream");
  }

  @Override
  public void close() {
    try {
      if (uploadId != null) {
        abort(s3, name, uploadId);
      }
    } catch (IOException e) {
      // The end of a run tries again, and says so if it cannot.
    }
    uploadId = null;
  }

  static void abort(S3Connection s3, ObjectName name, String uploadId) throws IOException {
    s3.sendIfThere(
        name.location(),
        Traffic.IGNORED,
        client ->
            client.abortMultipartUpload(
                request -> request.bucket(name.bucket()).key(name.key()).uploadId(uploadId)));
  }
}
