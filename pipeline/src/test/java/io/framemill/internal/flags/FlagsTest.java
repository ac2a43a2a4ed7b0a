package io.framemill.internal.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.UsageException;
import io.framemill.internal.plan.JobSpec;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlagsTest {
  private static RunFlags parse(String... words) {
    return Flags.parse(
        new RunFlags(),
        Stream.concat(Stream.of("--input=/in", "--output=/out", "--sampler=all"), Stream.of(words))
            .toList());
  }

  @Test
  void valuesFollowAnEqualsSignOrASpaceAndTheLastWins() {
    JobSpec job =
        parse(
                "--seed",
                "-5",
                "--limit=1",
                "--limit",
                "+7",
                "--format=TFRecord",
                "--fuse",
                "false",
                "--overwrite",
                "--dryRun=FALSE",
                "--captions=@--a")
            .job();
    assertThat(
            List.of(
                job.settings().seed(),
                job.input().limit(),
                job.format().name(),
                job.fuse(),
                job.overwrite(),
                job.dryRun()))
        .containsExactly(-5L, 7L, "tfrecord", false, true, false);
    assertThat(job.input().captions()).endsWith("/@--a");
    assertThat(parse("--fuse").job().fuse()).isTrue();
  }

  @Test
  void anEmptyValueIsNone() {
    JobSpec job =
        parse(
                "--limit",
                "5",
                "--limit=",
                "--videoRoot",
                "",
                "--fuse",
                "false",
                "--fuse=",
                "--recipe=")
            .job();
    assertThat(job.input().limit()).isEqualTo(Long.MAX_VALUE);
    assertThat(job.input().videoRoot()).isNull();
    assertThat(job.fuse()).isTrue();
    assertThatThrownBy(() -> parse("--overwrite", "--dryRun", "").job())
        .hasMessageContaining("belongs to no flag");
  }

  @Test
  void otherFlagsAreBeamsAndOwnOnesCanBeReadAgain() {
    RunFlags flags =
        parse(
            "--runner",
            "FlinkRunner",
            "--experiments=a",
            "--recipe=vjepa2 clips=2",
            "--experiments=b=c",
            "--streaming",
            "--isolate");
    assertThat(flags.beam().all())
        .map(Object::toString)
        .containsExactly(
            "runner=FlinkRunner", "experiments=a", "experiments=b=c", "streaming=true");
    assertThat(flags.ownWords())
        .containsExactlyInAnyOrder(
            "--input=/in",
            "--output=/out",
            "--sampler=all",
            "--recipe=vjepa2 clips=2",
            "--isolate=true");
  }

  @Test
  void aNameMayStartWithADash() {
    VideoFlags flags =
        Flags.parse(new VideoFlags(), List.of("--isolate", "-h0abc.mp4", "--id", "-0abc"));
    assertThat(flags.common.operand("a video")).isEqualTo("-h0abc.mp4");
    assertThat(flags.id).isEqualTo("-0abc");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "--input=/other|--input is given twice",
        "--captions --runner=FlinkRunner|--captions needs a value",
        "--captions|--captions needs a value",
        "--overwrite=yes|'--overwrite'",
        "--streaming --recipe=vjepa2 clips=3|'clips=3' belongs to no flag",
        "--seed=1.5|must be an integer, not '1.5'",
        "--maxFailedFraction=2|must be from 0 to 1",
        "--videoTimeoutSeconds=1d|must be a number",
        "--limit=0|must be at least 1",
        "--hdr=tonemp|did you mean 'tonemap'",
        "--format=zip|choose from: parquet, tfrecord"
      })
  void aWrongFlagIsNamed(String words, String message) {
    assertThatThrownBy(() -> parse(words.split(" ")).job())
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }
}
