package io.framemill.internal.video;

import io.framemill.internal.plugin.DecoderChain;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.Decoder;
import io.framemill.spi.Reason;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundTrack;
import io.framemill.spi.Source;
import io.framemill.spi.Spec;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A video in the hands of the first decoder that can serve it; the next takes over mid-read. */
public final class OpenVideo implements AutoCloseable {
  private static final Spec SOUND_DECODER = Spec.parse("ffmpeg");

  private record Opened(PluginInstance<Decoder> decoder, Video video, VideoInfo info) {}

  private final Source source;
  private final VideoWorker worker;
  private final List<PluginInstance<Decoder>> usable = new ArrayList<>();
  private final List<String> unusable = new ArrayList<>();
  private final Deque<PluginInstance<Decoder>> untried = new ArrayDeque<>();
  private final List<String> fallbacks = new ArrayList<>();

  /** A video that was given up stays open, since frames that it handed out may be retained. */
  private final List<Video> videos = new ArrayList<>();

  private @Nullable DeclinedException refusal;
  private Opened current;

  /** The decoder that served the last request. It stays open while better ones are asked again. */
  private @Nullable Opened standby;

  /** The file once more, if only the built-in decoder reads its sound. */
  private @Nullable OpenVideo forSound;

  private long framesDecoded;
  private boolean failed;
  private boolean soundFailed;
  private boolean declinedForNow;

  public OpenVideo(DecoderChain chain, Source source, VideoWorker worker)
      throws VideoException, IOException {
    this.source = source;
    this.worker = worker;
    Map<PluginInstance<Decoder>, String> lacking = new LinkedHashMap<>();
    for (PluginInstance<Decoder> decoder : chain.decoders()) {
      if (decoder.call(it -> it.claims(source))) {
        usable.add(decoder);
        decoder
            .call(Decoder::missingRequirement)
            .ifPresent(missing -> lacking.put(decoder, missing));
      }
    }
    // If none is left, one that lacks its device may still index the video for other workers.
    if (lacking.size() < usable.size()) {
      usable.removeAll(lacking.keySet());
      lacking.forEach((decoder, missing) -> unusable.add(decoder.spec().name() + ": " + missing));
    }
    try {
      current = openFirst();
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  /**
   * Readies it for the next request. A decoder that passed for want of a device or memory, or of
   * enough work, is asked again.
   */
  void reconsider() throws VideoException, IOException {
    if (declinedForNow) {
      standby = current;
      List<Video> others = new ArrayList<>(videos);
      others.remove(current.video);
      videos.retainAll(List.of(current.video));
      others.forEach(Video::close);
      current = openFirst();
    }
  }

  private Opened openFirst() throws VideoException, IOException {
    untried.clear();
    untried.addAll(usable);
    fallbacks.clear();
    fallbacks.addAll(unusable);
    refusal = null;
    declinedForNow = false;
    return openNext();
  }

  private Opened openNext() throws VideoException, IOException {
    while (!untried.isEmpty()) {
      PluginInstance<Decoder> decoder = untried.remove();
      if (standby != null && standby.decoder.equals(decoder)) {
        return standby;
      }
      try {
        Video video = decoder.call(it -> it.open(source, worker.options(!untried.isEmpty())));
        videos.add(video);
        return new Opened(decoder, video, decoder.call(it -> video.info()));
      } catch (DeclinedException e) {
        note(decoder, e);
      }
    }
    if (refusal != null) {
      throw new VideoException(refusal.reason(), String.valueOf(refusal.getMessage()), refusal);
    }
    throw new VideoException(
        Reason.UNREADABLE,
        "no decoder of --decoder takes this kind of source; check its name, or add one that does");
  }

  private void note(PluginInstance<Decoder> decoder, DeclinedException declined) {
    declinedForNow |= declined.reason() == Reason.IO;
    // "Not my format" says less than any other refusal, and is no fallback worth telling.
    if (declined.reason() != Reason.UNREADABLE) {
      fallbacks.add(decoder.spec().name() + ": " + declined.getMessage());
    }
    if (refusal == null || declined.reason() != Reason.UNREADABLE) {
      refusal = declined;
    }
  }

  public VideoInfo info() {
    return current.info;
  }

  public String decoder() {
    return current.decoder.spec().name();
  }

  /** Returns why decoders that come earlier in the chain did not serve. */
  public Optional<String> fallback() {
    return fallbacks.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", fallbacks));
  }

  /** Returns whether a read ended in an exception. */
  boolean hasFailed() {
    return failed || soundFailed || (forSound != null && forSound.hasFailed());
  }

  public long framesDecoded() {
    return framesDecoded;
  }

  public long picturesToDecode(int[] frames) throws VideoException, IOException {
    return Math.max(
        1L, current.decoder.<Long>call(it -> current.video.picturesToDecode(frames.clone())));
  }

  public List<String> frameNames() throws VideoException, IOException {
    List<String> names = current.decoder.call(it -> List.copyOf(current.video.frameNames()));
    if (!names.isEmpty() && names.size() != current.info.frameCount()) {
      throw current.decoder.blame("named " + names.size() + " of its " + current.info);
    }
    return names;
  }

  public Optional<String> speedAdvice() throws VideoException, IOException {
    return current.decoder.call(it -> current.video.speedAdvice());
  }

  boolean hasFixedSizeFrames() throws VideoException, IOException {
    return current.decoder.call(it -> current.video.hasFixedSizeFrames());
  }

  public List<SoundTrack> soundTracks() throws VideoException, IOException {
    List<SoundTrack> own = current.decoder.call(it -> List.copyOf(current.video.soundTracks()));
    Optional<OpenVideo> other = own.isEmpty() ? inSoundDecoder() : Optional.empty();
    return other.isPresent() ? other.get().soundTracks() : own;
  }

  /** Returns its sound, if it has any. That lasts until the next request. */
  public Optional<Sound> sound() throws VideoException, IOException {
    Opened serving = current;
    Optional<Sound> own = serving.decoder.call(it -> serving.video.sound());
    Optional<OpenVideo> other = own.isEmpty() ? inSoundDecoder() : Optional.empty();
    return other.isPresent()
        ? other.get().sound()
        : own.map(
            sound ->
                new OpenSound(serving.decoder, sound, worker.deadline(), () -> soundFailed = true));
  }

  /** A decoder need not read sound, so where it gives none, the built-in one is asked too. */
  private Optional<OpenVideo> inSoundDecoder() throws VideoException, IOException {
    boolean isVideoFile =
        source instanceof Source.File && current.info.kind() == VideoInfo.Kind.VIDEO;
    if (forSound == null && isVideoFile && !decoder().equals(SOUND_DECODER.name())) {
      try {
        forSound =
            new OpenVideo(
                DecoderChain.of(worker.settings().catalog(), List.of(SOUND_DECODER)),
                source,
                worker);
      } catch (VideoException e) {
        if (!(e.getCause() instanceof DeclinedException) && e.reason() != Reason.NO_VIDEO) {
          throw e;
        }
      }
    }
    return Optional.ofNullable(forSound);
  }

  /** Reads distinct, rising frames, and holds the decoder to giving exactly those. */
  public void read(int[] frames, Video.Receiver receiver) throws VideoException, IOException {
    if (frames.length == 0) {
      return;
    }
    failed = true;
    long before = framesDecoded;
    IntSupplier done = () -> (int) (framesDecoded - before);
    while (done.getAsInt() < frames.length) {
      Opened reading = current;
      Video.Receiver checked =
          (index, frame) -> {
            worker.deadline().check();
            if (done.getAsInt() == frames.length || index != frames[done.getAsInt()]) {
              throw reading.decoder.blame("gave frame " + index + " out of turn");
            }
            receiver.accept(index, frame);
            framesDecoded++;
          };
      try {
        reading.decoder.run(
            it ->
                reading.video.read(
                    Arrays.copyOfRange(frames, done.getAsInt(), frames.length), checked));
        if (done.getAsInt() < frames.length) {
          throw reading.decoder.blame("did not give frame " + frames[done.getAsInt()]);
        }
      } catch (DeclinedException e) {
        handOver(e);
      }
    }
    failed = false;
  }

  private void handOver(DeclinedException declined) throws VideoException, IOException {
    Opened former = current;
    note(former.decoder, declined);
    current = openNext();
    if (current.info.frameCount() != former.info.frameCount()
        || !current.info.size().equals(former.info.size())) {
      throw current.decoder.blame(
          "sees "
              + current.info
              + ", where '"
              + former.decoder.spec().name()
              + "' saw "
              + former.info);
    }
  }

  @Override
  public void close() {
    if (forSound != null) {
      forSound.close();
    }
    videos.forEach(Video::close);
  }
}
