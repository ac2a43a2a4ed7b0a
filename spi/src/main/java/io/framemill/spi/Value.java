package io.framemill.spi;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;

/** Something that a row holds under a name. Neither side changes one once it is handed over. */
public sealed interface Value extends Serializable
    permits Value.Scalar, Value.Numbers, Value.Text, Value.Texts, Tensor, Value.File, Value.Files {
  /** Returns the name of its {@link Field}. */
  String name();

  /** Returns its type. */
  Field.Type type();

  /** A finite number, which {@code --keep} can judge a clip by. */
  record Scalar(String name, double number) implements Value {
    @Override
    public Field.Type type() {
      return Field.Type.NUMBER;
    }
  }

  /** A list of finite numbers. */
  record Numbers(String name, List<Double> numbers) implements Value {
    /** Copies the list. */
    public Numbers {
      numbers = List.copyOf(numbers);
    }

    @Override
    public Field.Type type() {
      return Field.Type.NUMBERS;
    }
  }

  /** A text. */
  record Text(String name, String text) implements Value {
    /** Checks that there is a text. */
    public Text {
      requireNonNull(text, "the text");
    }

    @Override
    public Field.Type type() {
      return Field.Type.TEXT;
    }
  }

  /** A list of texts. */
  record Texts(String name, List<String> texts) implements Value {
    /** Copies the list. */
    public Texts {
      texts = List.copyOf(texts);
    }

    @Override
    public Field.Type type() {
      return Field.Type.TEXTS;
    }
  }

  /**
   * The bytes of a file.
   *
   * @param format its usual extension, such as {@code png}
   */
  record File(String name, String format, byte[] bytes) implements Value {
    /** Checks that the format can end a file's name. */
    public File {
      checkFormat(format);
      requireNonNull(bytes, "the bytes");
    }

    @Override
    public Field.Type type() {
      return Field.Type.FILE;
    }
  }

  /**
   * Files of one format, such as an image of each frame.
   *
   * @param format their usual extension, such as {@code png}
   */
  record Files(String name, String format, List<byte[]> files) implements Value {
    /** Checks that the format can end a file's name, and copies the list. */
    public Files {
      checkFormat(format);
      files = List.copyOf(files);
    }

    @Override
    public Field.Type type() {
      return Field.Type.FILES;
    }
  }

  private static void checkFormat(String format) {
    if (!format.matches("[a-z0-9]+")) {
      throw new IllegalArgumentException(
          "a format is lower-case letters and digits, not '" + format + "'");
    }
  }
}
