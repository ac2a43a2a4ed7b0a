package io.framemill.plugins.av1;

import java.nio.ByteBuffer;

/** Reads a header's fields, highest bit first. Past the end it throws, as its buffer does. */
final class Bits {
  private final ByteBuffer bytes;
  private int at;

  Bits(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  int read(int count) {
    int value = 0;
    for (int end = at + count; at < end; at++) {
      value = value << 1 | (bytes.get(at / 8) >> (7 - at % 8) & 1);
    }
    return value;
  }

  boolean flag() {
    return read(1) == 1;
  }

  void skip(int count) {
    at += count;
  }
}
