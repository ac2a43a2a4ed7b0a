package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits that keep a file's size, and lie where its fingerprint does not look. */
class EqualSizeEditTest {
  private static final int SIDE = 256;

  @TempDir Path folder;
  private long clock;

  private Run run(Object... flags) {
    return Run.job(
        folder.resolve("in"),
        folder.resolve("out"),
        "--sampler=all",
        "--resize=fixed height=2 width=2",
        flags);
  }

  private void write(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.setLastModifiedTime(
        Files.write(folder.resolve(name), bytes), FileTime.fromMillis(clock += 1000));
  }

  /** Writes twenty black frames, but for the fifth. */
  private void writeVideo(String kind, int grey) throws IOException {
    StringBuilder y4m = new StringBuilder("YUV4MPEG2 W256 H256 F25:1 Cmono XCOLORRANGE=FULL\n");
    for (int frame = 0; frame < 20; frame++) {
      String pixel = Character.toString(frame == 4 ? grey : 0);
      y4m.append("FRAME\n").append(pixel.repeat(SIDE * SIDE));
      if (kind.equals("bmp")) {
        ByteBuffer bmp = ByteBuffer.allocate(54 + 48).order(ByteOrder.LITTLE_ENDIAN);
        bmp.put((byte) 'B').put((byte) 'M').putInt(102).putInt(0).putInt(54);
        bmp.putInt(40).putInt(4).putInt(4).putShort((short) 1).putShort((short) 24);
        write(
            "in/v/%02d.bmp".formatted(frame),
            bmp.put(54, pixel.repeat(48).getBytes(ISO_8859_1)).array());
      }
    }
    if (kind.equals("y4m")) {
      write("in/v.y4m", y4m.toString().getBytes(ISO_8859_1));
    }
  }

  private int fifthGrey() throws IOException {
    return Written.at(folder.resolve("out")).verified().rows().get(0).pixels()[4 * 12];
  }

  @ParameterizedTest
  @ValueSource(strings = {"y4m", "bmp"})
  void anEditIsAChangeAndATouchIsNone(String kind) throws IOException {
    writeVideo(kind, 50);
    run().expect(0);
    writeVideo(kind, 50);
    run().expect(0, "1 video already written");

    writeVideo(kind, 100);
    run().expect(1, "1 stale");
    run().expect(1, "1 stale");
    run("--refresh").expect(0, "new frames for 1 video");
    assertThat(fifthGrey()).isEqualTo(100);
    run().expect(0, "1 video already written");
  }

  @Test
  void withoutAStoredChecksumAnyNewVersionIsAChange() throws IOException {
    writeVideo("y4m", 50);
    run().expect(0);
    Written.at(folder.resolve("out")).forgetKindsAndChecksums();
    run("--retryFailed").expect(0, "1 video already written");

    writeVideo("y4m", 100);
    run("--refresh").expect(0, "new frames for 1 video");
    assertThat(fifthGrey()).isEqualTo(100);
  }
}
