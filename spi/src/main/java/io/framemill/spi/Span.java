package io.framemill.spi;

/**
 * Neighbouring frames of a video.
 *
 * @param from the first
 * @param to the one after the last
 */
public record Span(int from, int to) {}
