package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toMap;

import io.framemill.internal.Parallel;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.copies.Groups;
import io.framemill.internal.copies.Index;
import io.framemill.internal.copies.Likeness;
import io.framemill.internal.copies.Match;
import io.framemill.internal.copies.Signature;
import io.framemill.internal.copies.Sketch;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.dataset.Turns;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The workers' side of {@code --duplicates}, once the clips have their signatures. Its steps follow
 * in order, each after a shuffle.
 *
 * <p>Shards are taken in <i>shares</i>, and a clip's number is that of its share and its place
 * there. The shares of another dataset come first, since the {@link Index} links clips to lower
 * numbers.
 *
 * @param column where the marks go
 * @param firstOwn the first share of the dataset that is marked; 0 if it is searched alone
 */
public record CopySearch(
    Noticeboard board,
    AddedColumn column,
    Side own,
    Side other,
    int firstOwn,
    int shares,
    Index index)
    implements Serializable {
  /** All signatures of a share are in memory together. */
  private static final int CLIPS_A_SHARE = 8192;

  /** Some clips of a dataset, and where their signatures are. */
  public record Side(Selection selection, AddedColumn signatures) implements Serializable {}

  /** A clip on its way to the share of one that it may be a copy of. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Probe(long clip, String id, byte[] signature, long other) {}

  /** Says that a clip is a copy of the one with some id. */
  public record Mark(long clip, String original) {}

  record Share(List<ShardLine> shards) {}

  /** Deals the shards into shares, and tells the workers. */
  static CopySearch post(Noticeboard board, AddedColumn column, Side own, Optional<Side> other)
      throws IOException {
    List<Share> shares = new ArrayList<>(other.isPresent() ? sharesOf(other.get()) : List.of());
    int firstOwn = shares.size();
    shares.addAll(sharesOf(own));
    Parallel.forEach(
        IntStream.range(0, shares.size()).boxed().toList(),
        share -> board.post(nameOf(share), shares.get(share)));
    long rows =
        shares.stream().flatMap(share -> share.shards.stream()).mapToLong(ShardLine::rows).sum();
    return new CopySearch(
        board, column, own, other.orElse(own), firstOwn, shares.size(), Index.forClips(rows));
  }

  private static List<Share> sharesOf(Side side) throws IOException {
    List<Share> shares = new ArrayList<>();
    long rows = CLIPS_A_SHARE;
    for (ShardLine shard : side.selection.dataset().shardList()) {
      if (rows >= CLIPS_A_SHARE) {
        shares.add(new Share(new ArrayList<>()));
        rows = 0;
      }
      shares.get(shares.size() - 1).shards.add(shard);
      rows += shard.rows();
    }
    return shares;
  }

  private static String nameOf(int share) {
    return "share-" + share;
  }

  public static int shareOf(long clip) {
    return (int) (clip >> Integer.SIZE);
  }

  /** Returns a share's sketches by the buckets of the index. */
  public Map<Integer, List<Sketch>> index(int share) throws IOException {
    List<Sketch> sketches = new ArrayList<>();
    for (Map<Long, ColumnEntry> ofShard : chosen(share).values()) {
      ofShard.forEach(
          (clip, entry) ->
              SignatureWork.in(entry)
                  .map(Signature::of)
                  .filter(signature -> !signature.isBlank())
                  .ifPresent(signature -> sketches.add(Sketch.of(clip, entry.id(), signature))));
    }
    return index.deal(sketches);
  }

  public List<Index.Candidate> search(int bucket, List<Sketch> sketches) {
    Map<Boolean, List<Sketch>> isOwn =
        sketches.stream().collect(partitioningBy(sketch -> shareOf(sketch.clip()) >= firstOwn));
    return Index.search(
        bucket, requireNonNull(isOwn.get(true)), requireNonNull(isOwn.get(firstOwn == 0)));
  }

  /** Gives the best candidates of a share's clips their signatures. */
  public List<Probe> probe(int share, List<Index.Candidate> candidates) throws IOException {
    List<ColumnEntry> entries = entries(share);
    return Index.best(candidates).stream()
        .map(
            candidate -> {
              ColumnEntry entry = entries.get((int) candidate.clip());
              return new Probe(
                  candidate.clip(),
                  entry.id(),
                  SignatureWork.in(entry).orElseThrow(),
                  candidate.other());
            })
        .toList();
  }

  /** Compares some clips in full with their candidates in a share. */
  public List<Match> compare(int share, List<Probe> probes) throws IOException {
    List<ColumnEntry> entries = entries(share);
    List<Match> matches = new ArrayList<>();
    for (Probe probe : probes) {
      ColumnEntry entry = entries.get((int) probe.other);
      Signature one = Signature.of(probe.signature);
      Signature another = Signature.of(SignatureWork.in(entry).orElseThrow());
      Likeness.ofCopies(one, another)
          .ifPresent(
              likeness ->
                  matches.add(
                      new Match(
                          Match.Member.of(probe.clip, probe.id, one),
                          Match.Member.of(probe.other, entry.id(), another),
                          likeness)));
    }
    return matches;
  }

  /** Takes all matches, which are at most a few for each copy. */
  public List<Mark> decide(List<Match> matches) {
    return (firstOwn == 0 ? Groups.keptInstead(matches) : Match.closest(matches))
        .entrySet().stream().map(copy -> new Mark(copy.getKey(), copy.getValue())).toList();
  }

  public void write(int share, List<Mark> marks) throws IOException {
    Map<Long, String> originals = marks.stream().collect(toMap(Mark::clip, Mark::original));
    Turns turn = new Turns(board.dataset(), board.run());
    Parallel.forEach(
        chosen(share).entrySet().stream().filter(shard -> !shard.getValue().isEmpty()).toList(),
        shard ->
            column.add(
                shard.getKey(),
                shard.getValue().entrySet().stream()
                    .map(
                        clip -> clip.getValue().asMark(column.info(), originals.get(clip.getKey())))
                    .toList(),
                turn));
  }

  private Side sideOf(int share) {
    return share < firstOwn ? other : own;
  }

  private List<ShardLine> shardsOf(int share) throws IOException {
    return board.read(nameOf(share), Share.class).shards;
  }

  /** Returns the signatures of a share, by their places. */
  private List<ColumnEntry> entries(int share) throws IOException {
    return Parallel.map(shardsOf(share), sideOf(share).signatures::entries).stream()
        .flatMap(ofShard -> ofShard.values().stream())
        .toList();
  }

  /** Returns those of the clips that take part, by shard and number. */
  private Map<ShardLine, Map<Long, ColumnEntry>> chosen(int share) throws IOException {
    record Found(ShardLine shard, Selection.Chosen chosen, Collection<ColumnEntry> entries) {}
    Side side = sideOf(share);
    Map<ShardLine, Map<Long, ColumnEntry>> all = new LinkedHashMap<>();
    long number = (long) share << Integer.SIZE;
    for (Found found :
        Parallel.map(
            shardsOf(share),
            shard ->
                new Found(
                    shard, side.selection.in(shard), side.signatures.entries(shard).values()))) {
      Map<Long, ColumnEntry> ofShard = new LinkedHashMap<>();
      for (ColumnEntry entry : found.entries) {
        ofShard.put(number++, entry);
      }
      ofShard.values().removeIf(entry -> !found.chosen.has(entry.id()));
      all.put(found.shard, ofShard);
    }
    return all;
  }
}
