package io.framemill.internal.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.RowFilter;
import io.framemill.internal.table.TextFile;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each video that was found without a manifest the row of its {@link Sidecars}. */
final class SidecarRows implements Sink<VideoRequest> {
  private final InputSpec input;
  private final Consumer<String> notes;
  private final Sink<VideoRequest> requests;
  private final Sidecars sidecars;
  private final RowMapper mapper;
  private final @Nullable RowFilter filter;
  private long videos;
  private long bare;

  SidecarRows(
      InputSpec input, LabelMap labels, Consumer<String> notes, Sink<VideoRequest> requests) {
    this.input = input;
    this.notes = notes;
    this.requests = requests;
    sidecars = new Sidecars(input);
    mapper = RowMapper.ofSidecars(input, labels, notes);
    filter = input.jq() == null ? null : new RowFilter(input.jq());
  }

  @Override
  public void accept(VideoRequest found) throws IOException {
    if (VideoRequest.standsForUnread(found.id())) {
      requests.accept(found);
      return;
    }
    add(found, sidecars.rowOf(found.location()));
  }

  /** Takes a video whose files have been read already. */
  void add(VideoRequest found, TextRow beside) throws IOException {
    videos++;
    bare += beside.cells().isEmpty() ? 1 : 0;
    String file = Sidecars.beside(found.location(), "json");
    RowMapper.Entry video =
        new RowMapper.Entry(
            found.id(),
            "",
            found.location(),
            requireNonNullElse(input.videoRoot(), Locations.parent(file)),
            found.location().locations());
    String shown = Locations.scrub(file);
    for (ObjectNode row :
        filter == null
            ? List.of(beside.cells())
            : TextFile.atLine(
                shown,
                1,
                () -> "--jq failed: ",
                () -> requireNonNull(filter).apply(beside.cells()))) {
      TextRow text = new TextRow(row, beside.sources());
      requests.accept(TextFile.atLine(shown, 1, () -> mapper.request(found.line(), text, video)));
    }
  }

  /** Tells the user of the videos that had none. */
  void finish() {
    if (filter != null) {
      notes.accept(filter.summary(Locations.scrub(input.input())));
    }
    if (bare > 0) {
      notes.accept(
          "--sidecars: nothing in a NAME.txt or NAME.json for %s of %s"
              .formatted(bare, Words.count(videos, "video")));
    }
    refuseUnseenColumns();
  }

  void refuseUnseenColumns() {
    mapper.refuseUnseenColumns();
  }
}
