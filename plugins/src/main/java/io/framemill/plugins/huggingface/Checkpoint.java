package io.framemill.plugins.huggingface;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.spi.Blob;
import io.framemill.spi.FileFinder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A checkpoint's folder, or one file of it, in which things are found as transformers does. */
record Checkpoint(String location, FileFinder files) {
  private static final List<String> OWN_FILES =
      List.of("video_preprocessor_config.json", "preprocessor_config.json");
  private static final String SHARED_FILE = "processor_config.json";
  private static final String KEY = "video_processor";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Returns what it says of its video processor. */
  ProcessorConfig config() throws IOException {
    if (isFile()) {
      Blob file = files.find(location).orElseThrow(this::missing);
      JsonNode all = read(file);
      refuseIfForImages(file);
      return new ProcessorConfig(file.location(), all.has(KEY) ? all.get(KEY) : all);
    }
    Optional<Blob> shared = child(SHARED_FILE);
    JsonNode part = shared.isEmpty() ? null : read(shared.get()).get(KEY);
    if (part != null) {
      return new ProcessorConfig(shared.orElseThrow().location(), part);
    }
    for (String name : OWN_FILES) {
      Optional<Blob> file = child(name);
      if (file.isPresent()) {
        return new ProcessorConfig(file.get().location(), read(file.get()));
      }
    }
    throw missing();
  }

  /** Returns the class that the config names, or else the one that goes with the model. */
  Processor processor(ProcessorConfig config) throws IOException {
    String named = config.fields().path("video_processor_type").asText("");
    if (!named.isEmpty()) {
      String why = named.startsWith("Ernie4_5") ? "draws times on its frames" : "is not known";
      return Processor.named(named)
          .orElseThrow(() -> refusal(config, "names %s, which %s".formatted(named, why)));
    }
    Optional<Processor> ofImages =
        Stream.of("image_processor_type", "feature_extractor_type")
            .map(key -> config.fields().path(key).asText(""))
            .flatMap(
                name ->
                    Processor.named(
                        name.replaceFirst(
                            "(ImageProcessor(Fast)?|FeatureExtractor)$", "VideoProcessor"))
                        .stream())
            .findFirst();
    Optional<Blob> model =
        ofImages.isPresent() || isFile() ? Optional.empty() : child("config.json");
    String type = model.isEmpty() ? "" : read(model.get()).path("model_type").asText("");
    return ofImages
        .or(() -> Processor.ofModelType(type))
        .orElseThrow(
            () ->
                refusal(
                    config,
                    "names no video processor that is known"
                        + (type.isEmpty() ? "" : ", nor has the model " + type + " one")));
  }

  private static IllegalArgumentException refusal(ProcessorConfig config, String cause) {
    return new IllegalArgumentException(
        "%s %s. Choose the frames with --sampler and --resize, or pass processor= with a class that does the same: %s"
            .formatted(
                config.file(),
                cause,
                Arrays.stream(Processor.values()).map(Processor::toString).collect(joining(", "))));
  }

  /** The settings for images would often pass for a video's, with other bounds. */
  private void refuseIfForImages(Blob file) throws IOException {
    String name = OWN_FILES.get(1);
    if (file.fileName().equals(name) && location.endsWith(name)) {
      String folder = location.substring(0, location.length() - name.length());
      String preferred = new Checkpoint(folder.isEmpty() ? "." : folder, files).config().file();
      if (!preferred.endsWith("/" + name)) {
        throw new IllegalArgumentException(
            "%s is for images, and %s for videos; name their folder"
                .formatted(file.location(), preferred));
      }
    }
  }

  /** The name tells, since a web server may answer for a folder with a page. */
  private boolean isFile() {
    return location.matches("(?is).*\\.json(\\?.*)?");
  }

  private Optional<Blob> child(String name) throws IOException {
    return files.find(location + (location.endsWith("/") ? "" : "/") + name);
  }

  private IllegalArgumentException missing() {
    return new IllegalArgumentException(
        isFile()
            ? "there is no file " + location
            : "%s is no folder with a %s, or with a %s that has the key %s. For a model on the Hub, first run: hf download NAME --include '*.json' --local-dir FOLDER"
                .formatted(location, String.join(" or ", OWN_FILES), SHARED_FILE, KEY));
  }

  private static JsonNode read(Blob file) throws IOException {
    try (InputStream in = Channels.newInputStream(file.open())) {
      return JSON.readValue(in, ObjectNode.class);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "%s is no JSON object (%s); fetch the file itself again, not a page about it"
              .formatted(file.location(), e.getOriginalMessage()),
          e);
    }
  }
}
