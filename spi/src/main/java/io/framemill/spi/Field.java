package io.framemill.spi;

import java.io.Serializable;

/**
 * The name and type of a {@link Value} that rows are to have.
 *
 * @param name letters, digits, hyphens and underscores
 */
public record Field(String name, Type type) implements Serializable {
  /** Checks that the name can be a column's, and part of a file's. */
  public Field {
    if (!name.matches("[\\w-]+")) {
      throw new IllegalArgumentException(
          "a field's name is letters, digits, hyphens and underscores, not '" + name + "'");
    }
  }

  /** Returns the field that a value belongs to. */
  public static Field of(Value value) {
    return new Field(value.name(), value.type());
  }

  /** A kind of {@link Value}. */
  public enum Type {
    /** A {@link Value.Scalar}. */
    NUMBER,
    /** A {@link Value.Numbers}. */
    NUMBERS,
    /** A {@link Value.Text}. */
    TEXT,
    /** A {@link Value.Texts}. */
    TEXTS,
    /** A {@link Tensor}. */
    TENSOR,
    /** A {@link Value.File}. */
    FILE,
    /** A {@link Value.Files}. */
    FILES
  }
}
