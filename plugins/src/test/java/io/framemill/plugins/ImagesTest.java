package io.framemill.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.plugins.images.ImagesDecoder;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.Reason;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImagesTest {
  private final Decoder decoder = new ImagesDecoder();

  static List<Path> images() {
    return Fixtures.files("images");
  }

  @ParameterizedTest
  @MethodSource("images")
  void givesTheUprightRgbThatPillowGives(Path file) throws Exception {
    JsonNode golden = Fixtures.golden("images").get(file.getFileName().toString());
    try (Video video = decoder.open(Fixtures.source(file), DecodeOptions.DEFAULTS)) {
      assertThat(video.info().size())
          .isEqualTo(new Size(golden.get("height").asInt(), golden.get("width").asInt()));
      assertThat(Fixtures.pictures(video, 0).get(0).toBytes())
          .isEqualTo(golden.get("values").binaryValue());
    }
  }

  @ParameterizedTest
  @CsvSource({"9.png, 10.PNG, 0", "frame9.png, frame10.png, 0", "a10.png, b9.png, 1"})
  void ordersAFolderByNumberOrElseByNameWithAWarning(
      String first, String second, int warnings, @TempDir Path folder) throws Exception {
    Blob wide =
        Blob.of(Files.copy(Fixtures.RESOURCES.resolve("images/rgb.png"), folder.resolve(first)));
    Blob tall =
        Blob.of(
            Files.copy(Fixtures.RESOURCES.resolve("images/turned.png"), folder.resolve(second)));
    Blob notes = Blob.of(Files.writeString(folder.resolve("notes.txt"), "no image"));
    try (Video video =
        decoder.open(new Source.Folder(List.of(tall, notes, wide)), DecodeOptions.DEFAULTS)) {
      assertThat(Fixtures.pictures(video, Fixtures.all(video)))
          .extracting(RgbImage::size)
          .containsExactly(new Size(6, 10), new Size(10, 6));
      assertThat(video.info().warnings()).hasSize(warnings);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"turned.jpg", "rgb.png", "rgb.bmp", "rgb.webp", "rgb.tiff"})
  void anImageThatIsCutShortIsDamaged(String name, @TempDir Path folder) throws Exception {
    byte[] whole = Files.readAllBytes(Fixtures.RESOURCES.resolve("images/" + name));
    Source cut =
        Fixtures.source(Files.write(folder.resolve(name), Arrays.copyOf(whole, whole.length - 40)));
    assertThat(
            Fixtures.reasonOf(
                () -> Fixtures.pictures(decoder.open(cut, DecodeOptions.DEFAULTS), 0)))
        .isEqualTo(Reason.DAMAGED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"special/animated.webp", "sound/animated.png"})
  void anAnimationIsNeverTakenForItsFirstPicture(String name) {
    Blob animation = Blob.of(Fixtures.video(name));
    for (Source source :
        List.of(new Source.File(animation), new Source.Folder(List.of(animation)))) {
      assertThat(Fixtures.reasonOf(() -> decoder.open(source, DecodeOptions.DEFAULTS)))
          .isEqualTo(Reason.UNSUPPORTED_CODEC);
    }
  }

  @Test
  void aTiffMayHaveAPreviewButNoSecondPage(@TempDir Path folder) throws Exception {
    try (Video video =
        decoder.open(tiff(folder.resolve("preview.tiff"), 8, 4), DecodeOptions.DEFAULTS)) {
      assertThat(video.info().size()).isEqualTo(new Size(8, 8));
    }
    assertThat(
            Fixtures.reasonOf(
                () ->
                    decoder.open(
                        tiff(folder.resolve("pages.tiff"), 8, 12), DecodeOptions.DEFAULTS)))
        .isEqualTo(Reason.UNSUPPORTED_CODEC);
  }

  private static Source tiff(Path file, int... sides) throws IOException {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("tiff").next();
    try (var out = ImageIO.createImageOutputStream(file.toFile())) {
      writer.setOutput(out);
      writer.prepareWriteSequence(null);
      for (int side : sides) {
        writer.writeToSequence(
            new IIOImage(new BufferedImage(side, side, BufferedImage.TYPE_3BYTE_BGR), null, null),
            null);
      }
      writer.endWriteSequence();
    }
    return Fixtures.source(file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"alpha.png", "alpha.tiff", "alpha.webp", "rgb.png", "palette.png"})
  void onlyAlphaIsLaidOverWhiteAndOnlyWhenAsked(String name) throws Exception {
    Source file = Fixtures.source(Fixtures.RESOURCES.resolve("images/" + name));
    DecodeOptions overWhite =
        new DecodeOptions() {
          @Override
          public boolean overWhite() {
            return true;
          }
        };
    byte[] plain =
        Fixtures.pictures(decoder.open(file, DecodeOptions.DEFAULTS), 0).get(0).toBytes();
    byte[] laid = Fixtures.pictures(decoder.open(file, overWhite), 0).get(0).toBytes();
    assertThat(laid)
        .isEqualTo(
            name.startsWith("alpha")
                ? Fixtures.golden("images").get(name).get("over_white").binaryValue()
                : plain);
  }
}
