package io.framemill.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.trainers.ClipSet;
import io.framemill.internal.trainers.Trainer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The trainers' configs in an exported folder. A copy of what export last wrote of each tells
 * whether a person has changed it.
 */
record TrainerConfigs(ExportFolder folder, ExportReport report) {
  /** Writes those that are asked for, and brings any that earlier exports wrote up to date. */
  void update(Set<String> wanted, List<ClipSet.Item> clips) throws IOException {
    boolean isLocal = Locations.isLocal(folder.root());
    ClipSet set =
        new ClipSet(isLocal ? folder.root() : "./" + Locations.name(folder.root()), clips);
    for (Trainer trainer : Trainer.BY_NAME.values()) {
      boolean isThere = folder.has(trainer.file());
      Optional<String> last = isThere ? read(copyOf(trainer)) : Optional.empty();
      if (clips.isEmpty() && wanted.contains(trainer.name())) {
        report.misfits.add(
            trainer.name()
                + " gets no config, since you have deleted every clip; see --restoreDeleted");
      } else if (!clips.isEmpty() && (wanted.contains(trainer.name()) || last.isPresent())) {
        write(trainer, trainer.config(set), last);
        trainer.misfits(set).forEach(misfit -> report.misfits.add(trainer.name() + " " + misfit));
        if (!isLocal) {
          report.misfits.add(
              "%s reads no bucket; copy the folder to %s, where it runs"
                  .formatted(trainer.name(), set.folder()));
        }
      }
    }
  }

  private void write(Trainer trainer, String config, Optional<String> last) throws IOException {
    String location = folder.location(trainer.file());
    Optional<String> found = read(trainer.file());
    if (found.isEmpty() || found.equals(last) || found.get().equals(config)) {
      if (!found.equals(Optional.of(config))) {
        folder.put(trainer.file(), config.getBytes(UTF_8));
      }
      folder.put(copyOf(trainer), config.getBytes(UTF_8));
      report.configs.add("The config for %s is %s".formatted(trainer.name(), location));
    } else if (last.equals(Optional.of(config))) {
      report.configs.add("Kept your changes to " + location);
    } else {
      String fresh = ExportFolder.inState(trainer.file() + ".new");
      folder.put(fresh, config.getBytes(UTF_8));
      report.configs.add(
          "Kept your changes to %s, which may not fit today's clips; compare it with %s"
              .formatted(location, folder.location(fresh)));
    }
  }

  private static String copyOf(Trainer trainer) {
    return ExportFolder.inState("last-" + trainer.name());
  }

  /** A person's file is only compared, so its encoding does not matter. */
  private Optional<String> read(String path) throws IOException {
    Optional<FileInfo> file = folder.stat(path);
    if (file.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream in = folder.storage().read(file.get())) {
      return Optional.of(new String(in.readAllBytes(), UTF_8));
    }
  }
}
