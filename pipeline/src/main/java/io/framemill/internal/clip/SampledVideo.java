package io.framemill.internal.clip;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Hashes;
import io.framemill.internal.format.FrameEncoding;
import io.framemill.internal.format.Mp4Encoding;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.format.RowPosition;
import io.framemill.internal.format.VideoMetadata;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Appearance;
import io.framemill.spi.Blob;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.Resize;
import io.framemill.spi.Sampler;
import io.framemill.spi.Size;
import io.framemill.spi.Span;
import io.framemill.spi.Spec;
import io.framemill.spi.Tensor;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** An open video, with the plan that its sampler has for it. */
final class SampledVideo {
  private final VideoRequest request;
  private final String source;
  private final FrameEncoding encoding;
  private final long maxRecordBytes;
  private final VideoFile file;
  private final ResolvedRecipe recipe;
  private final OpenVideo video;
  private final @Nullable ObjectMasks masks;
  private final int offset;
  private final VideoInfo seen;
  private final boolean hasTolerance;
  private final Plan exactPlan;
  private final Plan plan;

  SampledVideo(VideoRequest request, ClipWorker worker) throws VideoException, IOException {
    ClipSettings settings = worker.settings();
    this.request = request;
    // Every clip's header has it, and that of a list of images is long.
    source = request.location().describe();
    encoding = settings.encoding();
    maxRecordBytes = settings.maxRecordBytes();
    file = worker.fileOf(request, true);
    recipe = recipe(request, settings);
    video = file.open();
    masks = masks(request, recipe, file, video, worker);
    Span range = range(request, video.info(), recipe.sampler());
    offset = range.from();
    seen = video.info().slice(range.from(), range.to());
    RandomGenerator random = new SplittableRandom(Hashes.of(settings.seed(), request.id()));
    exactPlan = recipe.sampler().call(sampler -> sampler.plan(seen, random));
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
      moved.add(recipe.sampler().call(sampler -> sampler.applyTolerance(clip, cheaper, seen)));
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
      ClipWorker worker)
      throws VideoException, IOException {
    String mask = request.mask();
    if (mask == null || recipe.takesMask()) {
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
  List<Clip> check(List<Clip> clips) throws VideoException {
    if (clips.isEmpty()) {
      throw recipe.sampler().blame("picked no clip");
    }
    Limits.checkFrames(clips.stream().mapToLong(Clip::length).sum());
    OptionalInt wrong =
        clips.stream()
            .flatMapToInt(clip -> Arrays.stream(clip.frames()))
            .filter(frame -> frame < 0 || frame >= seen.frameCount())
            .findFirst();
    if (wrong.isPresent()) {
      throw recipe
          .sampler()
          .blame("asked for frame " + wrong.getAsInt() + " of " + seen.frameCount());
    }
    return clips;
  }

  VideoRequest request() {
    return request;
  }

  VideoFile file() {
    return file;
  }

  ResolvedRecipe recipe() {
    return recipe;
  }

  OpenVideo video() {
    return video;
  }

  /** Returns the part of the video that the sampler sees. */
  VideoInfo seen() {
    return seen;
  }

  /** Returns the number, in the whole video, of the first frame that the sampler sees. */
  int offset() {
    return offset;
  }

  Plan plan() {
    return plan;
  }

  /** Returns the distinct frames of some clips, rising, and numbered in the whole video. */
  int[] framesOf(List<Clip> clips) {
    BitSet frames = new BitSet();
    clips.forEach(
        clip -> Arrays.stream(clip.frames()).forEach(frame -> frames.set(offset + frame)));
    return frames.stream().toArray();
  }

  /** Returns the plan's clips; or, if it looks at content first, the one clip of its candidates. */
  List<Clip> clipsOrCandidates() {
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
  List<String> warnings() {
    List<String> warnings = new ArrayList<>(video.info().warnings());
    FrameRange.warning(video.info(), request.end()).ifPresent(warnings::add);
    Optional.ofNullable(masks).flatMap(ObjectMasks::warning).ifPresent(warnings::add);
    if (hasTolerance && plan instanceof Plan.ByContent) {
      warnings.add("--tolerance moved no frame, since the sampler picks frames by their pixels");
    }
    return warnings;
  }

  /** Returns what an export has to do to a clip's frames, if they are stored flat or squashed. */
  Optional<Appearance> appearance(Clip clip) throws VideoException, IOException {
    Appearance left = seen.appearance();
    if (left.equals(Appearance.PLAIN) || encoding instanceof Mp4Encoding) {
      return Optional.empty();
    }
    // A resize that stretches frames to a shape of its own would have done that to square pixels
    // too.
    Size scaled = resize(clip).scaled();
    double stretch =
        (double) scaled.width() * seen.size().height() / scaled.height() / seen.size().width();
    boolean keepsShape = Math.abs(Math.log(stretch)) < Math.abs(Math.log(left.pixelAspect())) / 2;
    return Optional.of(new Appearance(left.curve(), keepsShape ? left.pixelAspect() / stretch : 1));
  }

  /** Returns what tells this plan from another for the same video. */
  String digest() {
    return PlanDigest.of(video.info().frameCount(), offset, clipsOrCandidates());
  }

  VideoMetadata metadata() {
    VideoInfo whole = video.info();
    return request.metadata(source, whole.frameCount(), whole.declaredRate(), whole.size());
  }

  /** Returns what the resizer plans for a clip, and holds it to a size that can be stored. */
  Resize resize(Clip clip) throws VideoException, IOException {
    Resize resize = recipe.resize(seen, clip);
    Optional<String> refusal = encoding.refusal(resize.output());
    if (refusal.isPresent()) {
      throw new VideoException(Reason.BAD_GEOMETRY, refusal.get());
    }
    return resize;
  }

  /** Returns the header of one clip of {@code count}, in its first view and in one part. */
  RowHeader header(Clip clip, Resize resize, int index, int count) {
    VideoInfo whole = video.info();
    int[] frames = Arrays.stream(clip.frames()).map(frame -> offset + frame).toArray();
    double[] times = Arrays.stream(frames).mapToDouble(whole::timestamp).toArray();
    DoubleSummaryStatistics span = Arrays.stream(times).summaryStatistics();
    double meanRate =
        span.getMax() > span.getMin() ? (times.length - 1) / (span.getMax() - span.getMin()) : 0;

    return new RowHeader(
        metadata(),
        new RowPosition(index, count, 0, resize.views().size(), 0, 1),
        frames,
        times,
        clip.modelTimestamps().orElse(times),
        clip.sampleFps().orElse(meanRate),
        resize.output(),
        recipe.tensor().layout(),
        recipe.tensor().dtype(),
        new TreeMap<>());
  }

  boolean hasMasks() {
    return masks != null;
  }

  /** Returns a row's tensors: on part 0 the extras of its clip, and on each its own masks. */
  List<Tensor> tensors(RowHeader row, Resize resize, List<Tensor> extras) throws VideoException {
    List<Tensor> tensors = new ArrayList<>(row.position().part() == 0 ? extras : List.of());
    if (masks != null) {
      tensors.addAll(masks.tensors(row, resize));
    }
    return tensors;
  }

  /** Cuts a clip into the parts that {@code --maxRecordMiB} allows. */
  List<RowHeader> parts(RowHeader whole) {
    // Masks stay as large as they are, however small the frames become.
    return whole.parts(hasMasks() ? maxRecordBytes : encoding.maxRawBytes(maxRecordBytes));
  }
}
