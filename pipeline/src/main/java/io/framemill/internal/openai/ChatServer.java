package io.framemill.internal.openai;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.Words;
import io.framemill.internal.remote.Http;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Retries;
import io.framemill.internal.storage.Traffic;
import io.framemill.spi.Captioner;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * A server of chat completions. Its key is read from the environment for each request, and kept
 * nowhere.
 */
final class ChatServer {
  private static final String KEY = "OPENAI_API_KEY";
  private static final long MAX_ANSWER_BYTES = 4 << 20;

  /**
   * A server without a parser for its model leaves the reasoning in the text, at times without its
   * opening tag.
   */
  private static final Pattern REASONING = Pattern.compile("(?s)^.*</think>|^\\s*<think>.*");

  private record Answer(int status, JsonNode body, String words) {}

  private final HttpUrl base;
  private final Duration timeout;
  private final OkHttpClient client;

  ChatServer(String url, Duration timeout) {
    HttpUrl parsed = HttpUrl.parse(url.replaceFirst("/chat/completions/?(?=\\?|$)", ""));
    if (parsed == null) {
      throw new IllegalArgumentException("url must look like http://localhost:8000/v1");
    }
    if (!parsed.username().isEmpty()
        || !parsed.password().isEmpty()
        || Secrets.hasCredential(requireNonNullElse(parsed.query(), ""))) {
      throw new IllegalArgumentException(
          "url would take its credentials into the runner's records; put the key into " + KEY);
    }
    base = parsed;
    this.timeout = timeout;
    // A redirect would turn the POST into a GET.
    client =
        Http.CLIENT
            .newBuilder()
            .readTimeout(timeout)
            .writeTimeout(timeout)
            .callTimeout(timeout)
            .followRedirects(false)
            .build();
  }

  private static String key() throws Captioner.UnusableException {
    String key = System.getenv().getOrDefault(KEY, "").strip();
    if (!key.matches("[!-~]*")) {
      throw new Captioner.UnusableException(
          KEY + " has a space or a character that no key has; set it again");
    }
    return key;
  }

  private Request.Builder request(String path, String key) {
    Request.Builder request =
        new Request.Builder()
            .url(base.newBuilder().addPathSegments(path).build())
            .header("User-Agent", Http.USER_AGENT);
    return key.isEmpty() ? request : request.header("Authorization", "Bearer " + key);
  }

  /** Any answer will do: not every server lists its models, nor lets every key see them. */
  void requireReachable() throws IOException {
    Request models = request("models", key()).build();
    OkHttpClient quick = Http.CLIENT.newBuilder().followRedirects(false).build();
    // A worker may join a job while its server is busy, or starts again.
    try {
      Retries.send(Traffic.IGNORED, () -> quick.newCall(models).execute()).close();
    } catch (IOException e) {
      throw new Captioner.UnusableException(
          "no server answers at %s (%s); start it, or correct url"
              .formatted(address(), Words.cause(e)));
    }
  }

  private String address() {
    return Locations.scrub(base.toString());
  }

  /** Returns the whole text of the answer to a request. */
  String complete(JsonNode body) throws VideoException, IOException {
    String key = key();
    Request request =
        request("chat/completions", key)
            .post(RequestBody.create(Json.bytes(body), MediaType.get("application/json")))
            .build();
    Answer answer = Retries.send(Traffic.IGNORED, () -> send(request, key));
    String refusal = address() + " answered " + answer.status + answer.words;
    return switch (answer.status) {
      case 200 -> textOf(answer, key);
      // OpenAI's own words would have both ends of the key.
      case 401 ->
          throw new Captioner.UnusableException(
              address()
                  + " answered 401; "
                  + (key.isEmpty() ? "set " : "correct ")
                  + KEY
                  + " on every worker");
      case 402, 403, 407, 429 ->
          throw new Captioner.UnusableException(
              refusal + "; check the rights and the credit of " + KEY);
      case 301, 302, 307, 308, 404, 405 ->
          throw new Captioner.UnusableException(
              refusal + "; check model, and url, which mostly ends in /v1");
      default ->
          throw new VideoException(
              Reason.REFUSED, "the server answered " + answer.status + answer.words);
    };
  }

  /** Returns an answer that another try would not change, and throws any other. */
  private Answer send(Request request, String key) throws IOException {
    try (Response response = client.newCall(request).execute()) {
      int status = response.code();
      String text = response.peekBody(MAX_ANSWER_BYTES).string();
      JsonNode body = Json.tree(text).orElse(Json.object());
      JsonNode error = body.has("error") ? body.get("error") : body;
      Answer answer =
          new Answer(
              status,
              body,
              inOwnWords(
                  error.path("message").asText(error.isTextual() ? error.asText() : text), key));
      boolean isOutOfCredit = error.path("code").asText().equals("insufficient_quota");
      if (status == 408 || status >= 500 || (status == 429 && !isOutOfCredit)) {
        throw Retries.refusal(
            status, "the server answered " + status + answer.words, Http.retryAfter(response));
      }
      return answer;
    } catch (InterruptedIOException e) {
      // The server may still be at work on it, and would be paid for each try.
      throw new Retries.Final(
          "it did not answer within "
              + Words.duration(timeout.toMillis() / 1e3)
              + "; raise timeout, or lower requests");
    }
  }

  private static String inOwnWords(String message, String key) {
    return Retries.inOwnWords(key.isEmpty() ? message : message.replace(key, "..."));
  }

  private static String textOf(Answer answer, String key) throws VideoException, IOException {
    JsonNode choice = answer.body.path("choices").path(0);
    if (!choice.has("message")) {
      throw new IOException("its answer is no chat completion" + answer.words);
    }
    String end = choice.path("finish_reason").asText("stop");
    String refusal = choice.path("message").path("refusal").asText("");
    String text =
        REASONING
            .matcher(choice.path("message").path("content").asText(""))
            .replaceFirst("")
            .strip();
    if (end.equals("content_filter") || !refusal.isEmpty()) {
      throw new VideoException(
          Reason.REFUSED,
          refusal.isEmpty()
              ? "the server's content filter stopped the answer"
              : "the model refused" + inOwnWords(refusal, key));
    }
    if (end.equals("abort") || end.equals("error")) {
      throw new IOException("the server gave its answer up");
    }
    if (end.equals("length") || end.equals("repetition")) {
      throw new VideoException(
          Reason.CUT_OFF,
          "the answer ended in '"
              + end
              + "'; raise max_tokens or the server's limit, and pass --retryFailed");
    }

    return text;
  }
}
