package io.framemill.internal.request;

/** A kind of text in a video's rows, or of file that gives it. */
public enum TextKind {
  CAPTION('c'),
  LABEL('l'),
  /** The cells of its manifest row that play no role. */
  ANNOTATIONS('a'),
  TXT_FILE('t'),
  JSON_FILE('j');

  /** How datasets store it. */
  public final char letter;

  TextKind(char letter) {
    this.letter = letter;
  }
}
