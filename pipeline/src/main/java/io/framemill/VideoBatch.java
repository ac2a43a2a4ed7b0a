package io.framemill;

import io.framemill.internal.plan.InputSummary;
import io.framemill.internal.plan.TrackedVideo;
import java.io.Serializable;
import java.util.List;

/**
 * Some of a job's videos, each with what earlier runs made of it. {@link SampleFrames} takes these.
 */
public final class VideoBatch implements Serializable {
  private static final long serialVersionUID = 2;

  final InputSummary summary;
  final int bucket;
  final List<TrackedVideo> videos;

  VideoBatch(InputSummary summary, int bucket, List<TrackedVideo> videos) {
    this.summary = summary;
    this.bucket = bucket;
    this.videos = videos;
  }

  /** Returns the ids of its videos. */
  public List<String> videoIds() {
    return videos.stream().filter(TrackedVideo::listed).map(video -> video.request().id()).toList();
  }
}
