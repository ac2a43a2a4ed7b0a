package io.framemill.internal.sample;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Hashes;
import io.framemill.internal.Words;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.settings.ResolvedRecipe;
import io.framemill.internal.video.OpenVideo;
import io.framemill.internal.video.VideoFile;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.Blob;
import io.framemill.spi.Clip;
import io.framemill.spi.Conditioning;
import io.framemill.spi.Limits;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.Sampler;
import io.framemill.spi.Sound;
import io.framemill.spi.Span;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** An open video, with the plan that its sampler has for it. */
public final class SampledVideo {
  /** A video up to this long is not worth sharing by sections, and its clips count from 0. */
  private static final double MOST_SECONDS_IN_ONE = 60;

  /** An export finds mute videos by this warning in the ledger, so it cannot be reworded. */
  public static final String NO_SOUND = "no sound was found in it";

  private final VideoRequest request;

  private final VideoFile file;
  private final ResolvedRecipe recipe;
  private final OpenVideo video;
  private final VideoMetadata metadata;
  private final @Nullable ObjectMasks masks;
  private final boolean readsSound;
  private final Optional<Sound> sound;
  private final int offset;
  private final VideoInfo info;
  private final boolean hasTolerance;
  private final Plan exactPlan;
  private final Plan plan;

  public SampledVideo(VideoRequest request, VideoWorker worker) throws VideoException, IOException {
    ClipSettings settings = worker.settings();
    this.request = request;

    file = worker.fileOf(request, true);
    recipe = recipe(request, settings);
    video = file.open();
    metadata =
        request.metadata(
            request.location().describe(),
            video.info().frameCount(),
            video.info().declaredRate(),
            video.info().size());
    settings.curation().judge(metadata);
    masks = masks(request, recipe, file, video, worker);
    readsSound = worker.readsSound();
    sound = readsSound ? video.sound() : Optional.empty();
    if (sound.isEmpty() && settings.audio() != null && settings.audio().required()) {
      throw new VideoException(
          Reason.NO_AUDIO,
          NO_SOUND
              + ", and --audio has required=true; a dataset that is made without that word stores"
              + " such videos too");
    }
    Span range = range(request, video.info(), recipe.sampler());
    offset = range.from();
    info = video.info().slice(range.from(), range.to());
    RandomGenerator random = new SplittableRandom(Hashes.of(settings.seed(), request.id()));
    exactPlan = recipe.sampler().call(sampler -> sampler.plan(info, random));
    check(clipsOrCandidates(exactPlan));
    hasTolerance = settings.tolerance() > 0;
    plan =
        hasTolerance && exactPlan instanceof Plan.Fixed fixed
            ? moved(fixed.clips(), new Tolerance(video.info(), range, settings.tolerance()))
            : exactPlan;
  }

  private static Span range(VideoRequest request, VideoInfo whole, PluginInstance<Sampler> sampler)
      throws VideoException, IOException {
    Span usual = FrameRange.of(whole, request.start(), request.end());
    if (request.start() == null && request.end() == null) {
      return usual;
    }
    double start = requireNonNullElse(request.start(), 0.0);
    double end = requireNonNullElse(request.end(), whole.duration());
    Span range = sampler.call(it -> it.framesOfRange(whole, start, end)).orElse(usual);
    if (range.from() < 0 || range.from() >= range.to() || range.to() > whole.frameCount()) {
      throw sampler.blame("asked for " + range + " of " + whole);
    }
    return range;
  }

  private Plan moved(List<Clip> clips, Tolerance tolerance) throws VideoException, IOException {
    int[] wanted = framesOf(clips);
    int[] places = tolerance.move(wanted);
    List<Clip> moved = new ArrayList<>();
    for (Clip clip : clips) {
      int[] cheaper =
          Arrays.stream(clip.frames())
              .map(frame -> places[Arrays.binarySearch(wanted, offset + frame)] - offset)
              .toArray();
      moved.add(recipe.sampler().call(sampler -> sampler.applyTolerance(clip, cheaper, info)));
    }
    return Plan.of(check(moved));
  }

  private static ResolvedRecipe recipe(VideoRequest request, ClipSettings settings)
      throws VideoException {
    try {
      return settings.recipe(Spec.parseWords(request.params()));
    } catch (IllegalArgumentException e) {
      throw new VideoException(Reason.BAD_PARAMS, "its params do not fit: " + e.getMessage(), e);
    }
  }

  /** A row's mask is a folder of object ids, unless the recipe has its own use for it. */
  private static @Nullable ObjectMasks masks(
      VideoRequest request,
      ResolvedRecipe recipe,
      VideoFile file,
      OpenVideo video,
      VideoWorker worker)
      throws VideoException, IOException {
    String mask = request.mask();
    if (mask == null || recipe.takes(Conditioning::takesMask)) {
      return null;
    }
    List<Blob> files =
        file.folder(mask)
            .orElseThrow(
                () ->
                    new VideoException(
                        Reason.BAD_PARAMS,
                        "its row has a mask file, which this recipe does not take; name a folder"
                            + " of PNGs, use cogvideox, or pass --columns=mask="));
    return new ObjectMasks(mask, files, video.info(), video.frameNames(), worker.deadline());
  }

  /** Holds the sampler to naming frames that exist, and not too many. */
  public List<Clip> check(List<Clip> clips) throws VideoException {
    if (clips.isEmpty()) {
      throw recipe.sampler().blame("picked no clip");
    }
    Limits.checkFrames(clips.stream().mapToLong(Clip::length).sum());
    OptionalInt wrong =
        clips.stream()
            .flatMapToInt(clip -> Arrays.stream(clip.frames()))
            .filter(frame -> frame < 0 || frame >= info.frameCount())
            .findFirst();
    if (wrong.isPresent()) {
      throw recipe
          .sampler()
          .blame("asked for frame " + wrong.getAsInt() + " of " + info.frameCount());
    }
    return clips;
  }

  public VideoRequest request() {
    return request;
  }

  VideoMetadata metadata() {
    return metadata;
  }

  public VideoFile file() {
    return file;
  }

  public ResolvedRecipe recipe() {
    return recipe;
  }

  public OpenVideo video() {
    return video;
  }

  /** Returns the part of the video that the sampler sees. */
  public VideoInfo info() {
    return info;
  }

  /** Returns the number, in the whole video, of the first frame that the sampler sees. */
  public int offset() {
    return offset;
  }

  public Plan plan() {
    return plan;
  }

  /** Returns the distinct frames of some clips, rising, and numbered in the whole video. */
  public int[] framesOf(List<Clip> clips) {
    BitSet frames = new BitSet();
    clips.forEach(
        clip -> Arrays.stream(clip.frames()).forEach(frame -> frames.set(offset + frame)));
    return frames.stream().toArray();
  }

  /** Returns the plan's clips; or, if it looks at content first, the one clip of its candidates. */
  public List<Clip> clipsOrCandidates() {
    return clipsOrCandidates(plan);
  }

  private static List<Clip> clipsOrCandidates(Plan plan) {
    return plan instanceof Plan.ByContent content
        ? List.of(content.candidates())
        : ((Plan.Fixed) plan).clips();
  }

  /**
   * Returns clips like those that a plan that looks at content will give; none if it cannot say.
   */
  List<Clip> guess() throws VideoException, IOException {
    List<Clip> guess =
        plan instanceof Plan.ByContent content
            ? recipe.sampler().call(it -> List.copyOf(content.picker().guess()))
            : List.of();
    return guess.isEmpty() ? guess : check(guess);
  }

  /** Returns the frames that would be decoded without {@code --tolerance}, if that was given. */
  Optional<int[]> exactFrames() {
    return hasTolerance ? Optional.of(framesOf(clipsOrCandidates(exactPlan))) : Optional.empty();
  }

  /** Returns what a user should know of this video. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(video.info().warnings());
    FrameRange.warning(video.info(), request.end()).ifPresent(warnings::add);
    Optional.ofNullable(masks).flatMap(ObjectMasks::warning).ifPresent(warnings::add);
    double lateBy = video.info().timestamp(offset) - requireNonNullElse(request.start(), 0.0);
    if (sound.isPresent() && lateBy > ClipSpan.STILL_SECONDS) {
      warnings.add(
          "no frame starts in the first %s s of its range, so its sound starts that late"
              .formatted(Words.rounded(lateBy)));
    }
    if (readsSound) {
      warnings.addAll(sound.map(Sound::warnings).orElse(List.of(NO_SOUND)));
    }
    if (hasTolerance && plan instanceof Plan.ByContent) {
      warnings.add("--tolerance moved no frame, since the sampler picks frames by their pixels");
    }
    return warnings;
  }

  /** Returns what tells this plan from another for the same video. */
  public String digest() {
    return PlanDigest.of(video.info().frameCount(), offset, clipsOrCandidates());
  }

  /** Returns the video's sound, if it has any and the job reads sound. */
  public Optional<Sound> sound() {
    return sound;
  }

  public Optional<ObjectMasks> masks() {
    return Optional.ofNullable(masks);
  }

  /** Returns whether its picker takes it in sections, so that clips go by their first frames. */
  public boolean hasSections() throws VideoException, IOException {
    return info.duration() > MOST_SECONDS_IN_ONE
        && plan instanceof Plan.ByContent content
        && recipe
            .sampler()
            .call(it -> content.picker().section(new Span(0, info.frameCount())))
            .isPresent();
  }
}
