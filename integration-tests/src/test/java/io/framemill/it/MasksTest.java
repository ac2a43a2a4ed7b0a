package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.framemill.internal.row.Row;
import io.framemill.spi.Tensor;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders of object masks. */
class MasksTest {
  @TempDir Path folder;

  /**
   * Writes a PNG whose palette gives all ids one colour, so that only its places tell them apart.
   */
  static void writeMask(Path file, int height, int width, int... ids) throws IOException {
    byte[] levels = new byte[256];
    levels[0] = 9;
    IndexColorModel palette = new IndexColorModel(8, 256, levels, new byte[256], new byte[256]);
    BufferedImage image =
        new BufferedImage(width, height, BufferedImage.TYPE_BYTE_INDEXED, palette);
    image.getRaster().setSamples(0, 0, width, height, 0, Arrays.copyOf(ids, height * width));
    write(file, image);
  }

  private static void write(Path file, BufferedImage image) throws IOException {
    Files.createDirectories(file.getParent());
    ImageIO.write(image, "png", file.toFile());
  }

  private Written run(String name, Path videos, Object... flags) throws IOException {
    Run.job(videos, folder.resolve(name), flags).expect(0);
    return Written.at(folder.resolve(name)).verified();
  }

  @Test
  void eachPartHasTheMasksOfItsOwnFrames() throws IOException {
    for (int frame : new int[] {5, 10, 15}) {
      writeMask(folder.resolve("frames/" + frame + ".png"), 1, 2);
    }
    writeMask(folder.resolve("masks/00005.png"), 1, 2, 1, 255);
    writeMask(folder.resolve("masks/00015.png"), 1, 2, 3, 4);
    Path videos = Written.manifest(folder, "{'video':'frames','mask':'masks'}");
    Object[] flags = {"--recipe=sam3 size=256", "--maxRecordMiB=1"};
    Written fused = run("fused", videos, flags);
    List<Row> parts = fused.rows();
    assertThat(parts.get(0).tensors())
        .extracting(Tensor::name, Tensor::shape)
        .containsExactly(tuple("mask", List.of(2, 256, 256)), tuple("has_mask", List.of(2)));
    byte[] first = parts.get(0).tensors().get(0).data();
    assertThat(new byte[] {first[127], first[128], first[65535], first[65536]})
        .containsExactly(1, -1, -1, 0);
    assertThat(parts.get(0).tensors().get(1).data()).containsExactly(1, 0);
    assertThat(parts.get(1).tensors().get(0).data()).hasSize(65536).startsWith(3).endsWith(4);
    assertThat(fused.ledger().get("frames").warnings())
        .singleElement()
        .asString()
        .contains("2 of its 3");
    assertThat(fused.digest())
        .isEqualTo(run("tfrecord", videos, flags, "--format=tfrecord").digest())
        .isEqualTo(run("isolated", videos, flags, "--isolate").digest())
        .isEqualTo(run("staged", videos, flags, "--fuse=false").digest());

    writeMask(folder.resolve("masks/00010.png"), 1, 2);
    Run.job(videos, folder.resolve("fused"), flags).expect(1, "changed after being written");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--fuse=true", "--fuse=false"})
  void masksFollowRangesViewsAndPadding(String fuse) throws IOException {
    writeMask(folder.resolve("masks/30.png"), 1, 2, 1, 2);
    Path videos =
        Written.manifest(
            folder, "{'video':'synthetic:noise?height=1&width=2','mask':'masks','start':1}");
    String sampler = "--sampler=first-frame";
    assertThat(run("views", videos, fuse, sampler, "--resize=vjepa2 crop=1 views=2").rows())
        .extracting(row -> row.tensors().get(0).data())
        .containsExactly(new byte[] {1}, new byte[] {2});
    assertThat(run("padded", videos, fuse, sampler, "--resize=contain height=3 width=2").rows())
        .extracting(row -> row.tensors().get(0).data())
        .containsExactly(new byte[] {0, 0, 1, 2, 0, 0});
  }

  @Test
  void aMaskThatDoesNotFitFailsItsVideoAlone() throws IOException {
    write(folder.resolve("grey/0.png"), new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_GRAY));
    write(folder.resolve("colours/0.png"), new BufferedImage(2, 1, BufferedImage.TYPE_INT_RGB));
    writeMask(folder.resolve("size/0.png"), 2, 2);
    writeMask(folder.resolve("beyond/2.png"), 1, 2);
    writeMask(folder.resolve("twice/1.png"), 1, 2);
    writeMask(folder.resolve("twice/01.png"), 1, 2);
    writeMask(folder.resolve("nested/1/0.png"), 1, 2);
    Path cut = folder.resolve("cut/0.png");
    writeMask(cut, 1, 2);
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 100));
    Map<String, String> expected =
        Map.of(
            "grey", "null null",
            "colours", "bad-params .*holds colours.*",
            "size", "bad-params .*is 2x2, but its frame is 1x2.*",
            "beyond", "bad-params .*2.png belongs to no frame.*",
            "twice", "bad-params .*keep one",
            "nested", "bad-params .*holds no PNG.*",
            "cut", "damaged .*cut/0.png.*",
            "grey/0.png", "bad-params .*mask file.*",
            "gone", "missing .*gone.*");
    String row = "{'id':'%1$s','mask':'%1$s','video':'synthetic:noise?height=1&width=2&frames=2'}";
    Path videos =
        Written.manifest(folder, expected.keySet().stream().map(row::formatted).toArray());
    assertThat(run("out", videos, "--recipe=sam3 size=4", Run.MAY_FAIL).ledger())
        .hasSameSizeAs(expected)
        .allSatisfy(
            (id, line) ->
                assertThat(line.reason() + " " + line.message()).matches(expected.get(id)));
  }
}
