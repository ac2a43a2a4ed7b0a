package io.framemill.plugins.nvdec;

import io.framemill.plugins.container.Packets;
import io.framemill.plugins.ffmpeg.VideoIndex;
import io.framemill.plugins.picture.Picture;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * Holds each wanted picture until all that it may be made from have come out sound. The driver
 * tells of damage only then, and a B-frame comes out before its later reference.
 */
final class Quarantine implements AutoCloseable {
  private record Held(Picture picture, int untilFrame) {}

  private final int[] packetOfFrame;
  private final int[] frameOfPacket;

  /** For each packet, the last frame to be shown of those that are decoded up to it. */
  private final int[] lastShown;

  private final Queue<Held> held = new ArrayDeque<>();

  Quarantine(VideoIndex index) {
    packetOfFrame = index.order().packetOfFrame();
    frameOfPacket = index.order().frameOfPacket(index.packets().count());
    lastShown = frameOfPacket.clone();
    Packets packets = index.packets();
    for (int packet = 0; packet < lastShown.length; packet++) {
      if (packets.has(packet, Packets.Trait.DISCARDED)) {
        lastShown[packet] = firstFrameAfter(packets, packet);
      }
      lastShown[packet] = Math.max(lastShown[packet], packet == 0 ? -1 : lastShown[packet - 1]);
    }
  }

  /** A hidden picture has come out once this frame has. If there is none, it comes at the end. */
  private int firstFrameAfter(Packets packets, int hidden) {
    return (int)
        Arrays.stream(packetOfFrame)
            .takeWhile(packet -> packets.shownAt(packet) < packets.shownAt(hidden))
            .count();
  }

  /** Takes the pictures of rising frames. */
  void hold(int frame, Picture picture) {
    // One packet more, if it is decoded: NVIDIA does not say which picture a torn one spoils.
    int next = Math.min(lastShown.length - 1, packetOfFrame[frame] + 1);
    held.add(new Held(picture, lastShown[next]));
  }

  /** Gives up those that are cleared once a packet's picture, and all shown before, were sound. */
  List<Picture> clearedBy(int packet) {
    return clearedUpTo(packet >= 0 && packet < frameOfPacket.length ? frameOfPacket[packet] : -1);
  }

  /** Gives up the rest, after a read that found no fault. */
  List<Picture> all() {
    return clearedUpTo(Integer.MAX_VALUE);
  }

  private List<Picture> clearedUpTo(int frame) {
    List<Picture> cleared = new ArrayList<>();
    while (!held.isEmpty() && held.element().untilFrame <= frame) {
      cleared.add(held.remove().picture);
    }
    return cleared;
  }

  @Override
  public void close() {
    all().forEach(Picture::close);
  }
}
