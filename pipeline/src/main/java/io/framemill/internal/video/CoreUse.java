package io.framemill.internal.video;

import io.framemill.spi.DecodeOptions;

/** What a read tells whoever has given it a core. */
public interface CoreUse {
  /** For a thread that has no other work, so that its core is idle whenever the read waits. */
  CoreUse ALONE = new CoreUse() {};

  /** See {@link DecodeOptions#releaseCore}. */
  default void leftForDevice() {}

  default void leftForExtractor() {}

  /** See {@link DecodeOptions#borrowIdleCore}. */
  default boolean borrowIdleCore() {
    return true;
  }
}
