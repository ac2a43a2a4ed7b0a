package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.Clips;
import io.framemill.internal.row.Row;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchivedMp4Test {
  @TempDir Path folder;

  @Test
  void oneWithItsIndexAtTheEndGivesThePixelsOfTheLooseFile() throws Exception {
    Path loose = Run.VIDEOS.resolve("sound/h264.mp4");
    Object[] member = {"a.mp4", Files.readAllBytes(loose)};
    Files.write(folder.resolve("a.tar"), Packed.tar(member));
    Files.write(folder.resolve("b.zip"), Packed.zip(ZipEntry.STORED, Zip64Mode.Never, member));
    Files.write(folder.resolve("c.zip"), Packed.zip(ZipEntry.DEFLATED, Zip64Mode.Never, member));
    Run.job(
            Written.manifest(folder, "a.tar/a.mp4", "b.zip/a.mp4", "c.zip/a.mp4"),
            folder.resolve("out"),
            Run.SMALL)
        .expect(0);
    byte[] pixels = Clips.read(loose.toString(), Run.SMALL).get(0).pixels().data();
    assertThat(Written.at(folder.resolve("out")).rows())
        .extracting(Row::pixels)
        .containsExactly(pixels, pixels, pixels);
  }
}
