package io.framemill.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class InputDigestTest {
  private static InputDigest digest(InputDigest.Builder.LookUp lookUp) {
    InputDigest.Builder builder = new InputDigest.Builder(lookUp);
    builder.add(VideoRequest.single("/videos/a.mp4", null));
    return builder.build();
  }

  @Test
  void followsTheVersionsOfFiles() {
    InputDigest first = digest(path -> List.of(new FileInfo(path, 5, "1", false)));
    assertThat(digest(path -> List.of(new FileInfo(path, 5, "1", false))))
        .isNotNull()
        .isEqualTo(first);
    assertThat(digest(path -> List.of(new FileInfo(path, 5, "2", false)))).isNotEqualTo(first);
    assertThat(digest(path -> List.of()).absent()).isOne();
  }

  @Test
  void givesUpOnAStuckMount() {
    Semaphore mount = new Semaphore(0);
    assertThat(
            digest(
                path -> {
                  mount.acquireUninterruptibly();
                  return List.of();
                }))
        .isNull();
    mount.release();
  }
}
