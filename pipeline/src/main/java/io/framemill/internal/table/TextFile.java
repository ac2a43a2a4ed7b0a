package io.framemill.internal.table;

import static java.nio.charset.CodingErrorAction.REPLACE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.Secrets;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A text file: in the encoding of its byte order mark, else of {@code --charset}, else UTF-8. */
public final class TextFile {
  /** No text has this character, so it can stand for bytes that the encoding does not have. */
  static final char UNDECODABLE = '\uFFFF';

  static final String WRONG_ENCODING_ADVICE =
      "save it as UTF-8 text (a spreadsheet as CSV, an archive unpacked); or, if all text files of"
          + " the run have its encoding, name that, as in --charset=windows-1252 or --charset=GBK";

  /** Opens a file's bytes from their start. */
  @FunctionalInterface
  public interface Bytes {
    InputStream open() throws IOException;
  }

  private final Bytes bytes;
  private final FileInfo file;
  private final Charset unmarked;
  private final Consumer<String> notes;

  /**
   * Takes a file, which is not read yet.
   *
   * @param given the value of {@code --charset}, if any
   * @param notes takes what the user should be told of how the file was read
   */
  public TextFile(Storage storage, FileInfo file, @Nullable String given, Consumer<String> notes) {
    this(() -> storage.read(file), file, given, notes);
  }

  public TextFile(Bytes bytes, FileInfo file, @Nullable String given, Consumer<String> notes) {
    this.bytes = bytes;
    this.file = file;
    this.notes = notes;
    unmarked = given == null ? UTF_8 : Charset.forName(given);
  }

  /** Tells the user something of this file. */
  public void note(String text) {
    notes.accept(Locations.name(name()) + ": " + text);
  }

  public String name() {
    return Locations.scrub(file.location());
  }

  /** Returns the error for a fault at a line of this file. */
  public UsageException error(long line, String cause) {
    return error(name(), line, cause);
  }

  public static UsageException error(String file, long line, String cause) {
    return new UsageException(file + ", line " + line + ": " + cause);
  }

  /** Does a step with a row, and blames the row's line for whatever the step refuses. */
  public static <T> T atLine(String file, long line, Supplier<T> step) {
    return atLine(file, line, () -> "", step);
  }

  /** The same, with words to put before the cause, which are made only if there is one. */
  public static <T> T atLine(String file, long line, Supplier<String> context, Supplier<T> step) {
    try {
      return step.get();
    } catch (UsageException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw error(file, line, Secrets.removeFromMessage(context.get() + e.getMessage()));
    }
  }

  /** Returns all of the text, with plain line breaks and no space around it. */
  public String text() throws IOException {
    try (BufferedReader text = new BufferedReader(open())) {
      return clean(text.lines().collect(joining("\n")));
    }
  }

  /** Opens the text, without its byte order mark. */
  BoundedReader open() throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes.open())
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : unmarked;
    CharsetDecoder decoder =
        charset
            .newDecoder()
            .onMalformedInput(REPLACE)
            .onUnmappableCharacter(REPLACE)
            .replaceWith(String.valueOf(UNDECODABLE));
    return new BoundedReader(new InputStreamReader(in, decoder), charset, this);
  }

  /** Opens the lines that are not blank. */
  public Lines lines() throws IOException {
    return new Lines(open());
  }

  /** A line without the space around it. */
  public record Line(long number, String text) {}

  /** The lines of a text that are not blank. */
  public static final class Lines implements Closeable {
    private final BoundedReader records;
    private final BufferedReader text;
    private long number;

    private Lines(BoundedReader records) {
      this.records = records;
      this.text = new BufferedReader(records);
    }

    /** Returns the next line, or null at the end. */
    public @Nullable Line next() throws IOException {
      while (true) {
        records.startRecord(++number);
        String line = text.readLine();
        if (line == null) {
          return null;
        }
        if (!clean(line).isEmpty()) {
          return new Line(number, clean(line));
        }
      }
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }

  /** Strips space, including the kinds that come from web pages and from joining files. */
  static String clean(String text) {
    IntPredicate blank =
        c -> Character.isWhitespace(c) || "\u00A0\u200B\uFEFF\u001A".indexOf(c) >= 0;
    int start = 0;
    int end = text.length();
    while (start < end && blank.test(text.charAt(start))) {
      start++;
    }
    while (end > start && blank.test(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }
}
