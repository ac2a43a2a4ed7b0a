package io.framemill.spi;

import java.io.Serializable;

/**
 * What a file says of one of its sound tracks. A number that it does not state is 0.
 *
 * @param codec its short name, such as {@code aac}
 * @param rate samples a second
 * @param channels how many it has
 * @param seconds its length
 * @param language its code, such as {@code eng}; empty if none is stated
 * @param chosen whether {@link Video#sound()} reads this one
 */
public record SoundTrack(
    String codec, int rate, int channels, double seconds, String language, boolean chosen)
    implements Serializable {}
