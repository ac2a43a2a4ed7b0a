package io.framemill.spi.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Arguments;
import io.framemill.spi.Captioner;
import io.framemill.spi.CaptionerFactory;
import io.framemill.spi.Value;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/**
 * What every captioner has to do. Extend this in your tests, and say which one to check.
 *
 * <p>It needs JUnit Jupiter and AssertJ.
 */
public abstract class CaptionerContract {
  /** Returns the plugin under test. */
  protected abstract CaptionerFactory factory();

  /** Returns its settings as {@code key=value} words, such as the address of your test's server. */
  protected String settings() {
    return "";
  }

  /** Returns an MP4 file, if it asks for one. */
  protected byte[] mp4() {
    throw new AssertionError("override mp4() for a captioner that takes one");
  }

  @Test
  void isRegisteredUnderAWellFormedName() {
    Registration.check(CaptionerFactory.class, factory());
  }

  @Test
  void captionsAsManyClipsAtOnceAsItSays() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Captioner captioner = factory().create(Arguments.parse(factory(), settings()))) {
      // These two are asked of one that is not open.
      Value.File file =
          captioner.input() instanceof Captioner.Input.Mp4
              ? new Value.File("clip", "mp4", mp4())
              : jpeg();
      int requests = captioner.requests();
      assertThat(requests).isPositive();
      captioner.open();
      Callable<String> call =
          () -> captioner.caption(new Clip("video#c0v0p0", "", "", List.of(file)));
      for (Future<String> caption : threads.invokeAll(Collections.nCopies(requests, call))) {
        assertThat(caption.get()).isNotBlank();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static Value.File jpeg() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(64, 48, BufferedImage.TYPE_3BYTE_BGR), "jpeg", bytes);
    return new Value.File("frame", "jpeg", bytes.toByteArray());
  }

  private record Clip(String id, String caption, String label, List<Value.File> files)
      implements Captioner.Shown {}
}
