package io.framemill.internal.flags;

import io.framemill.internal.input.InputSpec;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Spec;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code ExtractClips}, whose requests come from no file. */
public final class RequestFlags {
  @Option(names = "--videoRoot")
  String videoRoot = ".";

  @Option(names = "--columns")
  String columns = "";

  @Mixin ClipFlags clips = new ClipFlags();
  @Mixin CommonFlags common = new CommonFlags();

  public void refuseOtherWords() {
    common.operands();
    common.refuseOperands();
  }

  public InputSpec input() {
    return new InputSpec(
        "the schema of the requests",
        Locations.absolute(videoRoot),
        Flags.parsed("--columns", columns, Spec::parseWords),
        null,
        List.of(),
        false,
        null,
        null,
        null,
        null,
        Long.MAX_VALUE,
        "",
        common.storage());
  }

  public ClipSettings settings() {
    return clips.settings(common.storage());
  }

  public boolean isolate() {
    return clips.isolate;
  }
}
