package io.framemill.it;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.framemill.internal.Json;
import io.framemill.internal.encoding.Images;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;

/**
 * Speaks OpenAI's chat completions on loopback. A caption names the number of the grey in the first
 * image.
 */
final class CaptionServer implements AutoCloseable {
  static final String KEY = System.getenv("OPENAI_API_KEY");

  record Reply(int status, Object body) {
    static Reply text(String content, String end) {
      return new Reply(
          200,
          Map.of(
              "choices",
              List.of(
                  Map.of(
                      "message",
                      Map.of("role", "assistant", "content", content),
                      "finish_reason",
                      end))));
    }

    static Reply error(int status, String message) {
      return new Reply(status, Map.of("error", Map.of("message", message, "code", message)));
    }
  }

  final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  final List<Integer> greys = new CopyOnWriteArrayList<>();
  final Set<String> keys = ConcurrentHashMap.newKeySet();
  volatile IntFunction<Reply> reply = CaptionServer::usual;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);

  CaptionServer() throws IOException {
    server.createContext("/v1/chat/completions", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  static Reply usual(int grey) {
    return Reply.text("grey " + grey, "stop");
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  String flag(String words) {
    return "--captioner=openai url=" + url() + " model=tiny " + words;
  }

  static byte[] file(JsonNode part) {
    return Base64.getDecoder().decode(part.findPath("url").asText().split(",", 2)[1]);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
      JsonNode first = request.at("/messages/0/content/0");
      int grey =
          first.has("image_url") ? Math.round(Images.decode(file(first)).get(0, 0, 0) / 20f) : -1;
      requests.add(request);
      greys.add(grey);
      keys.add(exchange.getRequestHeaders().getFirst("Authorization"));
      Reply answer = reply.apply(grey);
      byte[] body = Json.bytes(answer.body);
      exchange.getResponseHeaders().set("Retry-After", "1");
      exchange.sendResponseHeaders(answer.status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
