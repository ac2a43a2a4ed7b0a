package io.framemill.internal.storage;

import io.framemill.spi.Reason;
import java.io.IOException;

/** A fault in an archive or a member, which reading it again would not cure. */
public final class ArchiveException extends IOException {
  private static final long serialVersionUID = 1;

  private final Reason reason;

  public ArchiveException(Reason reason, String cause) {
    super(cause);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
