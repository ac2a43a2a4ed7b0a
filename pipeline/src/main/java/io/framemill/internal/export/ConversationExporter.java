package io.framemill.internal.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.trainers.ChatSet;
import io.framemill.internal.trainers.ChatTrainer;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a dataset's conversations, with each video as a list of its frames' files. */
public final class ConversationExporter {
  private final ExportSource source;
  private final ExportReport report = new ExportReport("conversation");
  private final List<JoinedRows.Joined> rows;

  /** Lines are kept as text, which takes a fraction of the room. */
  private final List<String> lines = new ArrayList<>();

  private final List<ChatSet.Item> items = new ArrayList<>();
  private final LineTypes types = new LineTypes();

  private ConversationExporter(ExportSource source) throws IOException {
    this.source = source;
    source.dataset().readLedger(report::notice);
    report.leftOut = source.leftOut();
    JoinedRows joined = JoinedRows.of(source);
    rows =
        joined.whole().stream()
            .filter(row -> Conversation.of(row.text(), row.views().size()).isPresent())
            .toList();
    leaveOut(
        joined.lacking(),
        "for lack of a video that failed, was dropped or lay beyond --limit; see 'framemill"
            + " inspect'");
    leaveOut(
        joined.unknown(),
        "of several videos that no manifest is known to have; run the job again, with --refresh if"
            + " they have changed or --prune if they are gone");
    leaveOut(joined.whole().size() - rows.size(), "without a conversation");
  }

  private void leaveOut(long count, String why) {
    if (count > 0) {
      report.misfits.add("left out " + Words.count(count, "row") + " " + why);
    }
  }

  public static ExportReport export(Dataset dataset, String target, Exporter.Settings settings)
      throws IOException {
    ConversationExporter exporter =
        new ConversationExporter(ExportSource.of(dataset, target, settings));
    if (exporter.rows.stream().allMatch(row -> row.views().isEmpty())) {
      throw new JobException(
          Stream.concat(
                  Stream.of(
                      "%s has no whole row with a video and a conversation, so %s stays as it is. A manifest gives one as messages, conversations, or a question and an answer"
                          .formatted(dataset.root(), target)),
                  exporter.report.warnings().stream())
              .collect(joining("\n")));
    }
    try (Closeable lock = ExportFolder.lock(dataset.storage(), target)) {
      exporter.write(new ExportFolder(dataset.storage(), target), settings);
    }
    return exporter.report;
  }

  private void write(ExportFolder folder, Exporter.Settings settings) throws IOException {
    ConversationFile file = new ConversationFile(folder, source.dataset(), settings.adopt());
    MediaFiles media = new MediaFiles(folder);
    Map<String, MediaFiles.Frames> frames =
        media.writeFrames(
            source, rows.stream().flatMap(row -> row.views().stream()).collect(toSet()));
    for (JoinedRows.Joined row : rows) {
      add(row, row.views().stream().map(view -> requireNonNull(frames.get(view))).toList(), media);
    }
    Set<String> mixed = types.mixedColumns();
    mixed.remove(Conversation.MESSAGES);
    file.replace(
        out -> {
          for (int number : types.order()) {
            ObjectNode line = ((ObjectNode) Json.MAPPER.readTree(lines.get(number))).remove(mixed);
            for (String view : rows.get(number).views()) {
              requireNonNull(frames.get(view))
                  .paths()
                  .forEach(line.withArrayProperty(Conversation.VIDEOS).addArray()::add);
            }
            Json.writeLine(out, line);
          }
        });
    report.exported = rows.size();
    report.removedFiles = media.removeUnused();
    if (!mixed.isEmpty()) {
      report.misfits.add(
          "left out the columns whose values are of several types, which trainers cannot load: "
              + ExportReport.named(mixed));
    }
    if (!media.missing().isEmpty()) {
      report.misfits.add(
          "the conversations name files that are not there: "
              + ExportReport.named(media.missing()));
    }
    if (source.descriptor().sound().isPresent()) {
      report.misfits.add("lists of frames have no sound; to train on it, use the Python package");
    }
    new TrainerConfigs(folder, report).update(settings.trainers(), items, types.columns());
  }

  private void add(JoinedRows.Joined row, List<MediaFiles.Frames> videos, MediaFiles media)
      throws IOException {
    Conversation talk = Conversation.of(row.text(), videos.size()).orElseThrow();
    ChatSet.Item item = talk.forTrainers(videos.stream().map(MediaFiles.Frames::video).toList());
    ObjectNode line = talk.line();
    for (String kind : List.of(Conversation.IMAGES, Conversation.AUDIOS)) {
      for (JsonNode cell : talk.files(kind)) {
        line.withArrayProperty(kind).add(media.pathOf(cell, row.root()));
      }
    }
    ChatTrainer.BY_NAME.values().forEach(trainer -> trainer.addSettings(item, line));
    // Many rows may share a video, so its paths go in only as a line is written.
    lines.add(Json.text(line));
    videos.forEach(
        video -> line.withArrayProperty(Conversation.VIDEOS).addArray().add(video.paths().get(0)));
    types.add(line);
    items.add(item);
  }
}
