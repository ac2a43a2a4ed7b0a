package io.framemill.internal.shard;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NumPy's file of one array: a short header, then the values. */
final class Npy {
  private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
  private static final int ALIGNMENT = 64;
  private static final int FIXED_BYTES = MAGIC.length + Short.BYTES;
  private static final Pattern NUMERIC = Pattern.compile("(u|i|f|c)[a-z]+(8|16|32|64|128)");

  private Npy() {}

  /** Returns the header for little-endian values in C order, of a type by NumPy's name. */
  static byte[] header(String dtype, List<Integer> shape) {
    Matcher numeric = NUMERIC.matcher(dtype);
    // NumPy reads any of its names, but other readers know only the codes.
    String code =
        numeric.matches()
            ? numeric.group(1) + Integer.parseInt(numeric.group(2)) / Byte.SIZE
            : dtype;
    String order = !numeric.matches() ? "" : numeric.group(2).equals("8") ? "|" : "<";
    String fields =
        "{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }"
            .formatted(order, code, shape.stream().map(side -> side + ",").collect(joining(" ")));
    String text =
        fields + " ".repeat(Math.floorMod(-(FIXED_BYTES + fields.length() + 1), ALIGNMENT)) + "\n";
    return ByteBuffer.allocate(FIXED_BYTES + text.length())
        .order(LITTLE_ENDIAN)
        .put(MAGIC)
        .putShort((short) text.length())
        .put(text.getBytes(ISO_8859_1))
        .array();
  }

  /** Reads the values of a file whose type and shape are known. */
  static byte[] values(InputStream file) throws IOException {
    file.skipNBytes(MAGIC.length);
    file.skipNBytes(file.read() | file.read() << Byte.SIZE);
    return file.readAllBytes();
  }
}
