package io.framemill.plugins.container;

/**
 * A stretch of an MP4's track that its edit list plays.
 *
 * @param from where it starts in the track, in the track's units
 * @param seconds how long it plays
 * @param playedAt when it starts to play, in seconds
 */
public record Edit(long from, double seconds, double playedAt) {}
