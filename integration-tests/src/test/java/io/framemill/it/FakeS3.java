package io.framemill.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Enough of S3's API for one bucket, {@code bkt}, on loopback, with faults on demand. */
final class FakeS3 implements AutoCloseable {
  private static final int PAGE = 3;
  private static final int MIN_PART_BYTES = 5 << 20;
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d+)");
  private static final String MARK = "x-amz-meta-framemill-upload";

  record Stored(byte[] bytes, String tag, String mark) {}

  record Upload(String key, String mark, SortedMap<Integer, byte[]> parts) {}

  /**
   * What the next request that matches gets for an answer.
   *
   * @param request matches the method, a space, the key, a question mark and the query
   * @param takesEffect whether the request is carried out all the same, as when an answer is lost
   */
  record Fault(String request, int status, String code, boolean takesEffect) {}

  private record Answer(int status, byte[] body) {
    static Answer xml(String xml) {
      return new Answer(200, xml.getBytes(UTF_8));
    }

    static Answer error(int status, String code) {
      return new Answer(status, ("<Error><Code>" + code + "</Code></Error>").getBytes(UTF_8));
    }
  }

  final NavigableMap<String, Stored> objects = new ConcurrentSkipListMap<>();
  final Map<String, Upload> uploads = new ConcurrentHashMap<>();
  final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
  final AtomicLong bytesServed = new AtomicLong();

  /** Tells which requests a policy forbids, by their key, or else by the prefix that they list. */
  volatile BiPredicate<String, Headers> forbids = (key, headers) -> false;

  /** The methods on which {@code If-None-Match} is ignored. */
  volatile Set<String> unconditional = Set.of();

  /** Runs after each change to the objects, and before any other. */
  volatile Runnable afterChange = () -> {};

  /** Runs with an object's key just before it is written whole, while other requests are served. */
  volatile Consumer<String> beforeWrite = key -> {};

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  FakeS3() throws IOException {
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  String flag() {
    return "--s3Endpoint=" + url();
  }

  Storage storage() {
    return new Storage(null, false, url());
  }

  Written dataset(String folder) {
    return new Written(new Dataset(storage(), "s3://bkt/" + folder));
  }

  void put(String key, byte[] bytes) {
    objects.put(key, new Stored(bytes, '"' + md5(bytes) + '"', ""));
  }

  /** Writes some objects into a new folder under another, and returns the new one. */
  static Path restore(Map<String, Stored> state, Path parent) throws IOException {
    Path root = Files.createTempDirectory(parent, "killed");
    for (Map.Entry<String, Stored> file : state.entrySet()) {
      Files.createDirectories(root.resolve(file.getKey()).getParent());
      Files.write(root.resolve(file.getKey()), file.getValue().bytes());
    }
    return root;
  }

  void fail(String request, int status, String code) {
    faults.add(new Fault(request, status, code, false));
  }

  private static String md5(byte[] bytes) {
    try {
      return Base64.getEncoder().encodeToString(MessageDigest.getInstance("MD5").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      String key = path.replaceFirst("^/[^/]*/?", "");
      String query = requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
      byte[] body = exchange.getRequestBody().readAllBytes();
      String request = exchange.getRequestMethod() + " " + key + "?" + query;
      if (exchange.getRequestMethod().equals("PUT") && query.isEmpty()) {
        beforeWrite.accept(key);
      }
      Fault fault =
          faults.stream().filter(one -> request.matches(one.request)).findFirst().orElse(null);
      Answer answer = Answer.error(404, "NoSuchBucket");
      if (path.matches("(?s)/bkt(/.*)?") && (fault == null || fault.takesEffect)) {
        answer = answer(exchange, key, FakeStorage.parameters(query), body);
      }
      if (fault != null) {
        faults.remove(fault);
        answer = Answer.error(fault.status, fault.code);
      }
      if (forbids.test(
          key.isEmpty() ? FakeStorage.parameters(query).getOrDefault("prefix", "") : key,
          exchange.getRequestHeaders())) {
        answer =
            new Answer(
                403,
                "<Error><Code>AccessDenied</Code><Message>The policy says no</Message></Error>"
                    .getBytes(UTF_8));
      }
      boolean empty = answer.body.length == 0 || exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(answer.status, empty ? -1 : answer.body.length);
      if (!empty) {
        exchange.getResponseBody().write(answer.body);
      }
    }
  }

  private synchronized Answer answer(
      HttpExchange exchange, String key, Map<String, String> query, byte[] body) {
    String method = exchange.getRequestMethod();
    String mark = requireNonNullElse(exchange.getRequestHeaders().getFirst(MARK), "");
    if (method.equals("PUT")
        && !md5(body).equals(exchange.getRequestHeaders().getFirst("Content-MD5"))) {
      return Answer.error(400, "InvalidDigest");
    }
    if (key.isEmpty()) {
      return query.containsKey("uploads") ? listUploads(query.get("prefix")) : list(query);
    }
    if (query.containsKey("uploads")) {
      String id = UUID.randomUUID().toString();
      uploads.put(id, new Upload(key, mark, new TreeMap<>()));
      return Answer.xml(
          "<InitiateMultipartUploadResult><UploadId>"
              + id
              + "</UploadId></InitiateMultipartUploadResult>");
    }
    if (query.containsKey("uploadId")) {
      return inParts(exchange, query, body);
    }
    if (method.equals("DELETE")) {
      objects.remove(key);
      afterChange.run();
      return new Answer(204, new byte[0]);
    }
    return method.equals("PUT")
        ? store(exchange, key, body, mark)
        : get(exchange, objects.get(key));
  }

  private Answer inParts(HttpExchange exchange, Map<String, String> query, byte[] body) {
    Upload upload = uploads.get(query.get("uploadId"));
    if (upload == null) {
      return Answer.error(404, "NoSuchUpload");
    }
    if (exchange.getRequestMethod().equals("PUT")) {
      upload.parts.put(Integer.valueOf(query.get("partNumber")), body);
      exchange.getResponseHeaders().set("ETag", md5(body));
      return Answer.xml("");
    }
    if (exchange.getRequestMethod().equals("DELETE")) {
      uploads.remove(query.get("uploadId"));
      return new Answer(204, new byte[0]);
    }
    if (upload.parts.headMap(upload.parts.lastKey()).values().stream()
        .anyMatch(part -> part.length < MIN_PART_BYTES)) {
      return Answer.error(400, "EntityTooSmall");
    }
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    upload.parts.values().forEach(whole::writeBytes);
    Answer stored = store(exchange, upload.key, whole.toByteArray(), upload.mark);
    if (stored.status != 200) {
      return stored;
    }
    uploads.remove(query.get("uploadId"));
    return Answer.xml("<CompleteMultipartUploadResult/>");
  }

  private Answer store(HttpExchange exchange, String key, byte[] bytes, String mark) {
    if (exchange.getRequestHeaders().containsKey("If-None-Match")
        && objects.containsKey(key)
        && !unconditional.contains(exchange.getRequestMethod())) {
      return Answer.error(412, "PreconditionFailed");
    }
    objects.put(key, new Stored(bytes, '"' + md5(bytes) + '"', mark));
    afterChange.run();
    return Answer.xml("");
  }

  private Answer get(HttpExchange exchange, Stored object) {
    if (object == null) {
      return Answer.error(404, "NoSuchKey");
    }
    if (!requireNonNullElse(exchange.getRequestHeaders().getFirst("If-Match"), object.tag)
        .equals(object.tag)) {
      return Answer.error(412, "PreconditionFailed");
    }
    exchange.getResponseHeaders().set("ETag", object.tag);
    exchange.getResponseHeaders().set(MARK, object.mark);
    Matcher range = RANGE.matcher(String.valueOf(exchange.getRequestHeaders().getFirst("Range")));
    if (!range.matches()) {
      exchange.getResponseHeaders().set("Content-Length", String.valueOf(object.bytes.length));
      return new Answer(200, object.bytes);
    }
    byte[] some =
        Arrays.copyOfRange(
            object.bytes, Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)) + 1);
    bytesServed.addAndGet(some.length);
    return new Answer(206, some);
  }

  /** Keys below the delimiter fill a page without showing in it, so a page may be empty. */
  private Answer list(Map<String, String> query) {
    String prefix = query.getOrDefault("prefix", "");
    List<String> keys =
        objects.tailMap(query.getOrDefault("continuation-token", ""), true).keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .limit(PAGE + 1)
            .toList();
    StringBuilder xml = new StringBuilder("<ListBucketResult><EncodingType>url</EncodingType>");
    for (String key : keys.subList(0, Math.min(PAGE, keys.size()))) {
      if (!query.containsKey("delimiter") || key.indexOf('/', prefix.length()) < 0) {
        Stored object = objects.get(key);
        xml.append(
            "<Contents><Key>%s</Key><Size>%s</Size><ETag>%s</ETag></Contents>"
                .formatted(URLEncoder.encode(key, UTF_8), object.bytes.length, object.tag));
      }
    }
    xml.append("<IsTruncated>" + (keys.size() > PAGE) + "</IsTruncated>");
    keys.stream()
        .skip(PAGE)
        .forEach(next -> xml.append("<NextContinuationToken>" + next + "</NextContinuationToken>"));
    return Answer.xml(xml + "</ListBucketResult>");
  }

  private Answer listUploads(String prefix) {
    return Answer.xml(
        uploads.entrySet().stream()
            .filter(upload -> upload.getValue().key.startsWith(prefix))
            .map(
                upload ->
                    "<Upload><Key>%s</Key><UploadId>%s</UploadId></Upload>"
                        .formatted(upload.getValue().key, upload.getKey()))
            .collect(joining("", "<ListMultipartUploadsResult>", "</ListMultipartUploadsResult>")));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
