package io.framemill.internal.input;

import io.framemill.internal.Words;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.table.TextFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;

/** A text file whose lines go with the input's videos, one for one. */
final class SideFile implements Closeable {
  private final String flag;
  private final TextFile file;
  private final TextFile.Lines lines;
  private long taken;
  private long lastLine;

  SideFile(InputSpec input, String flag, String location, Consumer<String> notes)
      throws IOException {
    this.flag = flag;
    this.file = input.text(flag, location, notes);
    this.lines = file.lines();
  }

  String next(VideoRequest video) throws IOException {
    TextFile.Line line = lines.next();
    if (line == null) {
      throw file.error(
          lastLine,
          "%s ends here after %s, but the input goes on with %s at its line %s; give each video one line"
              .formatted(flag, Words.count(taken, "line"), Words.quoted(video.id()), video.line()));
    }
    taken++;
    lastLine = line.number();
    return line.text();
  }

  void requireEnd() throws IOException {
    TextFile.Line line = lines.next();
    if (line != null) {
      throw file.error(
          line.number(),
          flag
              + " goes on here, but the input has only "
              + Words.count(taken, "video")
              + "; give each video one line");
    }
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
