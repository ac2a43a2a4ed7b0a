package io.framemill.internal.export;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.internal.history.LedgerLine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What an export did, and what it left alone. */
public final class ExportReport {
  private static final int MAX_NAMED = 20;

  private final String noun;
  private final List<String> staleVideos = new ArrayList<>();
  private final List<String> partialVideos = new ArrayList<>();

  /** Videos that were stored flat or squashed, and whose ledger does not say how to mend that. */
  final List<String> unlikeSource = new ArrayList<>();

  /** Videos without sound, in a dataset that stores it. */
  final Set<String> muteVideos = new HashSet<>();

  /** Clips whose frames have changed under a person's edit. */
  final List<String> reframed = new ArrayList<>();

  /** Files that stay, though their clips have left the dataset. */
  final List<String> leftOver = new ArrayList<>();

  /** What became of each trainer's config. */
  final List<String> configs = new ArrayList<>();

  /** What trainers will do to the clips, and what they will not get. */
  final List<String> misfits = new ArrayList<>();

  long exported;
  long withoutCaption;
  long editedCaptions;
  long changedVideos;
  long deletedClips;
  long removedFiles;
  long markedDeleted;
  Optional<String> oldMetadata = Optional.empty();
  Optional<String> leftOut = Optional.empty();

  /** Takes what one of the exported things is called. */
  ExportReport(String noun) {
    this.noun = noun;
  }

  void notice(LedgerLine video) {
    if (video.status() == LedgerLine.Status.STALE) {
      staleVideos.add(video.videoId());
    } else if (video.status() == LedgerLine.Status.PARTIAL) {
      partialVideos.add(video.videoId());
    }
  }

  /** What {@code framemill.export} returns in Python. */
  public record Export(
      String folder,
      long exported,
      long editedCaptions,
      long changedVideos,
      long deletedClips,
      long removedFiles,
      List<String> summary,
      List<String> warnings) {}

  public Export result(String folder) {
    return new Export(
        folder,
        exported,
        editedCaptions,
        changedVideos,
        deletedClips,
        removedFiles,
        summary(folder),
        warnings());
  }

  private List<String> summary(String folder) {
    List<String> lines = new ArrayList<>();
    lines.add("Exported " + Words.count(exported, noun) + " to " + folder);
    leftOut.ifPresent(lines::add);
    if (editedCaptions + deletedClips + changedVideos > 0) {
      lines.add(
          "Kept your changes: "
              + Words.count(editedCaptions, "edited caption")
              + ", "
              + Words.count(deletedClips, "deleted clip")
              + (changedVideos == 0 ? "" : ", " + Words.count(changedVideos, "changed MP4")));
    }
    if (removedFiles > 0) {
      lines.add(
          "Removed "
              + Words.count(removedFiles, "file")
              + " of an earlier export, whose clips the dataset lacks"
              + (leftOut.isEmpty() ? "" : " or are left out"));
    }
    if (!leftOver.isEmpty()) {
      lines.add(
          (leftOut.isEmpty() ? "The dataset lacks" : "This export lacks")
              + " the clips of these files, which may be your work; delete them if they are not: "
              + named(leftOver));
    }
    oldMetadata.ifPresent(
        copy ->
            lines.add(
                "Of your changes to "
                    + MetadataFile.NAME
                    + ", captions and added keys stay; the rest follows the files. Yours is kept as"
                    + " "
                    + copy));
    lines.addAll(configs);
    return lines;
  }

  List<String> warnings() {
    List<String> lines = new ArrayList<>();
    if (!staleVideos.isEmpty()) {
      lines.add(
          "Warning: the dataset is stale for %s; its videos/ says why, and what to do: %s"
              .formatted(Words.count(staleVideos.size(), "video"), named(staleVideos)));
    }
    if (!partialVideos.isEmpty()) {
      lines.add(
          "Warning: the dataset lacks some clips of %s; its videos/ says why: %s"
              .formatted(Words.count(partialVideos.size(), "video"), named(partialVideos)));
    }
    if (!unlikeSource.isEmpty()) {
      lines.add(
          "Warning: the clips of %s look flat or out of shape, as they were stored; run the job with --overwrite --hdr=tonemap --squarePixels: %s"
              .formatted(Words.count(unlikeSource.size(), "video"), named(unlikeSource)));
    }
    if (!muteVideos.isEmpty()) {
      lines.add(
          "Warning: the clips of %s have no sound; to leave such videos out, run the job with --overwrite and required=true in --audio: %s"
              .formatted(Words.count(muteVideos.size(), "video"), named(muteVideos)));
    }
    if (!reframed.isEmpty()) {
      lines.add(
          "Warning: the dataset has new frames for %s that you edited or deleted; look again at %s"
              .formatted(Words.count(reframed.size(), "clip"), named(reframed)));
    }
    if (markedDeleted > 0) {
      lines.add(
          "Warning: the dataset still marks %s as deleted, so the next export leaves them out again; import this folder with 'framemill annotate --from' to take them back"
              .formatted(Words.count(markedDeleted, "clip")));
    }
    if (withoutCaption > 0) {
      lines.add(
          "Warning: the caption is empty for "
              + Words.count(withoutCaption, "clip")
              + "; write some with 'framemill annotate --captioner', or give the job captions, as"
              + " with --sidecars, and run it with --refresh");
    }
    misfits.forEach(misfit -> lines.add("Warning: " + misfit));
    return lines;
  }

  static String named(Collection<String> names) {
    return names.stream().sorted().limit(MAX_NAMED).map(Words::quoted).collect(joining(", "))
        + (names.size() > MAX_NAMED ? " and " + (names.size() - MAX_NAMED) + " more" : "");
  }
}
