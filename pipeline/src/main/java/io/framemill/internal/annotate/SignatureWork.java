package io.framemill.internal.annotate;

import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.copies.Signature;
import io.framemill.internal.copies.Signer;
import io.framemill.internal.pass.SourceFrame;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.SourceCrop;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Field;
import io.framemill.spi.Parameter;
import io.framemill.spi.Region;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Spec;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import io.framemill.spi.internal.Luma;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Makes a stored view's {@link Signature}, as the value of a column that no reader sees. */
final class SignatureWork implements ViewWork {
  private static final Field FIELD = new Field("signature", Field.Type.FILE);
  static final ColumnInfo COLUMN = ColumnInfo.of(FIELD, "version " + Signature.VERSION);

  private final RowHeader view;
  private final Optional<Resizer> resizer;
  private final Signer signer;
  private Size picture;
  private List<Value> values = List.of();

  private SignatureWork(RowHeader view, Optional<Resizer> resizer) {
    this.view = view;
    this.resizer = resizer;
    signer = new Signer(view);
    picture = view.video().size();
  }

  /** Takes the dataset's resize. Only a built-in one is asked, so that all runs agree. */
  static Source source(Spec resize) {
    Catalog builtIn = Catalog.with(List.of());
    Optional<Resizer> resizer =
        builtIn.all(ResizerFactory.class).stream()
            .filter(
                plugin ->
                    plugin.name().equals(resize.name())
                        && plugin.parameters().stream().noneMatch(Parameter::isFile))
            .findAny()
            .map(plugin -> plugin.create(Arguments.of(plugin.parameters(), resize.values())));
    return view -> new SignatureWork(view, resizer);
  }

  /** Returns the bytes of the signature in an entry of that column, unless the clip failed. */
  static Optional<byte[]> in(ColumnEntry entry) {
    return Optional.ofNullable(entry.value()).map(value -> ((Value.File) value).bytes());
  }

  @Override
  public void take(Row part) {
    picture = SourceCrop.sizeIn(part).orElse(picture);
  }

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
    values =
        List.of(
            new Value.File(FIELD.name(), "bin", signer.finish(sourceInView(), picture).bytes()));
  }

  /**
   * Plans the resize again. If that gives other frames, as a row's own params may, the view is all.
   */
  private Region sourceInView() {
    try {
      if (resizer.isPresent()) {
        Resize resize =
            resizer
                .get()
                .plan(
                    VideoInfo.atRate(picture, view.frames(), 1).build(),
                    Clip.of(IntStream.range(0, view.frames()).toArray()));
        if (resize.output().equals(view.size())
            && resize.views().size() == view.position().views()) {
          Resize.Corner corner = resize.views().get(view.position().view());
          return new Region(-corner.top(), -corner.left(), resize.scaled());
        }
      }
      return Region.of(view.size());
    } catch (VideoException e) {
      return Region.of(view.size());
    }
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
