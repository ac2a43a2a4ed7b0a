package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The contract on each store; on a web server, the part about reading. */
class StoresTest {
  @Nested
  class Local extends StoreContract {
    private Path root;

    @BeforeAll
    void start(@TempDir Path folder) {
      root = folder;
    }

    @Override
    String root() {
      return root.toString();
    }

    @Override
    Storage storage() {
      return Storage.DEFAULT;
    }
  }

  @Nested
  class CloudStorage extends StoreContract {
    @AutoClose private final FakeStorage server = new FakeStorage();

    CloudStorage() throws IOException {}

    @Override
    String root() {
      return "gs://bkt";
    }

    @Override
    Storage storage() {
      return server.dataset("").dataset().storage();
    }

    @Override
    Object[] flags() {
      return new Object[] {server.flag()};
    }
  }

  abstract static class S3Contract extends StoreContract {
    abstract String url();

    @Override
    String root() {
      return "s3://bkt";
    }

    @Override
    Storage storage() {
      return new Storage(null, false, url());
    }

    @Override
    Object[] flags() {
      return new Object[] {"--s3Endpoint=" + url()};
    }
  }

  @Nested
  class S3 extends S3Contract {
    @AutoClose private final FakeS3 server = new FakeS3();

    S3() throws IOException {}

    @Override
    String url() {
      return server.url();
    }

    @Override
    List<String> unfinishedUploads() {
      return server.uploads.values().stream().map(FakeS3.Upload::key).toList();
    }
  }

  @Nested
  @EnabledIfEnvironmentVariable(
      named = "FRAMEMILL_WEED",
      matches = ".+",
      disabledReason = "needs FRAMEMILL_WEED, SeaweedFS's program")
  class RealS3 extends S3Contract {
    @AutoClose private SeaweedFs server;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
      server = new SeaweedFs(System.getenv("FRAMEMILL_WEED"), folder);
    }

    @Override
    String url() {
      return server.url();
    }

    @Override
    List<String> unfinishedUploads() {
      return server.unfinishedUploads();
    }
  }

  @Nested
  class Web {
    @Test
    void readsAnyRangeOfTheVersionThatWasLookedAt() throws IOException {
      try (FakeStorage server = new FakeStorage()) {
        byte[] bytes = StoreContract.noise(1 << 20);
        server.put("file", bytes);
        FileInfo seen = Storage.DEFAULT.find(server.url() + "/ranges/file");
        StoreContract.assertReadsRanges(Storage.DEFAULT, seen, bytes);

        server.put("file", bytes);
        assertThatThrownBy(() -> Storage.DEFAULT.read(seen).read())
            .hasMessageContaining("while it was being read");
      }
    }
  }
}
