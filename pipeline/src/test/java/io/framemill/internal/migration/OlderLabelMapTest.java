package io.framemill.internal.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.input.InputSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OlderLabelMapTest {
  @TempDir Path folder;

  private Map<String, Long> read(String map, Map<String, Long> stored) throws IOException {
    Path file = Files.writeString(folder.resolve("map.txt"), map);
    InputSpec input =
        Flags.parse(
                new RunFlags(),
                List.of("--input=.", "--sampler=all", "--dryRun", "--labelMap=" + file))
            .job()
            .input();
    return OlderLabelMap.read(input, stored, note -> {}).numbers();
  }

  @ParameterizedTest
  @ValueSource(strings = {"100 m\n200 m", "# races\n100 m\n200 m"})
  void numberedLinesThatWereStoredAsNamesStayNames(String map) throws IOException {
    Map<String, Long> stored = Map.of("100 m", 0L, "200 m", 1L);
    assertThat(read(map, stored)).isEqualTo(stored);
  }

  @Test
  void aHeaderThatWasStoredAsAClassStaysOneOnlyInThatDataset() throws IOException {
    Map<String, Long> stored = Map.of("name", 0L, "cat", 1L, "dog", 2L);
    assertThat(read("name\ncat\ndog", stored)).isEqualTo(stored);
    assertThat(read("name\ncat\ndog", Map.of("fox", 0L))).isEqualTo(Map.of("cat", 0L, "dog", 1L));
  }

  @Test
  void twoNamesOfOneNumberAreRefusedUnlessTheDatasetHasThem() throws IOException {
    Map<String, Long> stored = Map.of("cat", 1L, "kitten", 1L);
    assertThat(read("1 cat\n1 kitten", stored)).isEqualTo(stored);
    assertThatThrownBy(() -> read("1 cat\n1 kitten", Map.of("cat", 1L)))
        .hasMessageContaining("give each its own");
  }
}
