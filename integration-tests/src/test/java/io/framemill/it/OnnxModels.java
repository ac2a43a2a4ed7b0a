package io.framemill.it;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes ONNX models of one step, by the numbers of the fields in onnx.proto. */
final class OnnxModels {
  static final int ANY = -1;

  private OnnxModels() {}

  /** Writes one that gives the mean of its input along some axes. */
  static Path mean(Path file, List<Integer> shape, long... axes) throws IOException {
    ByteString along = text(1, "axes").concat(number(20, 7));
    for (long axis : axes) {
      along = along.concat(number(8, axis));
    }
    ByteString dropAxes = text(1, "keepdims").concat(number(20, 2)).concat(number(3, 0));
    ByteString node =
        text(1, "x")
            .concat(text(2, "y"))
            .concat(text(4, "ReduceMean"))
            .concat(field(5, along))
            .concat(field(5, dropAxes));
    ByteString sides = ByteString.EMPTY;
    for (int side : shape) {
      sides = sides.concat(field(1, side == ANY ? ByteString.EMPTY : number(1, side)));
    }
    ByteString graph =
        field(1, node)
            .concat(text(2, "mean"))
            .concat(field(11, floats("x", field(2, sides))))
            .concat(field(12, floats("y", ByteString.EMPTY)));
    return Files.write(
        file, number(1, 8).concat(field(7, graph)).concat(field(8, number(2, 13))).toByteArray());
  }

  private static ByteString floats(String name, ByteString shape) {
    return text(1, name).concat(field(2, field(1, number(1, 1).concat(shape))));
  }

  private static ByteString text(int number, String value) {
    return field(number, ByteString.copyFromUtf8(value));
  }

  private static ByteString field(int number, ByteString value) {
    return message(number, UnknownFieldSet.Field.newBuilder().addLengthDelimited(value));
  }

  private static ByteString number(int number, long value) {
    return message(number, UnknownFieldSet.Field.newBuilder().addVarint(value));
  }

  private static ByteString message(int number, UnknownFieldSet.Field.Builder field) {
    return UnknownFieldSet.newBuilder().addField(number, field.build()).build().toByteString();
  }
}
