package io.framemill.internal.remote;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.storage.Retries;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.Traffic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** AWS's client, set up to suit other makers' servers too, and what its failures mean. */
final class S3Connection {
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int PRECONDITION_FAILED = 412;

  private static final int TIMEOUT_MILLIS = 60_000;

  /** Faults that pass, by the status that says so. They may also come as 200, 400 or 409. */
  private static final Map<String, Integer> PASSING =
      Map.of(
          "SlowDown", 503,
          "InternalError", 500,
          "RequestTimeout", 500,
          "BadDigest", 500,
          "OperationAborted", 500,
          "ConditionalRequestConflict", 500);

  @FunctionalInterface
  interface Call<T> {
    T with(S3Client client) throws IOException;
  }

  private final AwsCredentialsProvider credentials = DefaultCredentialsProvider.builder().build();
  private final S3Client client;

  /** Whether no credentials were found. Looking takes seconds, so it waits for the next refusal. */
  private volatile boolean anonymous;

  S3Connection(Storage settings) {
    String endpoint = settings.s3Endpoint();
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClient(UrlConnectionHttpClient.create(S3Connection::connect))
            .credentialsProvider((AwsCredentialsProvider) this::credentialsIfAny)
            .region(region())
            .overrideConfiguration(
                requests ->
                    requests
                        .retryStrategy(AwsRetryStrategy.doNotRetry())
                        .headers(
                            settings.s3RequesterPays()
                                ? Map.of("x-amz-request-payer", List.of("requester"))
                                : Map.of()))
            // Not every server takes checksums in trailers. Uploads carry an MD5 instead.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            // The JDK loses the body of a refusal that answers "Expect".
            .serviceConfiguration(
                s3 -> s3.chunkedEncodingEnabled(false).expectContinueEnabled(false));
    if (endpoint != null) {
      builder.endpointOverride(URI.create(endpoint));
    }
    // Only a finished client tells whether the environment or a profile names another server.
    boolean atAws = builder.build().serviceClientConfiguration().endpointOverride().isEmpty();
    client = builder.forcePathStyle(!atAws).crossRegionAccessEnabled(atAws).build();
  }

  /** Any region will do to start with: AWS redirects, and most other servers have none. */
  private static Region region() {
    try {
      return DefaultAwsRegionProviderChain.builder().build().getRegion();
    } catch (SdkClientException e) {
      return Region.US_EAST_1;
    }
  }

  private static HttpURLConnection connect(URI uri) {
    try {
      HttpURLConnection connection = Proxies.connect(uri.toURL());
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      return connection;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a call about a location, and repeats it as {@link Retries} sees fit. */
  <T> T send(String location, Traffic traffic, Call<T> call) throws IOException {
    try {
      return Retries.send(traffic, () -> attempt(call));
    } catch (IOException e) {
      throw new IOException(location + ": " + e.getMessage(), e);
    }
  }

  <T> T send(String location, Call<T> call) throws IOException {
    return send(location, Traffic.IGNORED, call);
  }

  /** The same, but gives nothing where the server does not know what the call names. */
  <T> Optional<T> sendIfThere(String location, Traffic traffic, Call<T> call) throws IOException {
    try {
      return Optional.of(send(location, traffic, call));
    } catch (IOException e) {
      if (status(e) == NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  Optional<HeadObjectResponse> head(ObjectName name, Traffic traffic) throws IOException {
    return sendIfThere(
        name.location(),
        traffic,
        client -> client.headObject(request -> request.bucket(name.bucket()).key(name.key())));
  }

  private <T> T attempt(Call<T> call) throws IOException {
    try {
      return call.with(client);
    } catch (AwsServiceException e) {
      IOException refusal = refusal(e, anonymous);
      anonymous &= e.statusCode() != FORBIDDEN;
      throw refusal;
    } catch (AbortedException e) {
      throw new Retries.Final("it was interrupted");
    } catch (SdkException | UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** A public bucket needs none. */
  private AwsCredentials credentialsIfAny() {
    try {
      if (!anonymous) {
        return credentials.resolveCredentials();
      }
    } catch (SdkException e) {
      anonymous = true;
    }
    return AnonymousCredentialsProvider.create().resolveCredentials();
  }

  private static IOException refusal(AwsServiceException answer, boolean unsigned) {
    String code =
        answer.awsErrorDetails() == null
            ? ""
            : requireNonNullElse(answer.awsErrorDetails().errorCode(), "");
    String message =
        ("S3 answered " + answer.statusCode() + " " + code).strip()
            + Retries.inOwnWords(
                answer.awsErrorDetails() == null ? null : answer.awsErrorDetails().errorMessage())
            + advice(answer.statusCode(), code, unsigned);
    int status =
        code.equals("NotImplemented") ? 400 : PASSING.getOrDefault(code, answer.statusCode());
    return (IOException) Retries.refusal(status, message, Duration.ZERO).initCause(answer);
  }

  private static String advice(int status, String code, boolean unsigned) {
    if (unsigned && status == FORBIDDEN) {
      return "; there are no AWS credentials, so set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY,"
          + " or AWS_PROFILE, or run 'aws sso login'";
    }
    return switch (code) {
      case "NoSuchBucket" -> "; create the bucket, or check its name and AWS_ENDPOINT_URL";
      case "InvalidObjectState" -> "; it is archived, so restore it first";
      case "NotImplemented" -> "; a server that is written to has to know If-None-Match";
      case "AuthorizationHeaderMalformed", "PermanentRedirect" ->
          "; set AWS_REGION to the bucket's";
      default ->
          status == 401 || status == 403
              ? "; check the credentials, and the bucket's permissions, s3:ListBucket among them; a"
                  + " requester-pays bucket needs --s3RequesterPays"
              : "";
    };
  }

  /** Returns the status of the refusal behind a failure, or 0. */
  static int status(@Nullable Throwable failure) {
    return failure == null
        ? 0
        : failure instanceof AwsServiceException answer
            ? answer.statusCode()
            : status(failure.getCause());
  }
}
