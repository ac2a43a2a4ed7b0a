package io.framemill.internal.copies;

import static java.util.Comparator.comparingLong;

import io.framemill.internal.row.RowHeader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Joins matching clips into groups of copies, and chooses the one of each that is kept. */
public final class Groups {
  private static final Comparator<Match.Member> BEST_FIRST =
      comparingLong(Match.Member::sourceArea).reversed().thenComparing(Match.Member::id);

  private static final class Group {
    private final List<Match.Member> members = new ArrayList<>();

    /** By video, the end of each member's frames by their start. */
    private final Map<String, NavigableMap<Integer, Integer>> spans = new HashMap<>();

    void add(Match.Member clip) {
      members.add(clip);
      spans
          .computeIfAbsent(RowHeader.videoOf(clip.id()), any -> new TreeMap<>())
          .put(clip.frames().from(), clip.frames().to());
    }

    /**
     * Neighbouring clips of a video resemble each other, and would chain all of it into one group.
     * So a group takes a second clip of a video only where that video repeats itself.
     */
    boolean admits(Match.Member clip, Likeness likeness) {
      NavigableMap<Integer, Integer> taken = spans.get(RowHeader.videoOf(clip.id()));
      if (taken == null) {
        return true;
      }
      Map.Entry<Integer, Integer> before = taken.lowerEntry(clip.frames().to());
      return likeness.showsSameFrames()
          && (before == null || before.getValue() <= clip.frames().from());
    }
  }

  private final Map<Long, Group> byClip = new HashMap<>();

  private Groups() {}

  /** Returns, by the number of each clip that is not kept, the id of the one that is. */
  public static Map<Long, String> keptInstead(List<Match> matches) {
    Groups groups = new Groups();
    matches.stream().sorted(Match.CLOSEST_FIRST).forEach(groups::join);
    Map<Long, String> kept = new HashMap<>();
    for (Group group : Set.copyOf(groups.byClip.values())) {
      Match.Member best = Collections.min(group.members, BEST_FIRST);
      group.members.forEach(clip -> kept.put(clip.number(), best.id()));
      kept.remove(best.number());
    }
    return kept;
  }

  private void join(Match match) {
    Group one = groupOf(match.clip());
    Group other = groupOf(match.other());
    Group larger = one.members.size() >= other.members.size() ? one : other;
    Group smaller = larger.equals(one) ? other : one;
    if (!one.equals(other)
        && smaller.members.stream().allMatch(clip -> larger.admits(clip, match.likeness()))) {
      for (Match.Member clip : smaller.members) {
        larger.add(clip);
        byClip.put(clip.number(), larger);
      }
    }
  }

  private Group groupOf(Match.Member clip) {
    return byClip.computeIfAbsent(
        clip.number(),
        any -> {
          Group alone = new Group();
          alone.add(clip);
          return alone;
        });
  }
}
