package io.framemill.internal.openai;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.table.TextFile;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.Captioner;
import io.framemill.spi.CaptionerFactory;
import io.framemill.spi.Parameter;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.net.URL;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code openai} captioner. It lives beside the stores, whose proxies and retries it shares.
 */
@AutoService(CaptionerFactory.class)
public final class OpenAiCaptioner implements CaptionerFactory {
  private static final Pattern HOLE = Pattern.compile("\\{(caption|label)}");

  private static final Parameter<String> URL =
      Parameter.of(
              "url",
              "an address",
              text -> text,
              "The server's API, such as http://localhost:8000/v1.")
          .unrecorded();
  private static final Parameter<String> MODEL =
      Parameter.of("model", "a name", name -> name, "The model, as the server calls it.");
  private static final Parameter<String> PROMPT =
      Parameter.of(
              "prompt",
              "a text",
              text -> text,
              "What it is asked. {caption} and {label} stand for the video's own.")
          .withDefault(
              "Describe this video clip in one paragraph: its subjects, their motion, the setting"
                  + " and the camera. Give only the description.");
  private static final Parameter<Blob> PROMPT_FILE =
      Parameter.file("prompt_file", "The same from a file in UTF-8, for a long one.")
          .insteadOf(PROMPT);
  private static final Parameter<String> SEND =
      Parameter.choice(
              "send",
              List.of("frames", "video"),
              "Some frames as JPEG, which all servers take, or the clip as MP4.")
          .withDefault("frames");
  private static final Parameter<Integer> FRAMES =
      Parameter.integer("frames", 1, "How many evenly spread frames are sent.").withDefault("4");
  private static final Parameter<Integer> MAX_SIDE =
      Parameter.integer("max_side", 16, "Frames with a longer side are shrunk.")
          .withDefault("1024");
  private static final Parameter<Double> TEMPERATURE =
      Parameter.nonNegative("temperature", "Else the server's own.").optional();
  // An answer that it cuts off is no caption, so it changes none that is stored.
  private static final Parameter<Integer> MAX_TOKENS =
      Parameter.integer(
              "max_tokens", 1, "The longest answer to pay for; else the server's own limit.")
          .optional()
          .unrecorded();
  private static final Parameter<Integer> REQUESTS =
      Parameter.integer("requests", 1, "How many each worker has under way.")
          .withDefault("32")
          .unrecorded();
  private static final Parameter<Integer> TIMEOUT =
      Parameter.integer("timeout", 1, "Seconds to wait for an answer.")
          .withDefault("600")
          .unrecorded();

  @Override
  public String name() {
    return "openai";
  }

  @Override
  public String summary() {
    return "Asks a server that speaks OpenAI's chat completions, such as vLLM or Ollama.";
  }

  @Override
  public List<Parameter<?>> parameters() {
    return List.of(
        URL,
        MODEL,
        PROMPT,
        PROMPT_FILE,
        SEND,
        FRAMES,
        MAX_SIDE,
        TEMPERATURE,
        MAX_TOKENS,
        REQUESTS,
        TIMEOUT);
  }

  @Override
  public Captioner create(Arguments given) {
    ChatServer server = new ChatServer(given.get(URL), Duration.ofSeconds(given.get(TIMEOUT)));
    return new Asking(
        server,
        given.find(PROMPT_FILE).map(OpenAiCaptioner::text).orElse(given.get(PROMPT)),
        given);
  }

  private static String text(Blob file) {
    try {
      return new TextFile(
              () -> Channels.newInputStream(file.open()),
              new FileInfo(file.location(), -1, "", false),
              null,
              note -> {})
          .text();
    } catch (IOException e) {
      throw new IllegalArgumentException(Words.cause(e), e);
    }
  }

  private record Asking(ChatServer server, String prompt, Arguments given) implements Captioner {
    @Override
    public Input input() {
      return given.get(SEND).equals("video")
          ? new Input.Mp4()
          : new Input.Frames(given.get(FRAMES), given.get(MAX_SIDE));
    }

    @Override
    public int requests() {
      return given.get(REQUESTS);
    }

    @Override
    public void open() throws IOException {
      server.requireReachable();
    }

    @Override
    public String caption(Shown clip) throws VideoException, IOException {
      ObjectNode request = Json.object().put("model", given.get(MODEL));
      ArrayNode content =
          request.putArray("messages").addObject().put("role", "user").putArray("content");
      for (Value.File file : clip.files()) {
        String kind = file.format().equals("mp4") ? "video" : "image";
        content
            .addObject()
            .put("type", kind + "_url")
            .putObject(kind + "_url")
            .put(
                "url",
                "data:"
                    + kind
                    + "/"
                    + file.format()
                    + ";base64,"
                    + Base64.getEncoder().encodeToString(file.bytes()));
      }
      content
          .addObject()
          .put("type", "text")
          .put(
              "text",
              HOLE.matcher(prompt)
                  .replaceAll(
                      hole ->
                          Matcher.quoteReplacement(
                              hole.group(1).equals("label") ? clip.label() : clip.caption())));
      // Some models refuse even a null for what is not set.
      given.find(TEMPERATURE).ifPresent(temperature -> request.put("temperature", temperature));
      given.find(MAX_TOKENS).ifPresent(most -> request.put("max_completion_tokens", most));
      return server.complete(request);
    }
  }
}
