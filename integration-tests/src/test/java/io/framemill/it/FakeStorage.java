package io.framemill.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.framemill.internal.Json;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Cloud Storage's JSON API and a plain web server over the same objects, on loopback. {@code
 * /ranges/NAME} honours ranges, and {@code /whole/NAME} does not.
 */
final class FakeStorage implements AutoCloseable {
  /** A fault that sends half of the body, then hangs up. */
  static final int CUT = -1;

  private static final int PAGE = 3;
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");

  record Stored(byte[] bytes, long generation) {}

  private record Upload(String name, boolean onlyIfAbsent, ByteArrayOutputStream bytes) {}

  /** By name within the one bucket, {@code bkt}. */
  final NavigableMap<String, Stored> objects = new ConcurrentSkipListMap<>();

  final AtomicLong bytesServed = new AtomicLong();

  /** What the next downloads of an object get instead: a status, or {@link #CUT}. */
  final Map<String, Queue<Integer>> faults = new ConcurrentHashMap<>();

  volatile boolean ignoresConditions;
  volatile boolean requesterPays;

  /** Runs with an object's name just before an upload of it is completed. */
  volatile Consumer<String> beforeWrite = name -> {};

  /** The objects whose {@code Content-Encoding} is gzip. */
  private final Set<String> zipped = ConcurrentHashMap.newKeySet();

  private final Map<String, Upload> uploads = new ConcurrentHashMap<>();
  private final AtomicLong generations = new AtomicLong();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  FakeStorage() throws IOException {
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  String flag() {
    return "--gcsEndpoint=" + url() + "/storage/v1/";
  }

  Written dataset(String folder) {
    return new Written(new Dataset(new Storage(url(), true, null), "gs://bkt/" + folder));
  }

  void put(String name, byte[] bytes) {
    objects.put(name, new Stored(bytes, generations.incrementAndGet()));
  }

  void putZipped(String name, byte[] bytes) throws IOException {
    put(name, gzip(bytes));
    zipped.add(name);
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  void fail(String name, Integer... statuses) {
    faults.put(name, new ConcurrentLinkedQueue<>(List.of(statuses)));
  }

  static Map<String, String> parameters(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : query.split("&")) {
      parameters.put(
          pair.split("=", 2)[0], URLDecoder.decode(pair.substring(pair.indexOf('=') + 1), UTF_8));
    }
    return parameters;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      Map<String, String> query =
          parameters(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
      String name = path.replaceFirst("^(/download)?/storage/v1/b/bkt/o/|^/ranges/|^/whole/", "");
      if (requesterPays && !query.containsKey("userProject") && !query.containsKey("upload_id")) {
        ObjectNode refusal = Json.object();
        refusal
            .putObject("error")
            .put("code", 400)
            .put("message", "Bucket is a requester pays bucket but no user project provided.");
        json(exchange, 400, refusal);
      } else if (path.startsWith("/upload/")) {
        upload(exchange, query);
      } else if (path.startsWith("/batch/")) {
        batch(exchange);
      } else if (path.equals("/storage/v1/b/bkt/o")) {
        json(exchange, 200, list(query));
      } else if (!objects.containsKey(name)
          || !query.getOrDefault("generation", generation(name)).equals(generation(name))) {
        error(exchange, 404);
      } else if (exchange.getRequestMethod().equals("DELETE")) {
        objects.remove(name);
        exchange.sendResponseHeaders(204, -1);
      } else if (path.startsWith("/storage/") && !"media".equals(query.get("alt"))) {
        json(exchange, 200, describe(name));
      } else {
        download(exchange, name, !path.startsWith("/whole/"));
      }
    }
  }

  private String generation(String name) {
    return String.valueOf(objects.get(name).generation);
  }

  private ObjectNode describe(String name) {
    Stored stored = objects.get(name);
    CRC32C checksum = new CRC32C();
    checksum.update(stored.bytes);
    return Json.object()
        .put("kind", "storage#object")
        .put("bucket", "bkt")
        .put("name", name)
        .put("size", String.valueOf(stored.bytes.length))
        .put("generation", generation(name))
        .put("metageneration", "1")
        .put("contentEncoding", zipped.contains(name) ? "gzip" : "identity")
        .put("timeCreated", "2026-01-01T00:00:00Z")
        .put("updated", "2026-01-01T00:00:00Z")
        .put("crc32c", ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
  }

  private ObjectNode list(Map<String, String> query) {
    String prefix = query.getOrDefault("prefix", "");
    ObjectNode page = Json.object();
    List<String> names =
        objects.tailMap(query.getOrDefault("pageToken", ""), true).keySet().stream()
            .filter(name -> name.startsWith(prefix))
            .limit(PAGE + 1)
            .toList();
    for (String name : names.subList(0, Math.min(PAGE, names.size()))) {
      int slash = query.containsKey("delimiter") ? name.indexOf('/', prefix.length()) : -1;
      if (slash < 0) {
        page.withArray("items").add(describe(name));
      } else {
        page.withArray("prefixes").add(name.substring(0, slash + 1));
      }
    }
    return names.size() > PAGE ? page.put("nextPageToken", names.get(PAGE)) : page;
  }

  private void download(HttpExchange exchange, String name, boolean ranges) throws IOException {
    Integer fault = faults.getOrDefault(name, new ArrayDeque<>()).poll();
    if (fault != null && fault > 200) {
      error(exchange, fault);
      return;
    }
    byte[] bytes = objects.get(name).bytes;
    // Cloud Storage unpacks such an object, without ranges, unless the client takes it as it is.
    if (zipped.contains(name)) {
      if (!String.valueOf(exchange.getRequestHeaders().getFirst("Accept-Encoding"))
          .contains("gzip")) {
        send(
            exchange,
            200,
            "text/plain",
            new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes());
        return;
      }
      exchange.getResponseHeaders().set("Content-Encoding", "gzip");
    }
    Matcher range =
        RANGE.matcher(requireNonNullElse(exchange.getRequestHeaders().getFirst("Range"), ""));
    boolean partial = ranges && range.matches();
    int from = partial ? Integer.parseInt(range.group(1)) : 0;
    int to =
        partial && !range.group(2).isEmpty()
            ? (int) Math.min(bytes.length, Long.parseLong(range.group(2)) + 1)
            : bytes.length;
    if (partial) {
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + from + "-" + (to - 1) + "/" + bytes.length);
    }
    exchange.getResponseHeaders().set("ETag", generation(name));
    exchange.getResponseHeaders().set("x-goog-generation", generation(name));
    exchange.sendResponseHeaders(partial ? 206 : 200, to - from);
    int sent = fault != null && fault == CUT ? (to - from) / 2 : to - from;
    bytesServed.addAndGet(sent);
    exchange.getResponseBody().write(bytes, from, sent);
    exchange.getResponseBody().flush();
    if (sent < to - from) {
      throw new IOException("hanging up");
    }
  }

  private void upload(HttpExchange exchange, Map<String, String> query) throws IOException {
    boolean packed = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    byte[] body =
        (packed ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody())
            .readAllBytes();
    if (!query.containsKey("upload_id")) {
      String id = String.valueOf(generations.incrementAndGet());
      String name =
          query.containsKey("name")
              ? query.get("name")
              : Json.MAPPER.readTree(body).get("name").asText();
      uploads.put(
          id,
          new Upload(
              name, "0".equals(query.get("ifGenerationMatch")), new ByteArrayOutputStream()));
      exchange
          .getResponseHeaders()
          .set(
              "Location",
              url() + "/upload/storage/v1/b/bkt/o?uploadType=resumable&upload_id=" + id);
      exchange.sendResponseHeaders(200, -1);
      return;
    }
    Upload upload = uploads.get(query.get("upload_id"));
    upload.bytes.write(body);
    if (exchange.getRequestHeaders().getFirst("Content-Range").endsWith("/*")) {
      exchange.getResponseHeaders().set("Range", "bytes=0-" + (upload.bytes.size() - 1));
      exchange.sendResponseHeaders(308, -1);
      return;
    }
    beforeWrite.accept(upload.name);
    Stored stored = new Stored(upload.bytes.toByteArray(), generations.incrementAndGet());
    if (!upload.onlyIfAbsent || ignoresConditions) {
      objects.put(upload.name, stored);
    } else if (objects.putIfAbsent(upload.name, stored) != null) {
      error(exchange, 412);
      return;
    }
    uploads.remove(query.get("upload_id"));
    json(exchange, 200, describe(upload.name));
  }

  /** Beam asks in a batch whether files are staged already. None is. */
  private void batch(HttpExchange exchange) throws IOException {
    long requests =
        Pattern.compile("(?im)^content-id")
            .matcher(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
            .results()
            .count();
    String body = "{\"error\":{\"code\":404,\"message\":\"Not Found\"}}";
    String part =
        "--part\r\n"
            + "Content-Type: application/http\r\n\r\n"
            + "HTTP/1.1 404 Not Found\r\n"
            + "Content-Type: application/json\r\n"
            + "Content-Length: "
            + body.length()
            + "\r\n\r\n"
            + body
            + "\r\n";
    send(
        exchange,
        200,
        "multipart/mixed; boundary=part",
        (part.repeat((int) requests) + "--part--\r\n").getBytes(UTF_8));
  }

  private static void error(HttpExchange exchange, int status) throws IOException {
    json(
        exchange,
        status,
        Json.object()
            .set("error", Json.object().put("code", status).put("message", "Status " + status)));
  }

  private static void json(HttpExchange exchange, int status, JsonNode body) throws IOException {
    send(exchange, status, "application/json", Json.bytes(body));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
