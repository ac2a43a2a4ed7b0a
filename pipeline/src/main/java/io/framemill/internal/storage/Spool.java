package io.framemill.internal.storage;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** A temporary copy of what cannot be read in ranges where it lies. */
public final class Spool {
  private static final int CHUNK_BYTES = 64 << 10;

  private Spool() {}

  /** Copies a stream to a file that goes when the channel is closed. */
  public static ReadChannel of(InputStream body, Traffic traffic) throws IOException {
    return of(
        copy -> {
          byte[] chunk = new byte[CHUNK_BYTES];
          for (int read = body.read(chunk); read >= 0; read = body.read(chunk)) {
            traffic.fetched(read);
            copy.write(chunk, 0, read);
          }
        });
  }

  /** Writes a file that goes when the channel is closed. */
  public static ReadChannel of(Sink<OutputStream> content) throws IOException {
    FileChannel copy =
        inTemporaryFolder(
            () ->
                FileChannel.open(
                    Files.createTempFile("framemill-", ".spool"), READ, WRITE, DELETE_ON_CLOSE));
    try {
      content.accept(
          new OutputStream() {
            @Override
            public void write(int b) throws IOException {
              write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
              for (int done = 0; done < length; ) {
                ByteBuffer chunk =
                    ByteBuffer.wrap(bytes, offset + done, Math.min(CHUNK_BYTES, length - done));
                done += inTemporaryFolder(() -> copy.write(chunk));
              }
            }
          });
      return new FileReadChannel(copy, Traffic.IGNORED);
    } catch (Throwable e) {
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
