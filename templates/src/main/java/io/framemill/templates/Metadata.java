package io.framemill.templates;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.flags.RunFlags;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.OptionSpec;

/** Prints the template's {@code metadata.json}, from the flags. */
public final class Metadata {
  private Metadata() {}

  public static void main(String[] none) throws IOException {
    System.out.write(json());
    System.out.flush();
  }

  static byte[] json() throws IOException {
    ObjectNode metadata =
        Json.object()
            .put("name", "Framemill")
            .put(
                "description",
                "Turns videos into the tensors that video models expect, as Parquet or TFRecord.");
    ArrayNode parameters = metadata.putArray("parameters");
    for (OptionSpec flag : RunFlags.documented()) {
      String name = flag.longestName().substring(2);
      String words =
          name.replace("MiB", " size").replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT);
      Object fallback = flag.initialValue();
      if (!name.equals("verbose")) {
        parameters
            .addObject()
            .put("name", name)
            .put("label", Character.toUpperCase(words.charAt(0)) + words.substring(1))
            .put(
                "helpText",
                flag.description()[0] + (fallback == null ? "" : " Default: " + fallback + "."))
            .put("isOptional", !List.of("input", "output").contains(name));
      }
    }
    parameters
        .addObject()
        .put("name", "sdkContainerImage")
        .put("label", "Worker image")
        .put("helpText", "The image that 'publish' builds as 'worker'. GPU jobs need it.")
        .put("isOptional", true);
    return Json.pretty(metadata);
  }
}
