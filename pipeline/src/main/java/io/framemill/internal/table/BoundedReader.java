package io.framemill.internal.table;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;

/**
 * Text that refuses what did not decode, and a record with more characters than any real one has.
 */
public final class BoundedReader extends Reader {
  public static final int MAX_RECORD_CHARS = 128 << 20;

  private final Reader text;
  private final Charset charset;
  private final TextFile file;
  private long line = 1;
  private long chars;
  private long lineBreaks;
  private char previous;

  BoundedReader(Reader text, Charset charset, TextFile file) {
    this.charset = charset;
    this.text = text;
    this.file = file;
  }

  void startRecord(long atLine) {
    line = atLine;
    chars = 0;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int read = text.read(buffer, offset, length);
    for (int at = offset; at < offset + read; at++) {
      lineBreaks += buffer[at] == '\r' || (buffer[at] == '\n' && previous != '\r') ? 1 : 0;
      previous = buffer[at];
      // Zeros in the first line are an archive's header, or halves of UTF-16.
      if (buffer[at] == TextFile.UNDECODABLE || (buffer[at] == 0 && lineBreaks == 0)) {
        throw file.error(
            lineBreaks + 1, "this is not " + charset + " text; " + TextFile.WRONG_ENCODING_ADVICE);
      }
    }
    chars += Math.max(0, read);
    if (chars > MAX_RECORD_CHARS) {
      throw file.error(
          line,
          "too-large: this row is over "
              + MAX_RECORD_CHARS
              + " characters long; look for a quote that is never closed");
    }
    return read;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
