package io.framemill.internal.plan;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.framemill.internal.Hashes;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Receipt;
import io.framemill.internal.dataset.ShardWork;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.history.Sighting;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.sample.Survey;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Packs one group's videos into shards of about equal size and work, and stores that plan. Pieces
 * of one file go into a shard together, as a stretch, so that the file is opened once for them.
 */
public final class ShardPacker {
  private static final int SHARDS_A_CORE = 8;
  private static final int MIN_SHARDS = 16;

  /** Starting and committing a shard takes about a tenth of this much work. */
  private static final long MIN_SHARD_COST = 100_000_000;

  /**
   * Each piece opens the file again and decodes up to its first frame, so small ones do not pay.
   */
  private static final long MIN_PIECE_COST = 300_000_000;

  // The least work, in decoded pixels, that repays each byte that it takes to open a file again.
  private static final long LOCAL_COST_A_BYTE = 2;
  private static final long REMOTE_COST_A_BYTE = 32;

  private record Bin(int number, double load) {}

  private ShardPacker() {}

  /** Returns the group's work, by shard. With nothing to do, it has one shard without pieces. */
  public static List<ShardWork> pack(JobSpec job, int group, int groups, List<VideoPlan> videos)
      throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    BiConsumer<String, Piece> log =
        (shard, piece) ->
            outcomes.add(new Outcome.Planned(Sighting.of(job.run(), piece), shard, piece.share()));
    deal(job, group, groups, videos, log);
    for (VideoPlan video : videos) {
      outcomes.addAll(video.outcomes());
      video.inPlace().forEach(log);
    }
    // A runner that starts over may plan otherwise, say after an io failure. The first plan stands.
    Receipt plan =
        job.dataset()
            .storeFirst(
                job.dataset().path(Dataset.Folder.PLANS, job.run() + "-" + group + ".json"),
                new Receipt(outcomes),
                Receipt.class);
    Map<String, VideoRequest> requests =
        videos.stream()
            .map(VideoPlan::request)
            .collect(toMap(VideoRequest::id, request -> request));
    Map<String, ShardWork> shards = new TreeMap<>();
    for (Outcome outcome : plan.outcomes()) {
      VideoRequest request = requests.get(outcome.videoId());
      if (outcome instanceof Outcome.InShard placed && request != null) {
        ShardWork work =
            shards.computeIfAbsent(
                placed.shard(), name -> new ShardWork(name, new ArrayList<>(), new ArrayList<>()));
        if (outcome instanceof Outcome.Edit edit) {
          work.edits().add(new ShardWork.Edit(request, edit));
        } else {
          work.pieces().add(new Piece(request, placed.fingerprint(), placed.share()));
        }
      }
    }
    return shards.isEmpty()
        ? List.of(ShardWork.of(Dataset.shardName(job.run(), group, 0, job.format()), List.of()))
        : List.copyOf(shards.values());
  }

  private static void deal(
      JobSpec job, int group, int groups, List<VideoPlan> videos, BiConsumer<String, Piece> dealt) {
    List<Piece> wholeVideos =
        videos.stream().flatMap(video -> Stream.ofNullable(video.toDeal())).toList();
    Map<String, Survey.Seams> seams =
        videos.stream().collect(toMap(video -> video.request().id(), VideoPlan::seams));
    double bytes = bytes(wholeVideos);
    double cost = cost(wholeVideos);
    double forCores =
        Math.min(
            (double) SHARDS_A_CORE * job.cores() / groups,
            Math.max(MIN_SHARDS, cost / MIN_SHARD_COST));
    int wanted = (int) Math.ceil(Math.max(bytes / job.shardBytes(), forCores));
    Map<String, List<Piece>> byFile =
        wholeVideos.stream()
            .sorted(comparing(Piece::request, VideoRequest.BY_FILE))
            .collect(groupingBy(video -> video.request().file()));
    List<List<Piece>> stretches =
        byFile.values().stream()
            .map(
                file ->
                    Map.entry(
                        Hashes.of("shuffle", job.settings().seed(), file.get(0).request().id()),
                        file))
            .sorted(Map.Entry.comparingByKey())
            .flatMap(
                file -> stretches(file.getValue(), seams, cost / wanted, job.shardBytes()).stream())
            .toList();
    // Size decides where shards are full; in a small job, only that all cores finish together.
    double sizeWeight = Math.min(1, bytes / wanted / job.shardBytes());
    double[] loads =
        stretches.stream()
            .mapToDouble(
                stretch ->
                    (cost(stretch) / cost + sizeWeight * bytes(stretch) / bytes)
                        * wanted
                        / (1 + sizeWeight))
            .toArray();
    int[] bins = balance(loads, wanted);

    for (int stretch = 0; stretch < bins.length; stretch++) {
      String shard = Dataset.shardName(job.run(), group, bins[stretch], job.format());
      stretches.get(stretch).forEach(piece -> dealt.accept(shard, piece));
    }
  }

  /**
   * Returns a bin for each load. Large ones are dealt first, so that small ones can even the bins
   * out.
   */
  private static int[] balance(double[] loads, int binCount) {
    Queue<Bin> lightest =
        new PriorityQueue<>(comparingDouble(Bin::load).thenComparingInt(Bin::number));
    IntStream.range(0, Math.min(binCount, loads.length))
        .forEach(number -> lightest.add(new Bin(number, 0)));
    int[] bins = new int[loads.length];
    for (int at :
        IntStream.range(0, loads.length)
            .boxed()
            .sorted(comparingInt(at -> -(int) (8 * loads[at])))
            .toList()) {
      Bin bin = lightest.remove();
      lightest.add(new Bin(bin.number, bin.load + loads[at]));
      bins[at] = bin.number;
    }
    return bins;
  }

  /**
   * Cuts the work on one file into stretches: enough to spread it over workers, but each worth an
   * opening.
   */
  static List<List<Piece>> stretches(
      List<Piece> wholeVideos, Map<String, Survey.Seams> seams, double shardCost, long shardBytes) {
    long toOpen =
        wholeVideos.stream()
            .mapToLong(video -> video.share().plan().bytesRead())
            .max()
            .orElseThrow();
    boolean remote =
        wholeVideos.get(0).request().location().locations().stream().anyMatch(Locations::isRemote);
    double leastCost =
        remote ? Math.max(MIN_PIECE_COST, REMOTE_COST_A_BYTE * toOpen) : LOCAL_COST_A_BYTE * toOpen;
    double cost = cost(wholeVideos);
    int count =
        Math.max(
            roundUp(bytes(wholeVideos) / shardBytes),
            Math.min(roundUp(cost / shardCost), (int) (cost / leastCost)));
    double maxCost = Math.max(MIN_PIECE_COST, cost / count);
    List<Piece> pieces =
        wholeVideos.stream()
            .flatMap(
                video ->
                    cut(
                        video,
                        seams.getOrDefault(video.request().id(), Survey.Seams.ANYWHERE),
                        maxCost,
                        shardBytes))
            .toList();
    ToDoubleFunction<Piece> weight =
        piece ->
            Math.max(
                piece.share().cost() * (count / cost), (double) piece.share().bytes() / shardBytes);
    double total = pieces.stream().mapToDouble(weight).sum();
    Map<Integer, List<Piece>> stretches = new TreeMap<>();
    double before = 0;
    for (Piece piece : pieces) {
      double middle = before + weight.applyAsDouble(piece) / 2;
      stretches
          .computeIfAbsent((int) (middle / total * roundUp(total)), stretch -> new ArrayList<>())
          .add(piece);
      before += weight.applyAsDouble(piece);
    }
    return List.copyOf(stretches.values());
  }

  private static Stream<Piece> cut(
      Piece video, Survey.Seams seams, double maxCost, long shardBytes) {
    Share share = video.share();
    int wanted =
        roundUp(
            Math.max(
                share.cost() / Math.max(maxCost, (double) seams.leastCost()),
                (double) share.bytes() / shardBytes));
    long most = Math.max(1, Math.min(share.units().size(), share.clips()));
    return share.units().split((int) Math.min(wanted, most), seams.cheap()).stream()
        .map(video::with);
  }

  /** The slack keeps rounding from making a seventeenth piece out of sixteen shards' worth. */
  private static int roundUp(double shares) {
    return (int) Math.max(1, Math.ceil(shares - 1e-3));
  }

  private static double bytes(List<Piece> pieces) {
    return Math.max(1, pieces.stream().mapToLong(piece -> piece.share().bytes()).sum());
  }

  private static double cost(List<Piece> pieces) {
    return Math.max(1, pieces.stream().mapToLong(piece -> piece.share().cost()).sum());
  }
}
