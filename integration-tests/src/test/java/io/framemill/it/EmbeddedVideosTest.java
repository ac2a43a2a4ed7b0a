package io.framemill.it;

import static io.framemill.it.Packed.grey;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Videos inside Parquet files, which {@code make_embedded.py} writes. */
class EmbeddedVideosTest extends GreyVideoJobs {
  private static final Path EMBEDDED = Path.of("src/test/resources/embedded");

  @ParameterizedTest
  @ValueSource(strings = {"--fuse=true", "--isolate"})
  void theBytesInParquetFilesAreVideosAndAreNotKept(String flag) throws IOException {
    write("outside.y4m", grey(5));
    for (String name : List.of("hub-0.parquet", "hub-1.parquet")) {
      Files.copy(EMBEDDED.resolve(name), folder.resolve(name));
    }
    write("hub-2.parquet", "half a download".getBytes(UTF_8));

    run(folder.resolve("hub-*.parquet"), flag, Run.MAY_FAIL)
        .expect(0, "8 ok, 1 failed", "no whole Parquet file");

    assertThat(rows())
        .containsExactly(
            "hub-0.parquet/clip.y4m 1 1",
            "hub-0.parquet/video/1 2 2",
            "hub-0.parquet/video/2 1 1",
            "hub-0.parquet/video/3 3 3",
            "hub-0.parquet/video/4 4 4",
            "hub-1.parquet/clip.y4m 6 6",
            "hub-1.parquet/video/2 7 7",
            "outside.y4m 5 5");
    assertThat(written.rows().get(0).header().video().annotations())
        .containsExactly("{\"video\":{\"bytes\":null,\"path\":\"clip.y4m\"},\"caption\":\"1\"}");
    Files.setLastModifiedTime(folder.resolve("hub-0.parquet"), FileTime.fromMillis(0));
    again(folder.resolve("hub-*.parquet"), Run.MAY_FAIL).expect(0, "8 videos already written");
  }

  @Test
  void bytesMayBePlainInListsOrFiltered() throws IOException {
    run(EMBEDDED.resolve("plain.parquet"), "--columns=video=clip").expect(0);
    assertThat(rows()).containsExactly("plain.parquet/clip/0 1", "plain.parquet/clip/1 2");
    run(EMBEDDED.resolve("lists.parquet")).expect(0);
    assertThat(rows())
        .containsExactly("clip.y4m 1", "lists.parquet/videos/0/1 2", "lists.parquet/videos/2/0 3");
    run(EMBEDDED.resolve("hub-0.parquet"), "--jq=select(.caption > \"2\") | {video, id: .caption}")
        .expect(0);
    assertThat(rows()).containsExactly("3 3", "4 4");
    run(EMBEDDED.resolve("plain.parquet"), "--jq={video: .clip}").expect(2, "--columns=video=NAME");
  }
}
