package io.framemill.internal.storage;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.framemill.internal.Words;
import io.framemill.spi.Reason;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Where a file lies within one version of another: all it takes to read it without a search. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Member.InTar.class),
  @JsonSubTypes.Type(Member.InZip.class),
  @JsonSubTypes.Type(Member.InParquet.class),
  @JsonSubTypes.Type(Member.Broken.class)
})
public sealed interface Member extends Serializable {
  FileInfo archive();

  /** Plain bytes, from an offset on. */
  record InTar(FileInfo archive, long offset) implements Member {}

  /** The bytes behind a zip's local header. */
  record InZip(FileInfo archive, long header, long packedSize, int method, long crc)
      implements Member {}

  /** One value of a column of bytes, counted among those of its row group that are not null. */
  record InParquet(FileInfo archive, List<String> column, int rowGroup, int value)
      implements Member {
    /** Returns what the values have in common that can only be unpacked together. */
    public String chunk() {
      return archive.location() + "\n" + column + rowGroup;
    }
  }

  /** What is known to be unreadable, and why. */
  record Broken(FileInfo archive, Reason reason, String cause) implements Member {
    /** Returns the verdict on what failed to be read, with some words before the cause. */
    public static Broken by(IOException fault, FileInfo archive, String context) {
      Reason reason = fault instanceof ArchiveException known ? known.reason() : Reason.IO;
      return new Broken(archive, reason, context + Words.cause(fault));
    }

    public ArchiveException exception() {
      return new ArchiveException(reason, cause);
    }

    /** Returns it as a file. That has no version, so it is never taken for one that was read. */
    public FileInfo named(String name) {
      return FileInfo.of(this, name, 0, "");
    }
  }
}
