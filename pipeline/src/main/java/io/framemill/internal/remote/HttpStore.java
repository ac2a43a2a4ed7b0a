package io.framemill.internal.remote;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_GONE;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_PROXY_AUTH;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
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
import io.framemill.internal.storage.StoredFile;
import io.framemill.internal.storage.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Web servers: read in ranges, or through a temporary file where the server gives none. */
final class HttpStore implements Store {

  private static final int PARTIAL_CONTENT = 206;
  private static final int RANGE_NOT_SATISFIABLE = 416;
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (?<first>\\d{1,18})-(?<last>\\d{1,18})/(?<size>\\d{1,18})");

  private static final int MAX_REFUSAL_BYTES = 4096;
  private static final Pattern XML_MESSAGE = Pattern.compile("<Message>([^<]*)</Message>");

  /** A shorter value in a query grants nothing. */
  private static final int LEAST_SECRET_CHARS = 6;

  private final HttpTokens tokens =
      HttpTokens.parse(System.getenv().getOrDefault(HttpTokens.VARIABLE, ""));

  @Override
  public Optional<FileInfo> stat(String location, Traffic traffic) throws IOException {
    try {
      return Optional.of(lookUp(location, traffic, false).info());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public StoredFile findToRead(String location, Traffic traffic) throws IOException {
    return lookUp(location, traffic, true);
  }

  /** A server without ranges answers with the whole file, which {@code keep} saves for reading. */
  private StoredFile lookUp(String location, Traffic traffic, boolean keep) throws IOException {
    try {
      return Retries.send(
          traffic,
          () -> {
            // Not HEAD: a URL is signed for one method.
            try (Response response = get(location, "bytes=0-0")) {
              FileInfo file = describe(location, response);
              if (!keep || response.code() != HTTP_OK || isCompressed(response)) {
                return blob(file, traffic);
              }
              traffic.expect(file.size());
              return StoredFile.ofCopy(file, Spool.of(response.body().byteStream(), traffic));
            }
          });
    } catch (NoSuchFileException e) {
      throw e;
    } catch (IOException e) {
      throw new IOException(Locations.scrub(location) + ": " + e.getMessage(), e);
    }
  }

  private static FileInfo describe(String location, Response response) {
    Matcher range = contentRange(response);
    if (range.matches()) {
      return new FileInfo(
          location,
          Long.parseLong(range.group("size")),
          version(response),
          false,
          !isCompressed(response));
    }
    long size =
        switch (response.code()) {
          case HTTP_OK -> response.body().contentLength();
          case RANGE_NOT_SATISFIABLE -> 0;
          default -> -1;
        };
    return new FileInfo(location, size, version(response), false, false);
  }

  @Override
  public ReadChannel open(FileInfo file, Traffic traffic) throws IOException {
    return file.hasRanges()
        ? new RangeChannel(file.size(), new PinnedRanges(file, traffic))
        : Retries.send(traffic, () -> whole(file, traffic));
  }

  /** One answer is one version, and a page that is made on demand has another each time. */
  private ReadChannel whole(FileInfo file, Traffic traffic) throws IOException {
    // The client undoes gzip where no range is asked for.
    try (Response response = get(file.location(), null)) {
      if (response.code() != HTTP_OK || isCompressed(response)) {
        throw new Retries.Final(
            "the server sends neither ranges of it, nor all of it plain or as gzip; download it"
                + " first");
      }
      return Spool.of(response.body().byteStream(), traffic);
    }
  }

  /** One version of a file. A server, or a cache before it, may send all of it at any request. */
  private final class PinnedRanges implements RangeChannel.Ranges {
    private final FileInfo file;
    private final Traffic traffic;
    private @Nullable ReadChannel copy;

    PinnedRanges(FileInfo file, Traffic traffic) {
      this.file = file;
      this.traffic = traffic;
    }

    @Override
    public byte[] fetch(long start, int length) throws IOException {
      return copy == null
          ? Retries.send(traffic, () -> request(start, length))
          : read(copy, start, length);
    }

    private byte[] request(long start, int length) throws IOException {
      try (Response response =
          get(file.location(), "bytes=" + start + "-" + (start + length - 1))) {
        // A cache weakens the tag of what it passes on.
        requireUnchanged(
            version(response).replace("W/", "").equals(file.version().replace("W/", "")));
        InputStream body = response.body().byteStream();
        if (response.code() == HTTP_OK) {
          copy = Spool.of(isCompressed(response) ? new GZIPInputStream(body) : body, traffic);
          requireUnchanged(copy.size() == file.size());
          return read(copy, start, length);
        }
        Matcher range = contentRange(response);
        requireUnchanged(
            range.matches()
                && Long.parseLong(range.group("size")) == file.size()
                && !isCompressed(response));
        long first = Long.parseLong(range.group("first"));
        long offered = Long.parseLong(range.group("last")) + 1 - start;
        if (first > start || offered <= 0) {
          throw new Retries.Final(
              "the server sent another range than was asked for; download it first");
        }
        body.skipNBytes(start - first);
        return RangeChannel.readExactly(body, (int) Math.min(length, offered), traffic);
      }
    }

    private void requireUnchanged(boolean unchanged) throws IOException {
      if (!unchanged) {
        close();
        throw new Retries.Final(
            Locations.scrub(file.location()) + " changed while it was being read");
      }
    }

    private static byte[] read(ReadChannel copy, long start, int length) throws IOException {
      return Channels.newInputStream(copy.position(start)).readNBytes(length);
    }

    @Override
    public void close() throws IOException {
      if (copy != null) {
        copy.close();
      }
    }
  }

  private Response get(String location, @Nullable String range) throws IOException {
    HttpUrl typed = HttpUrl.parse(location);
    if (typed == null) {
      throw new Retries.Final("it is no valid URL; check its host and port");
    }
    // By way of a URI, since strict servers refuse the brackets and bare % that browsers send.
    Request.Builder request =
        new Request.Builder()
            .url(typed.uri().toString())
            .header("Accept", "*/*")
            .header("User-Agent", Http.USER_AGENT);
    // The client drops the header where a redirect leads to another server.
    Optional<String> token = tokens.of(typed);
    token.ifPresent(secret -> request.header("Authorization", "Bearer " + secret));
    Response response =
        Http.CLIENT
            .newCall((range == null ? request : request.header("Range", range)).build())
            .execute();
    int status = response.code();
    if (status == HTTP_OK || status == PARTIAL_CONTENT || status == RANGE_NOT_SATISFIABLE) {
      return response;
    }
    String words;
    try (response) {
      words = Retries.inOwnWords(serversMessage(response, token));
    }
    if (status == HTTP_NOT_FOUND || status == HTTP_GONE) {
      throw new NoSuchFileException(Locations.scrub(location));
    }
    String hint =
        switch (status) {
          case HTTP_UNAUTHORIZED ->
              "; give its token in " + HttpTokens.VARIABLE + ", on every worker";
          case HTTP_FORBIDDEN -> "; a signed URL may have expired";
          case HTTP_PROXY_AUTH -> "; check the name and password in HTTPS_PROXY or HTTP_PROXY";
          default -> "";
        };
    throw Retries.refusal(
        status, "the server answered " + status + words + hint, Http.retryAfter(response));
  }

  /** Returns the reason in a refusal that is no web page, without the secrets that it may echo. */
  private static String serversMessage(Response response, Optional<String> token) {
    String body;
    try {
      body = response.peekBody(MAX_REFUSAL_BYTES).string().strip();
    } catch (IOException e) {
      return "";
    }
    String message =
        body.startsWith("<")
            ? XML_MESSAGE
                .matcher(body)
                .results()
                .map(found -> found.group(1))
                .findFirst()
                .orElse("")
            : body;
    HttpUrl url = response.request().url();
    return Stream.concat(
            token.stream(),
            Stream.of(url.query(), url.encodedQuery())
                .filter(Objects::nonNull)
                .flatMap(query -> Arrays.stream(query.split("[&=]", -1)))
                .filter(part -> part.length() >= LEAST_SECRET_CHARS))
        .reduce(message, (text, secret) -> text.replace(secret, "..."));
  }

  private static boolean isCompressed(Response response) {
    return header(response, "Content-Encoding").matches("(?i)(x-)?gzip|deflate|br|zstd");
  }

  private static Matcher contentRange(Response response) {
    return CONTENT_RANGE.matcher(header(response, "Content-Range"));
  }

  private static String version(Response response) {
    return requireNonNullElse(response.header("ETag"), header(response, "Last-Modified"));
  }

  private static String header(Response response, String name) {
    return requireNonNullElse(response.header(name), "");
  }

  @Override
  public void list(String folder, int depth, Sink<FileInfo> files, Sink<String> unreadable)
      throws IOException {
    throw readOnly();
  }

  @Override
  public Draft draft(String location, String scratchFolder, Draft.Mode mode) throws IOException {
    throw readOnly();
  }

  @Override
  public void delete(String location) throws IOException {
    throw readOnly();
  }

  private static IOException readOnly() {
    return new IOException("over HTTP, only single files can be read; list them in a manifest");
  }

  /** Serves {@code https} too. */
  @AutoService(Store.Provider.class)
  public static final class Registration implements Store.Provider {
    @Override
    public String scheme() {
      return "http";
    }

    @Override
    public Store create(Storage settings) {
      return new HttpStore();
    }
  }
}
