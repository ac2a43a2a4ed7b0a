package io.framemill.internal.storage;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.framemill.internal.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** A temporary copy of a remote file that cannot be read in ranges. */
final class Spool {
  private Spool() {}

  /** Copies a stream to a file that goes when the channel is closed. */
  static ReadChannel of(InputStream body, Traffic traffic) throws IOException {
    FileChannel copy =
        inTemporaryFolder(
            () ->
                FileChannel.open(
                    Files.createTempFile("framemill-", ".spool"), READ, WRITE, DELETE_ON_CLOSE));
    try {
      byte[] chunk = new byte[64 << 10];
      for (int read = body.read(chunk); read >= 0; read = body.read(chunk)) {
        traffic.fetched(read);
        for (ByteBuffer rest = ByteBuffer.wrap(chunk, 0, read); rest.hasRemaining(); ) {
          inTemporaryFolder(() -> copy.write(rest));
        }
      }
      return new FileReadChannel(copy, Traffic.IGNORED);
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  /** Keeps a fault of the disk from being taken for one of the network. */
  private static <T> T inTemporaryFolder(Retries.Request<T> step) throws IOException {
    try {
      return step.send();
    } catch (IOException e) {
      throw new Retries.Final(
          "it has to be copied whole, which failed ("
              + Words.cause(e)
              + "); "
              + Words.temporaryFolderAdvice());
    }
  }
}
