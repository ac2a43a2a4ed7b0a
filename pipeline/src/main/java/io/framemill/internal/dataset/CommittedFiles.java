package io.framemill.internal.dataset;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.JobException;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What counts in a dataset's folder.
 *
 * @param shards the published ones
 * @param records the stored plans, and the receipts that are valid
 */
public record CommittedFiles(List<ShardLine> shards, List<FileInfo> records) {

  /**
   * Lists them. A receipt counts only beside the very bytes that it names, or if it has no rows.
   */
  public static CommittedFiles in(Dataset dataset) throws IOException {
    // Shards first: each one's receipt was there before it.
    List<FileInfo> data = new ArrayList<>(dataset.list(Dataset.Folder.DATA));
    Predicate<String> revoked = Turns.revoked(dataset);
    data.removeIf(shard -> revoked.test(shard.name()));
    List<FileInfo> records = new ArrayList<>(dataset.list(Dataset.Folder.PLANS));
    Map<String, Map<ShardLine, FileInfo>> claims = new HashMap<>();
    for (FileInfo receipt : dataset.list(Dataset.Folder.RECEIPTS)) {
      Optional<ShardLine> claim = ShardLine.ofReceipt(receipt.name());
      if (claim.isPresent() && claim.get().rows() == 0) {
        records.add(receipt);
      } else if (claim.isPresent()) {
        claims
            .computeIfAbsent(claim.get().name(), name -> new HashMap<>())
            .put(claim.get(), receipt);
      }
    }
    List<ShardLine> shards = new ArrayList<>();
    for (FileInfo shard : data) {
      Map<ShardLine, FileInfo> receipts = claims.getOrDefault(shard.name(), Map.of());
      ShardLine line = matching(dataset, shard, receipts.keySet());
      shards.add(line);
      records.add(requireNonNull(receipts.get(line)));
    }
    return new CommittedFiles(shards, records);
  }

  private static ShardLine matching(Dataset dataset, FileInfo shard, Set<ShardLine> claims)
      throws IOException {
    List<ShardLine> ofItsSize =
        claims.stream().filter(claim -> claim.bytes() == shard.size()).toList();
    // Reading a shard is needed only to tell which of two attempts, or of two versions, is there.
    String checksum = ofItsSize.size() > 1 ? dataset.checksum(shard) : null;
    return ofItsSize.stream()
        .filter(claim -> checksum == null || claim.crc32c().equals(checksum))
        .findFirst()
        .orElseThrow(() -> withoutReceipt(shard));
  }

  static JobException withoutReceipt(FileInfo shard) {
    return new JobException(
        shard.location()
            + " matches no receipt, so it or "
            + Dataset.STATE
            + " was changed; remove that shard to have its rows made again, or pass --overwrite");
  }
}
