package io.framemill.internal.plan;

import static java.util.stream.Collectors.toSet;

import io.framemill.internal.Words;
import io.framemill.internal.history.History;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.migration.OlderOutcomes;
import io.framemill.internal.request.TextKind;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What tells whether an input is fit to prune a dataset by.
 *
 * @param unread a part of the input that could not be read; or empty
 * @param elsewhere a video to be pruned that still lies outside the input's folder; or empty
 * @param overlaps whether the input lists any video that the dataset has
 * @param prunedText the kinds of text that the videos to be pruned hold
 * @param inputText those for which the input has a source
 */
public record PruneEvidence(
    String unread,
    String elsewhere,
    boolean overlaps,
    Set<TextKind> prunedText,
    Set<TextKind> inputText)
    implements Serializable {
  static final PruneEvidence NONE = new PruneEvidence("", "", false, Set.of(), Set.of());

  static PruneEvidence ofListed(VideoRequest video, History history) {
    Set<TextKind> text = EnumSet.noneOf(TextKind.class);
    text.addAll(video.textSources());
    // Side files and class folders give text that has no cell.
    if (video.caption() != null) {
      text.add(TextKind.CAPTION);
    }
    if (video.label() != null) {
      text.add(TextKind.LABEL);
    }
    return new PruneEvidence(
        video.hidesInput() ? video.location().brief() : "",
        "",
        history.hasDecodedPieces(),
        Set.of(),
        text);
  }

  /** Looks at one of a bucket's videos that are to be pruned; faults of this kind concern many. */
  static PruneEvidence ofPruned(JobSpec job, History history) throws IOException {
    Set<TextKind> text = Set.of();
    if (!history.written().isEmpty()) {
      text = OlderOutcomes.heldText(job.dataset(), history.written().get(0)).kinds();
    }
    String source = history.source();
    return new PruneEvidence(
        "", liesElsewhere(job.input(), source) ? source : "", false, text, Set.of());
  }

  /** A listing passes over a link to a disk that is not mounted, as it would over any file. */
  static PruneEvidence ofLinksAbove(String source) {
    Stream<Path> folders =
        Locations.isLocal(source)
            ? Stream.iterate(LocalPaths.path(source).getParent(), Objects::nonNull, Path::getParent)
            : Stream.empty();
    return folders
        .filter(folder -> Files.isSymbolicLink(folder) && !Files.exists(folder))
        .map(link -> new PruneEvidence(LocalPaths.location(link), "", false, Set.of(), Set.of()))
        .findFirst()
        .orElse(NONE);
  }

  private static boolean liesElsewhere(InputSpec input, String source) {
    try {
      return !Locations.isHttp(source)
          && input.storage().stat(input.input()).filter(FileInfo::folder).isPresent()
          && !Locations.real(Locations.parent(source))
              .concat("/")
              .startsWith(Locations.real(input.input()) + "/")
          && input.storage().stat(source).isPresent();
    } catch (IOException e) {
      // It is no file, or none that this job can reach.
      return false;
    }
  }

  PruneEvidence plus(PruneEvidence other) {
    return new PruneEvidence(
        unread.isEmpty() ? other.unread : unread,
        elsewhere.isEmpty() ? other.elsewhere : elsewhere,
        overlaps || other.overlaps,
        union(prunedText, other.prunedText),
        union(inputText, other.inputText));
  }

  private static Set<TextKind> union(Set<TextKind> one, Set<TextKind> other) {
    return one.containsAll(other)
        ? one
        : Stream.concat(one.stream(), other.stream()).collect(toSet());
  }

  /**
   * Returns why nothing may be pruned, and the way out.
   *
   * @param adds whether the run decodes videos, which may be the same ones under other ids
   */
  Optional<String> objection(boolean adds) {
    if (!unread.isEmpty()) {
      return Optional.of(
          unread
              + " cannot be read, and may have the videos that seem to be gone; mend or remove it");
    }
    if (!overlaps && !elsewhere.isEmpty()) {
      return Optional.of(
          "the input has none of its videos, and those are still there, such as "
              + elsewhere
              + "; pass --idPrefix to keep both inputs, or --overwrite to replace the dataset");
    }
    return Stream.of(TextKind.CAPTION, TextKind.LABEL)
        .filter(kind -> adds && prunedText.contains(kind) && !inputText.contains(kind))
        .findFirst()
        .map(
            kind ->
                ("videos with a %1$s would go, and no video of the input has a %1$s; check"
                     + " --sidecars and the columns. If that is meant, run without --prune first")
                    .formatted(Words.of(kind)));
  }
}
