package io.framemill.internal.storage;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.Daemons;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;

/** A temporary file that is forced to the disk, then linked or moved into place. */
final class LocalDraft implements Draft {
  /** The JDK copies each write into a native buffer of its size, and keeps that buffer. */
  private static final int CHUNK_BYTES = 256 << 10;

  /**
   * The disk starts on a file while it is still being written, so publishing has little to wait
   * for.
   */
  private static final long WRITE_BEHIND_BYTES = 4 << 20;

  private final Path target;
  private final Path temporary;
  private final Mode mode;
  private final FileChannel file;
  private final OutputStream stream;
  private Future<?> writeBehind = CompletableFuture.completedFuture(null);
  private long unforcedBytes;

  LocalDraft(Path target, Path scratchFolder, Mode mode) throws IOException {
    this.target = target;
    this.mode = mode;
    createFolder(requireNonNull(target.getParent()));
    createFolder(scratchFolder);
    temporary =
        scratchFolder.resolve(
            "draft-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong())
                + "-"
                + ProcessHandle.current().pid()
                + ".tmp");
    file = FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    stream = new BufferedOutputStream(new Chunked(), 64 << 10);
  }

  private static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  @Override
  public OutputStream stream() {
    return stream;
  }

  @Override
  public boolean publish() throws IOException {
    stream.flush();
    awaitWriteBehind();
    file.force(false);
    file.close();
    try {
      if (mode == Mode.REPLACE) {
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        link();
      }
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    // A receipt's name has to be on the disk before its shard's is.
    try (FileChannel folder = FileChannel.open(target.getParent())) {
      folder.force(false);
    } catch (IOException e) {
      // Some file systems cannot force a folder.
    }
    return true;
  }

  private void startWriteBehind() throws IOException {
    awaitWriteBehind();
    FutureTask<Boolean> force =
        new FutureTask<>(
            () -> {
              file.force(false);
              return true;
            });
    Daemons.start("disk", force);
    writeBehind = force;
    unforcedBytes = 0;
  }

  /** The system reports a failed write only once, so this one's result must not be lost. */
  private void awaitWriteBehind() throws IOException {
    try {
      writeBehind.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the job was stopped");
    }
  }

  private void link() throws IOException {
    try {
      Files.createLink(target, temporary);
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (FileSystemException | UnsupportedOperationException e) {
      // FAT and many FUSE mounts have no hard links. A move looks first, though not atomically.
      Files.move(temporary, target);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
    Files.deleteIfExists(temporary);
  }

  private final class Chunked extends OutputStream {
    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; ) {
        done +=
            file.write(ByteBuffer.wrap(bytes, offset + done, Math.min(CHUNK_BYTES, length - done)));
      }
      unforcedBytes += length;
      if (unforcedBytes > WRITE_BEHIND_BYTES && writeBehind.isDone()) {
        startWriteBehind();
      }
    }
  }
}
