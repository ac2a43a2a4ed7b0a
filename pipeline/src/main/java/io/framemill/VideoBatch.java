package io.framemill;

import io.framemill.internal.plan.RunSetup;
import io.framemill.internal.plan.TrackedVideo;
import java.io.Serializable;
import java.util.List;

/**
 * Some of a job's videos, each with what earlier runs made of it. {@link SampleFrames} takes these.
 */
public final class VideoBatch implements Serializable {
  private static final long serialVersionUID = 2;

  final RunSetup setup;
  final int bucket;
  final List<TrackedVideo> videos;

  VideoBatch(RunSetup setup, int bucket, List<TrackedVideo> videos) {
    this.setup = setup;
    this.bucket = bucket;
    this.videos = videos;
  }

  /** Returns the ids of its videos. */
  public List<String> videoIds() {
    return videos.stream().filter(TrackedVideo::listed).map(video -> video.request().id()).toList();
  }
}
