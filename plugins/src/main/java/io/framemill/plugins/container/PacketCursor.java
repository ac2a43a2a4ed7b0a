package io.framemill.plugins.container;

import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;

import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.SoundTrack;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.jspecify.annotations.Nullable;

/** Gives any packet of a file by its number: by a checked seek where it can, else by reading on. */
public final class PacketCursor implements AutoCloseable {
  /** Reading this few packets is no slower than a seek. */
  private static final int NEAR = 4;

  private static final int UNKNOWN = Integer.MAX_VALUE;

  private final Blob blob;
  private final DecodeOptions options;
  private final SeekableByteChannel channel;
  private @Nullable Demuxer demuxer;
  private OptionalInt track = OptionalInt.empty();

  /** The number of the packet that the demuxer gives next. */
  private int next;

  private boolean hasSought;
  private boolean seeksFail;

  public PacketCursor(Blob blob, DecodeOptions options) throws IOException {
    this.blob = blob;
    this.options = options;
    this.channel = blob.open();
  }

  public SeekableByteChannel channel() {
    return channel;
  }

  /** Returns the open demuxer. It is replaced whenever the cursor has to start afresh. */
  public Demuxer demuxer() throws VideoException, IOException {
    if (demuxer == null) {
      demuxer = new Demuxer(channel, blob.fileName(), track, options);
      track = OptionalInt.of(demuxer.stream().index());
      next = 0;
      hasSought = false;
    }
    return demuxer;
  }

  /** Lists all packets. The result's second part says why the list stops early, if it does. */
  public Scan scan(boolean blind) throws VideoException, IOException {
    if (next != 0) {
      closeDemuxer();
    }
    Scan scan = new Scan(Packets.scan(demuxer(), blind), demuxer().readError());
    next = UNKNOWN;
    if (blind) {
      closeDemuxer();
    }
    return scan;
  }

  /** The same, and shows a listener the packets of sound that lie between. */
  public Scan scan(SoundListener sound) throws VideoException, IOException {
    if (next != 0) {
      closeDemuxer();
    }
    demuxer().overhear(sound);
    Scan scan = scan(false);
    demuxer().overhear(null);
    return scan;
  }

  /** Opens a sound track. It shares the file, and whatever of that has been fetched. */
  public SoundDemuxer openSound(int soundTrack) throws VideoException, IOException {
    return new SoundDemuxer(channel, blob.fileName(), options, soundTrack, videoTrack());
  }

  public List<SoundTrack> soundTracks() throws VideoException, IOException {
    try (Container file = new Container(channel, blob.fileName(), options)) {
      return SoundTracks.describe(file, videoTrack());
    }
  }

  private int videoTrack() throws VideoException, IOException {
    return track.isPresent() ? track.getAsInt() : demuxer().stream().index();
  }

  public record Scan(Packets packets, Optional<String> readError) {}

  /** Returns a packet, which is valid until the next call. */
  public AVPacket read(Packets packets, int wanted) throws VideoException, IOException {
    boolean far = wanted < next || wanted > next + NEAR;
    if (far && !seeksFail && demuxer().seeksExactly()) {
      seekTo(packets, wanted);
    } else if (wanted < next) {
      closeDemuxer();
    }
    demuxer();
    while (next <= wanted) {
      if (demuxer().next() && packets.matches(next, demuxer().packet())) {
        next++;
      } else if (hasSought) {
        seeksFail = true;
        closeDemuxer();
      } else {
        throw new IOException("it changed while it was being read");
      }
    }
    return demuxer().packet();
  }

  /** Reads some packet at or before the wanted one, or else goes back to the start. */
  private void seekTo(Packets packets, int wanted) throws VideoException, IOException {
    hasSought = true;
    for (long time : new long[] {packets.shownAt(wanted), packets.decodedAt(wanted)}) {
      if (time == AV_NOPTS_VALUE || !demuxer().seek(time) || !demuxer().next()) {
        continue;
      }
      for (int landed = wanted; landed >= 0; landed--) {
        if (packets.matches(landed, demuxer().packet())) {
          next = landed + 1;
          return;
        }
      }
    }
    closeDemuxer();
  }

  private void closeDemuxer() {
    if (demuxer != null) {
      demuxer.close();
    }
    demuxer = null;
    next = 0;
  }

  @Override
  public void close() {
    closeDemuxer();
    try {
      channel.close();
    } catch (IOException e) {
      // Nothing was written, so nothing is lost.
    }
  }
}
