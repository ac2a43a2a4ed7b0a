package io.framemill.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.trainers.ChatSet;
import io.framemill.internal.trainers.ChatTrainer;
import io.framemill.internal.trainers.ClipSet;
import io.framemill.internal.trainers.Trainer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The trainers' configs in an exported folder. A copy of what export last wrote of each tells
 * whether a person has changed it.
 */
record TrainerConfigs(ExportFolder folder, ExportReport report) {
  /** Writes those that are asked for, and brings any that earlier exports wrote up to date. */
  void update(Set<String> wanted, List<ClipSet.Item> clips) throws IOException {
    ClipSet set = new ClipSet(trainersFolder(), clips);
    for (Trainer trainer : Trainer.BY_NAME.values()) {
      boolean wasWritten =
          folder.has(trainer.file()) && folder.stat(copyOf(trainer.name())).isPresent();
      if (clips.isEmpty() && wanted.contains(trainer.name())) {
        report.misfits.add(
            trainer.name()
                + " gets no config, since you have deleted every clip; see --restoreDeleted");
      } else if (!clips.isEmpty() && (wanted.contains(trainer.name()) || wasWritten)) {
        write(trainer.name(), trainer.file(), copyOf(trainer.name()), trainer.config(set));
        warn(trainer.name(), trainer.misfits(set));
      }
    }
  }

  /** The same, for a folder of conversations. */
  void update(Set<String> wanted, List<ChatSet.Item> rows, Set<String> columns) throws IOException {
    ChatSet set = new ChatSet(trainersFolder(), rows, columns);
    for (ChatTrainer trainer : ChatTrainer.BY_NAME.values()) {
      Map<String, String> configs = trainer.configs(set);
      boolean isWanted = wanted.contains(trainer.name());
      for (String file : configs.keySet()) {
        isWanted |= folder.has(file) && folder.stat(copyOf(file)).isPresent();
      }
      if (isWanted) {
        for (Map.Entry<String, String> config : configs.entrySet()) {
          write(trainer.name(), config.getKey(), copyOf(config.getKey()), config.getValue());
        }
        warn(trainer.name(), trainer.misfits(set));
      }
    }
  }

  private String trainersFolder() {
    return Locations.isLocal(folder.root()) ? folder.root() : "./" + Locations.name(folder.root());
  }

  private void warn(String trainer, Stream<String> misfits) {
    misfits.forEach(misfit -> report.misfits.add(trainer + " " + misfit));
    if (!Locations.isLocal(folder.root())) {
      report.misfits.add(
          "%s reads no bucket; copy the folder to %s, where it runs"
              .formatted(trainer, trainersFolder()));
    }
  }

  private void write(String trainer, String file, String copy, String config) throws IOException {
    String location = folder.location(file);
    Optional<String> found = read(file);
    Optional<String> last = read(copy);
    if (found.isEmpty() || found.equals(last) || found.get().equals(config)) {
      if (!found.equals(Optional.of(config))) {
        folder.put(file, config.getBytes(UTF_8));
      }
      folder.put(copy, config.getBytes(UTF_8));
      report.configs.add("The config for %s is %s".formatted(trainer, location));
    } else if (last.equals(Optional.of(config))) {
      report.configs.add("Kept your changes to " + location);
    } else {
      String fresh = ExportFolder.inState(file + ".new");
      folder.put(fresh, config.getBytes(UTF_8));
      report.configs.add(
          "Kept your changes to %s, which may not fit today's clips; compare it with %s"
              .formatted(location, folder.location(fresh)));
    }
  }

  private static String copyOf(String name) {
    return ExportFolder.inState("last-" + name);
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
