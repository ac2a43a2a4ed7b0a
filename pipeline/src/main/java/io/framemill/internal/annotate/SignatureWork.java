package io.framemill.internal.annotate;

import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.copies.Signature;
import io.framemill.internal.copies.Signer;
import io.framemill.internal.pass.SourceFrame;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Luma;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Makes a stored view's {@link Signature}, as the value of a column that no reader sees. */
final class SignatureWork implements ViewWork {
  private static final Field FIELD = new Field("signature", Field.Type.FILE);
  static final ColumnInfo COLUMN = ColumnInfo.of(FIELD, "version " + Signature.VERSION);

  private final Signer signer;
  private List<Value> values = List.of();

  SignatureWork(RowHeader view) {
    signer = new Signer(view);
  }

  /** Returns the bytes of the signature in an entry of that column, unless the clip failed. */
  static Optional<byte[]> in(ColumnEntry entry) {
    return Optional.ofNullable(entry.value()).map(value -> ((Value.File) value).bytes());
  }

  @Override
  public void take(Row part) {}

  @Override
  public boolean wants(int slot) {
    return signer.wants(slot);
  }

  @Override
  public void show(int slot, SourceFrame frame) throws VideoException {
    signer.add(slot, Luma.of(frame.pixels()));
  }

  @Override
  public void finish() {
    values = List.of(new Value.File(FIELD.name(), "bin", signer.finish().bytes()));
  }

  @Override
  public boolean isAnswered() {
    return true;
  }

  @Override
  public Duration patience() {
    return Duration.ZERO;
  }

  @Override
  public List<Value> values() {
    return values;
  }

  @Override
  public void abandon() {}
}
