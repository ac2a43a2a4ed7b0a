package io.framemill.internal.export;

import static io.framemill.internal.export.ExportFolder.CAPTION;
import static io.framemill.internal.export.ExportFolder.VIDEO;
import static io.framemill.internal.export.ExportFolder.checksumOfVideo;
import static io.framemill.internal.export.ExportFolder.isSameCaption;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.migration.OlderLedger;
import io.framemill.internal.row.ClipNames;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.internal.settings.KeepRule;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.trainers.ClipSet;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Brings a folder of MP4s and captions up to date with a dataset. It replaces or removes only what
 * it wrote and nobody has changed.
 */
public final class Exporter {
  /**
   * What the user asked for.
   *
   * @param quantizer for clips that are not stored as one MP4
   * @param restoreDeleted whether to write the clips again that a person has deleted
   * @param adopt whether to take a folder that belongs to another dataset
   * @param rules what a clip has to pass
   * @param trainers the names of those that are to get a config
   */
  public record Settings(
      int quantizer,
      boolean restoreDeleted,
      boolean adopt,
      List<KeepRule> rules,
      Set<String> trainers) {}

  private final ExportFolder folder;
  private final Journal journal;
  private final MetadataFile metadata;
  private final Settings settings;
  private final boolean hasSound;

  /** The clips in the folder that are videos of the dataset, and so must not be touched. */
  private final Set<String> sources = new HashSet<>();

  /** The hashes of the dataset's ids. */
  private final Set<String> videos = new HashSet<>();

  /** The names of its clips so far. */
  private final Set<String> seen = new HashSet<>();

  /** The clips that are in the folder. */
  private final List<ClipSet.Item> exported = new ArrayList<>();

  private final ExportReport report = new ExportReport("clip");

  private Exporter(Dataset dataset, Descriptor descriptor, String target, Settings settings)
      throws IOException {
    hasSound = descriptor.sound().isPresent();
    this.settings = settings;
    folder = new ExportFolder(dataset.storage(), target);
    journal =
        new Journal(
            folder,
            new Journal.Owner(dataset.id().orElseThrow(), dataset.root(), settings.quantizer));
    metadata = new MetadataFile(folder);
  }

  public static ExportReport export(Dataset dataset, String target, Settings settings)
      throws IOException {
    ExportSource source = ExportSource.of(dataset, target, settings);
    ClipFiles clips =
        new ClipFiles(dataset, source.descriptor(), source.columns(), settings.quantizer);

    try (Closeable lock = ExportFolder.lock(dataset.storage(), target)) {
      ExportReport report =
          new Exporter(dataset, source.descriptor(), target, settings)
              .run(dataset, source.toRead(), clips);
      report.leftOut = source.leftOut();
      if (settings.restoreDeleted) {
        for (ShardLine shard : source.chosen().keySet()) {
          report.markedDeleted += ShardColumns.read(source.columns(), shard).deleted().size();
        }
      }
      return report;
    }
  }

  private ExportReport run(
      Dataset dataset, Map<ShardLine, Selection.Chosen> chosen, ClipFiles clips)
      throws IOException {
    dataset.readLedger(
        video -> {
          notice(video);
          clips.notice(video);
        });
    Ownership.claim(dataset, clips, folder, journal, metadata, settings.adopt);
    Moves moves = new Moves(journal, videos);
    journal.save();
    report.oldMetadata =
        metadata.replace(
            lines -> {
              for (Map.Entry<ShardLine, Selection.Chosen> shard : chosen.entrySet()) {
                clips.read(
                    shard.getKey(),
                    row -> shard.getValue().has(row.viewId()),
                    clip -> update(clip, moves, lines));
              }
              for (String clip : journal.clips()) {
                if (!seen.contains(clip)) {
                  withdraw(journal.of(clip));
                }
              }
              journal.flush();
              journal.save();
              listOtherFiles(lines);
            });
    folder.describeToHuggingFace();
    new TrainerConfigs(folder, report).update(settings.trainers, exported);
    return report;
  }

  private void notice(LedgerLine video) throws IOException {
    report.notice(video);
    if (video.clips() > 0 && hasSound && video.warnings().contains(SampledVideo.NO_SOUND)) {
      report.muteVideos.add(video.videoId());
    }
    if (OlderLedger.lacksAppearance(video)) {
      report.unlikeSource.add(video.videoId());
    }
    videos.add(ClipNames.hashOf(video.videoId()));
    String name = Locations.name(video.source());
    if (folder.has(name)
        && Locations.real(video.source()).equals(Locations.real(folder.location(name)))) {
      sources.add(name.replaceFirst("\\.mp4$", ""));
    }
  }

  /** Brings the files of a clip that the dataset has up to date. */
  private void update(ExportedClip clip, Moves moves, OutputStream lines) throws IOException {
    String name = clip.name();
    // An unfinished refresh can leave a clip of a film on both sides of a seam.
    if (!seen.add(name)) {
      return;
    }
    String video = checksumOfVideo(clip.mp4());
    Journal.Written before = journal.of(name);
    Journal.Written moved = before.placed() ? null : moves.earlierSelfOf(clip, video).orElse(null);
    if (moved != null) {
      boolean deleted = !folder.has(moved.clip() + VIDEO);
      before = new Journal.Written(name, deleted, moved.videos(), moved.captions());
      journal.note(before);
    }
    boolean newFrames = !before.videos().isEmpty() && !before.videos().contains(video);
    if (before.placed() && !folder.has(name + VIDEO) && !settings.restoreDeleted) {
      report.deletedClips++;
      if (newFrames) {
        report.reframed.add(name);
      }
      Journal.Written after = before.or(new Journal.Written(name, true, Set.of(video), Set.of()));
      journal.change(after, captionRemoval(before), 0);
      return;
    }
    List<Journal.Change> steps = new ArrayList<>();
    // The caption goes first, so that no video is ever there without one.
    String earlierName = moved == null ? name : moved.clip();
    String caption =
        metadata
            .editedCaption(before, earlierName, clip.caption(), clip.isByAPerson())
            .orElse(clip.caption());
    putCaption(name, caption, steps);
    boolean edited = !isSameCaption(caption, clip.caption());
    boolean replaced = updateVideo(clip, video, before, steps);
    report.editedCaptions += edited ? 1 : 0;
    if (newFrames && (edited || !replaced)) {
      report.reframed.add(name);
    }
    Set<String> captions =
        edited ? before.captions() : Set.of(Journal.Written.mark(caption, clip.isByAPerson()));
    journal.change(
        new Journal.Written(name, true, Set.of(video), captions), steps, clip.mp4().length);
    Json.writeLine(
        lines, metadata.newLine(name + VIDEO, earlierName + VIDEO, caption, clip.facts()));
    exported.add(
        clip.forTrainers(caption, hasSound && !report.muteVideos.contains(clip.videoId())));
    report.exported++;
    report.withoutCaption += caption.isBlank() ? 1 : 0;
  }

  /** A file that is as it should be is not written, so that trainers' caches of it stay valid. */
  private void putCaption(String clip, String caption, List<Journal.Change> steps)
      throws IOException {
    if (folder.caption(clip).filter(text -> isSameCaption(text, caption)).isEmpty()) {
      steps.add(() -> folder.put(clip + CAPTION, caption.getBytes(UTF_8)));
    }
  }

  /** Returns whether the clip's file is to be the dataset's, and not one that a person changed. */
  private boolean updateVideo(
      ExportedClip clip, String checksum, Journal.Written before, List<Journal.Change> steps)
      throws IOException {
    String file = clip.name() + VIDEO;
    if (folder.has(file)) {
      String found = folder.checksumOfVideo(clip.name());
      if (found.equals(checksum)) {
        return true;
      }
      if (!before.videos().contains(found) || sources.contains(clip.name())) {
        report.changedVideos++;
        return false;
      }
    }
    steps.add(() -> folder.put(file, clip.mp4()));
    return true;
  }

  /** Removes the files of a clip that is no longer exported, as far as they are export's. */
  private void withdraw(Journal.Written before) throws IOException {
    String name = before.clip();
    boolean present = folder.has(name + VIDEO);
    if (sources.contains(name)
        || (present && !before.videos().contains(folder.checksumOfVideo(name)))) {
      report.leftOver.add(name + VIDEO);
      return;
    }
    List<Journal.Change> steps = new ArrayList<>();
    if (present) {
      steps.add(() -> folder.remove(name + VIDEO));
    }
    Optional<String> edited = metadata.editedCaption(before, name, "", false);
    if (edited.isEmpty()) {
      steps.addAll(captionRemoval(before));
    }
    report.removedFiles += steps.size();
    if (edited.isPresent()) {
      // Its line goes, so an edit there has to wait in the file for the clip to come back.
      putCaption(name, edited.get(), steps);
      report.leftOver.add(name + CAPTION);
    }
    // A clip that a person deleted stays deleted, should it come back to the dataset.
    boolean deleted = before.placed() && !present;
    if (deleted || present || folder.has(name + CAPTION)) {
      journal.change(
          new Journal.Written(name, deleted, before.videos(), before.captions()), steps, 0);
    } else {
      journal.forget(name);
    }
  }

  /** Returns the step that removes a caption, unless it is not there or a person has edited it. */
  private List<Journal.Change> captionRemoval(Journal.Written clip) throws IOException {
    return folder.caption(clip.clip()).filter(text -> clip.yields(text, false)).isPresent()
        ? List.of(() -> folder.remove(clip.clip() + CAPTION))
        : List.of();
  }

  /** Keeps the lines of the files that are still there, and are not the dataset's. */
  private void listOtherFiles(OutputStream lines) throws IOException {
    for (String file : metadata.files()) {
      String name = file.replaceFirst("\\.\\w+$", "");
      if (!seen.contains(name) && folder.stat(file).isPresent()) {
        ObjectNode line = metadata.lineOf(file);
        Optional<String> caption = folder.caption(name);
        Json.writeLine(
            lines, caption.map(text -> MetadataFile.withCaption(line, text)).orElse(line));
      }
    }
  }
}
