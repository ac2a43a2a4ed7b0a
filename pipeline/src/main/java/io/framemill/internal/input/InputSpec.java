package io.framemill.internal.input;

import io.framemill.UsageException;
import io.framemill.internal.config.Flag;
import io.framemill.internal.config.Flags;
import io.framemill.internal.storage.Item;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Spec;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The flags that say which videos there are. Paths are absolute. */
public record InputSpec(
    String input,
    @Nullable String videoRoot,
    Map<String, String> columns,
    @Nullable String labelMap,
    @Nullable String captions,
    @Nullable String images,
    @Nullable String charset,
    long limit,
    Storage storage)
    implements Serializable {

  public static InputSpec of(Flags flags) {
    String input = flags.get(Flag.INPUT);
    InputSpec spec =
        new InputSpec(
            Locations.absolute(Media.withoutAlias(input)),
            flags.location(Flag.VIDEO_ROOT).orElse(null),
            flags.parsed(Flag.COLUMNS, Spec::parseWords).orElse(Map.of()),
            flags.location(Flag.LABEL_MAP).orElse(null),
            flags.location(Flag.CAPTIONS).orElse(null),
            flags.location(Flag.IMAGES).orElse(null),
            flags.charset().orElse(null),
            flags.find(Flag.LIMIT).isPresent()
                ? flags.integer(Flag.LIMIT, 1, Long.MAX_VALUE)
                : Long.MAX_VALUE,
            flags.storage());
    Role.templates(spec.columns);
    return spec;
  }

  public InputSpec limitedTo(long videos) {
    return new InputSpec(
        input,
        videoRoot,
        columns,
        labelMap,
        captions,
        images,
        charset,
        Math.min(limit, videos),
        storage);
  }

  /** Opens a text file that a flag names. */
  TextFile text(Flag flag, String location, Consumer<String> notes) throws IOException {
    Item file =
        storage
            .stat(location)
            .filter(item -> !item.folder())
            .orElseThrow(
                () -> new UsageException(flag + ": there is no file " + Locations.scrub(location)));
    return new TextFile(storage, file, charset, notes);
  }
}
