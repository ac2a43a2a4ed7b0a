package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainerConfigTest {
  private static final Footage SCENE = Footage.scene(1, 40, 64, 96);
  private static final String ALL = "--for=ai-toolkit,diffsynth,diffusion-pipe,ltx2,musubi-tuner";

  @TempDir Path folder;

  private Path make(Object... flags) throws IOException {
    SCENE.write(folder.resolve("in/long.y4m"));
    SCENE.from(20).scaled(96, 64).write(folder.resolve("in/short.y4m"));
    Run.job(
            folder.resolve("in"),
            folder.resolve("set"),
            "--sampler=shots detector=none frames=17,33 fps=16",
            "--encoding=mp4",
            "--sidecars",
            flags)
        .expect(0);
    return folder.resolve("set");
  }

  @Test
  void eachTrainerIsToldTheLengthsAndSizes() throws IOException {
    Path clips = folder.resolve("clips");
    Run export = Run.of("export", make(), clips, ALL).expect(0, "Warning: ltx2 gets no sound");
    assertThat(export.err().lines().filter(line -> !line.contains("caption is empty"))).hasSize(1);
    assertThat(clips.resolve("musubi-tuner.toml"))
        .content()
        .contains(
            "target_frames = [17, 33]",
            "frame_extraction = \"full\"",
            "video_directory = \"" + clips + "\"",
            "resolution = [96, 64]");
    assertThat(clips.resolve("diffusion-pipe.toml"))
        .content()
        .contains("frame_buckets = [17, 33]", "ar_buckets = [[96, 64], [64, 96]]");
    assertThat(clips.resolve("ai-toolkit.yaml"))
        .content()
        .contains("num_frames: 33", "auto_frame_count: true", "fps: 16\n", "resolution: [79]");
    assertThat(clips.resolve("diffsynth.sh"))
        .content()
        .contains("--num_frames 33 --max_pixels 6144");
    assertThat(clips.resolve("ltx2.sh")).content().contains("'64x96x17;96x64x33' --skip-audio");
    Run.of("export", folder.resolve("set"), clips, "--for=musubi")
        .expect(2, "did you mean 'musubi-tuner'");
  }

  @Test
  void exportSaysWhatATrainerWillDoToTheClips() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("in")).resolve("long.txt"), "A [trigger].");
    Run.of(
            "export",
            make(
                "--sampler=shots detector=none frames=15 fps=12",
                "--resize=cover height=40 width=72"),
            folder.resolve("clips"),
            ALL)
        .expect(
            0,
            "musubi-tuner shortens 2 clips (15 to 13)",
            "ltx2 shortens 2 clips (15 to 9)",
            "diffsynth resizes 2 clips (40x72 to 32x64)",
            "diffusion-pipe resamples each clip to its model's rate, which shortens or skips a"
                + " faster one, and the clips have 12 frames a second",
            "ai-toolkit replaces [name] or [trigger] in the captions of 1 clip");
  }

  @Test
  void aFoldersNameStaysText() throws Exception {
    Path clips = folder.resolve("it's \"a\" \\ ${HOME} $(x) #\nb");
    Run.of("export", make(), clips, ALL).expect(0);
    String escaped =
        "\"" + folder + "/it's \\\"a\\\" \\\\ \\U00000024{HOME} \\U00000024(x) #\\U0000000Ab\"\n";
    for (String config : List.of("musubi-tuner.toml", "diffusion-pipe.toml", "ai-toolkit.yaml")) {
      assertThat(clips.resolve(config)).content().contains(escaped);
    }
    Path python = Files.writeString(folder.resolve("python"), "#!/bin/sh\nprintf '%s|' \"$@\"\n");
    assertThat(python.toFile().setExecutable(true)).isTrue();
    ProcessBuilder script =
        new ProcessBuilder("/bin/sh", clips.resolve("ltx2.sh").toString(), "--more");
    script.environment().put("PATH", folder.toString());
    Run.process(script)
        .expect(0, "|" + clips + "/metadata.jsonl|--resolution-buckets|", "|--more|");
  }

  @Test
  void aConfigFollowsTheClipsUntilItIsEdited() throws IOException {
    Path set = make();
    Path clips = folder.resolve("clips");
    Path config = clips.resolve("musubi-tuner.toml");
    Run.of("export", set, clips, "--for=musubi-tuner").expect(0);
    Run.of("export", set, clips, "--keep=source_height>64").expect(0);
    assertThat(config).content().contains("target_frames = [17]");

    String edited = Files.readString(config).replace("batch_size = 1", "batch_size = 4");
    Files.writeString(config, edited);
    Run.of("export", set, clips, "--for=musubi-tuner")
        .expect(0, "Kept your changes to " + config, "musubi-tuner.toml.new");
    assertThat(config).hasContent(edited);
    assertThat(clips.resolve(".framemill/musubi-tuner.toml.new")).content().contains("[17, 33]");

    Files.delete(config);
    Run.of("export", set, clips).expect(0);
    assertThat(config).doesNotExist();
  }
}
