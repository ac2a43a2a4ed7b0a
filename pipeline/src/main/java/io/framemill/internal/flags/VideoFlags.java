package io.framemill.internal.flags;

import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.settings.ClipSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags for one video alone: those of {@code probe} and of {@code Clips}. */
public final class VideoFlags {
  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "Draws the random frames that a job does for this id.")
  @Nullable String id;

  @Mixin public ClipFlags clips = new ClipFlags();
  @Mixin public CommonFlags common = new CommonFlags();

  public ClipSettings settings() {
    common.operands();
    return clips.settings(common.storage());
  }

  public boolean isolate() {
    return clips.isolate;
  }

  public VideoRequest request(String video) {
    return VideoRequest.single(video, id);
  }
}
